//! What must hold of every description.

use std::collections::HashSet;
use std::ops::Range;

use super::random_descriptions::Author;
use super::shrinking::shrink;
use super::{assert_valid, line};
use crate::description::enumerate::Enumeration;
use crate::description::model::fingerprint;
use crate::description::{Description, Dice, Hints, Input, Sizes, Spacing};

/// The descriptions that can be met, of which there must be plenty.
fn descriptions(seeds: Range<u64>, width: i32, lines: u32) -> Vec<Description> {
    let parse = |seed| Description::parse(&Author::new(seed, width).description(lines), "random").ok();
    let descriptions: Vec<Description> = seeds.clone().filter_map(parse).collect();
    assert!(descriptions.len() * 3 > seeds.count() * 2, "only {} can be met", descriptions.len());
    descriptions
}

fn generate(description: &Description, case: u64, sizes: Sizes) -> Input {
    description.generate(7, case, sizes).unwrap_or_else(|error| panic!("case {case}: {error}"))
}

#[test]
fn what_is_generated_validates_and_depends_on_the_seed_alone() {
    for description in descriptions(0..300, 4, 3).into_iter().chain(descriptions(300..500, 1000, 4)) {
        for (case, sizes) in
            (0..250).step_by(7).map(|case| (case, Sizes::Mixed)).chain((0..4).map(|case| (case, Sizes::Max)))
        {
            let input = generate(&description, case, sizes);
            assert_valid(&description, &input);
            assert_eq!(input.text(), generate(&description, case, sizes).text());
        }
    }
}

#[test]
fn every_shrink_step_is_valid_new_and_smaller() {
    shrink_random_descriptions(500..530);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn every_shrink_step_is_valid_new_and_smaller_for_many_more_descriptions() {
    shrink_random_descriptions(530..700);
}

fn shrink_random_descriptions(seeds: Range<u64>) {
    for (seed, description) in (0..).zip(descriptions(seeds, 20, 3)) {
        let fails = |input: &Input| fingerprint(input.text()) % 3 == 0;
        shrink(&description, generate(&description, 60 + seed, Sizes::Small), seed, fails);
    }
}

#[test]
fn mutants_are_valid_and_mostly_new() {
    let mut tries = 0;
    let mut new = 0;
    for (seed, description) in (0..).zip(descriptions(700..900, 1000, 4)) {
        let mut input = generate(&description, 60 + seed, Sizes::Small);
        let dice = &mut Dice::new(seed, 0);
        let hints = Hints {
            numbers: &[7, i64::MAX.into()],
            operands: &[[3, 900], [i64::MIN.into(), i64::MAX.into()]],
        };
        for _ in 0..60 {
            tries += 1;
            if let Some(mutant) = description.mutate(&input, hints, 500, dice) {
                assert_valid(&description, &mutant);
                new += usize::from(mutant.text() != input.text());
                input = mutant;
            }
        }
    }
    assert!(new * 3 > tries, "{new} of {tries}");
}

#[test]
fn shapes_and_stretched_inputs_are_valid() {
    let (mut shapes, mut stretched) = (0, 0);
    for (seed, description) in (0..).zip(descriptions(1050..1120, 200, 3)) {
        let dice = &mut Dice::new(seed, 0);
        for input in description.shapes(dice).iter().filter_map(|shape| description.realise(shape, 0)) {
            assert_valid(&description, &input);
            shapes += 1;
        }
        let small = generate(&description, 60 + seed, Sizes::Small);
        if let Some(input) = description.stretch(&small, dice) {
            assert_valid(&description, &input);
            stretched += usize::from(input.values() > small.values());
        }
    }
    assert!(shapes > 200 && stretched > 10, "{shapes} {stretched}");
}

#[test]
fn designs_are_valid_at_every_size_and_can_be_put_in_words() {
    let mut made = 0;
    for (seed, description) in (0..).zip(descriptions(900..1050, 200, 3)) {
        let dice = &mut Dice::new(seed, 0);
        let mut design = description.design(None, &[], dice);
        for trim in [0, 1, 3, 0, 8, 0] {
            design = description.design(Some(&design), &[1009], dice);
            if let Some(input) = description.realise(&design, trim) {
                assert_valid(&description, &input);
                assert!(description.words_for(&design).iter().all(|line| line.contains(": ")));
                made += 1;
            }
        }
    }
    assert!(made > 400, "{made}");
}

/// Changes, drops or repeats one token.
fn mutate(text: &[u8], author: &mut Author) -> String {
    let mut tokens: Vec<&str> = std::str::from_utf8(text).unwrap().split_whitespace().collect();
    let at = author.below(tokens.len() as u32) as usize;
    match author.below(6) {
        0 => _ = tokens.remove(at),
        1 => tokens.insert(at, tokens[at]),
        2 => tokens[at] = author.pick(&tokens),
        _ => tokens[at] = author.pick(&["0", "1", "2", "3", "4", "-1", "a", "ab", "end"]),
    }
    tokens.join(" ")
}

#[test]
fn enumeration_gives_each_valid_input_exactly_once() {
    const MOST: usize = 1500;
    let mut complete = 0;
    let mut fruitless = 0;
    for (seed, description) in (0..).zip(descriptions(700..1100, 2, 2)) {
        let source = &description.schema.source;
        let enumeration = Enumeration::new(&description.schema, 200_000);
        let Ok(inputs) = enumeration.take(MOST).collect::<Result<Vec<Input>, _>>() else {
            fruitless += 1;
            continue;
        };
        let texts: HashSet<&[u8]> = inputs.iter().map(Input::text).collect();
        assert_eq!(texts.len(), inputs.len(), "{source}");
        inputs.iter().step_by(5).for_each(|input| assert_valid(&description, input));
        if inputs.len() == MOST {
            continue;
        }
        complete += 1;
        // The validator never narrows a range, so it finds any input that narrowing has lost.
        let mut author = Author::new(seed, 0);
        let mutants = inputs.iter().cycle().take(300).map(|input| mutate(input.text(), &mut author));
        let valid = mutants.filter_map(|mutant| description.read(mutant.as_bytes(), Spacing::Lenient).ok());
        for input in valid.chain((0..60).map(|case| generate(&description, case, Sizes::Small))) {
            assert!(texts.contains(input.text()), "{source}\nmisses {}", line(&input));
        }
    }
    assert!(complete > 150 && fruitless < 5, "{complete} complete, {fruitless} given up");
}

#[test]
fn mangled_descriptions_and_inputs_cause_no_panic() {
    let scraps = [
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "\"",
        "\\",
        "|",
        ",",
        ";",
        ":",
        "..",
        "-",
        "^",
        "/0",
        "é",
        "\0",
        "\r",
        " ",
        "0",
        "e38",
        ".5",
        "999",
        " index",
        " until eof",
        " where ",
        "v1",
        "170141183460469231731687303715884105727",
    ];
    let mut parsed = 0;
    let mut refused = 0;
    for seed in 0..1500 {
        let mut author = Author::new(seed, 4);
        let source = author.description(3);
        let mut mangle = |text: &str| {
            let start = author.below(text.len() as u32) as usize;
            let end = text.len().min(start + author.below(3) as usize);
            [&text[..start], author.pick(&scraps), &text[end..]].concat()
        };
        match Description::parse(&mangle(&source), "mangled") {
            Err(error) => refused += usize::from(error.to_string().contains("--> mangled:")),
            Ok(description) => {
                parsed += 1;
                let Ok(input) = description.generate(seed, 50, Sizes::Small) else { continue };
                assert_valid(&description, &input);
                if input.text().is_ascii() && !input.text().is_empty() {
                    let read = description.read(mangle(super::text(&input)).as_bytes(), Spacing::Lenient);
                    read.iter().for_each(|input| assert_valid(&description, input));
                }
            }
        }
    }
    assert!(parsed > 100 && parsed + refused == 1500, "{parsed} parsed, {refused} refused");
}

/// Adds a modifier or a rule where it may not fit, or makes a number extreme.
fn twisted(source: &str, author: &mut Author) -> String {
    let extremes = [
        "0",
        "-1",
        "9e18",
        "-9e18",
        "1e38",
        "-1e38",
        "10^39",
        "0.5",
        "index",
        "v1",
        "prev(v2, 0)",
        "len(v2)",
        "sum(v2)",
    ];
    let endings = [
        " covers",
        " balanced",
        " decreasing",
        " sorted",
        " distinct",
        " prime",
        " step 2",
        " into v2",
        " sum==3",
        " if v1 > 1",
        "; symmetric(v3)",
        "; alldistinct(v2, v3)",
        "; count(v3, 1) == 1",
        ", drop v2",
        "; sum(v2) < 9",
        ", z: in v2",
    ];
    let (pattern, scrap) = match author.below(2) {
        0 => (r"\b\d+\b", author.pick(&extremes)),
        _ => (r"\b ?[;}\n]|$", author.pick(&endings)),
    };
    let places: Vec<_> =
        regex::Regex::new(pattern).unwrap().find_iter(source).map(|found| found.range()).collect();
    let place = author.pick(&places);
    let end = if extremes.contains(&scrap) { place.end } else { place.start };
    [&source[..place.start], scrap, &source[end..]].concat()
}

fn twisted_descriptions_work_or_are_refused(seeds: Range<u64>) {
    let mut parsed = 0;
    for seed in seeds.clone() {
        let mut author = Author::new(seed, 4);
        let dice = &mut Dice::new(seed, 0);
        let source = twisted(&author.description(2), &mut author);
        let Ok(description) = Description::parse(&source, "twisted") else { continue };
        parsed += 1;
        for input in [3, 11, 70].into_iter().flat_map(|case| description.generate(seed, case, Sizes::Small)) {
            assert_valid(&description, &input);
            description
                .mutate(&input, Hints::default(), 500, dice)
                .inspect(|input| assert_valid(&description, input));
        }
        let listed = Enumeration::new(&description.schema, 2000).take(5);
        listed.flatten().for_each(|input| assert_valid(&description, &input));
    }
    assert!(parsed * 5 > seeds.count(), "{parsed}");
}

#[test]
fn a_few_twisted_descriptions_work_or_are_refused() {
    twisted_descriptions_work_or_are_refused(0..400);
}

#[test]
#[ignore = "takes a minute"]
fn many_twisted_descriptions_work_or_are_refused() {
    twisted_descriptions_work_or_are_refused(400..12_000);
}
