//! The two tests that every table gets.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::drafted;
use super::settings::Setting;
use crate::statement::reading::{Section, sentences};
use crate::statement::table::{Hit, Table, hits_among};

pub struct Example {
    pub text: &'static str,
    /// If the text is a statement's sentence: a statement to add it to, and a part of the draft of that.
    pub drafted: &'static [(&'static Setting, &'static str)],
}

impl Example {
    /// As the table is given it.
    fn words(&self) -> String {
        if self.drafted.is_empty() {
            self.text.to_owned()
        } else {
            sentences(self.text, Section::Constraints).remove(0).text
        }
    }
}

/// A sentence must also leave nothing unused, and be the cause of its part of the draft.
pub fn check_examples<Meaning>(table: &Table<Meaning>, examples: &[Example]) {
    let mut faults = Vec::new();
    for ((row, regex), example) in table.compiled_rows().zip(examples) {
        let words = example.words();
        if !regex.is_match(&words) {
            faults.push(format!("`{}` does not match {words:?}", row.pattern));
        }
        for (setting, part) in example.drafted {
            let without = drafted("", setting.constraints, setting.input, "");
            let with = drafted("", &format!("{} / {}", setting.constraints, example.text), setting.input, "");
            let is_whole = with.gaps.is_empty() && with.unused.is_empty();
            if !is_whole || !with.description.contains(part) || without.description.contains(part) {
                faults.push(format!("{words:?} should give `{part}`, and gives\n{with}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// All the examples in a row are tried too, since there the most rows compete.
pub fn check_orders<Meaning>(table: &Table<Meaning>, examples: &[Example]) {
    let mut texts: Vec<String> = examples.iter().map(Example::words).collect();
    texts.push(texts.join(" "));
    let outline =
        |hits: Vec<Hit<Meaning>>| hits.iter().map(|hit| (hit.span(), hit.row.pattern)).collect::<Vec<_>>();
    let mut rows: Vec<_> = table.compiled_rows().collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..8 {
        rows.shuffle(&mut random);
        for text in &texts {
            assert_eq!(outline(hits_among(rows.iter().copied(), text)), outline(table.hits(text)), "{text}");
        }
    }
}
