//! The mentions of characters and words in a sentence: "lowercase English letters", "`.` or `#`", "`Yes`".

use std::ops::Range;

use crate::statement::formula::amount;
use crate::statement::pattern::pattern;
use crate::statement::reading::{inside, items};
use crate::statement::table::{Hit, tables};

#[derive(Clone, PartialEq)]
pub enum Alphabet {
    Characters(String),
    Word(String),
}

enum Mention {
    /// The groups `start` to `end`.
    Run,
    /// Letters, of the case that the words give.
    Letters,
    /// A name for characters that the sentence may go on to spell out.
    Named(&'static str),
    /// The group `listed`, whose characters are the alphabet.
    Listed,
    Quoted,
    /// All visible characters of ASCII.
    Visible,
    /// Digits or capitals that are written as a formula, and so may be an amount or a name.
    Bare,
}

tables! {
    MENTIONS: Mention {
        r"(?:from |between )?[«‹](?<start>\w)[»›](?: ?(?:to|through|—|-|~)|(?:,? «\w»)*,? ‹?,?…,?›?,?(?: or| and)?) ?[«‹](?<end>\w)[»›]"
            => Mention::Run, as in BARE_STRING "$S$ consists of `a` through `e`." gives "[a-e]";
        r"‹\(?(?<start>\w)…(?<end>\w)\)?›" => Mention::Run, as in BARE_STRING "$S$ consists of digits (1..8)." gives "[1-8]";
        r"ascii[ -]?codes? (?:between|from) ‹33›(?: \([^()]*\))? (?:and|to) ‹126›" => Mention::Visible,
            as in BARE_STRING "Each character of $S$ has ASCII code from $33$ to $126$." gives "0-9:;<=>?@A-Z";
        r"between «(?<start>\w)» and «(?<end>\w)»" => Mention::Run,
            as in BARE_STRING "Each character of $S$ is between `1` and `6`." gives "[1-6]";
        r"digits (?:from|between) ‹(?<start>\d)› (?:to|through|and) ‹(?<end>\d)›" => Mention::Run,
            as in BARE_STRING "$S$ consists of digits between $1$ and $9$." gives "[1-9]";
        r"‹\w+(?:_[^›∈]+)?∈\{(?<start>[A-Za-z]),(?:[A-Za-z],)?…,(?<end>[a-zA-Z])\}›" => Mention::Run,
            as in BARE_STRING "$S_i \\in \\{a, \\dots, f\\}$" gives "[a-f]";
        r"(?:first (?<count><n>) )?(?:(?:(?:lower|upper)(?:[ -]?case|-)?|small|capital|large|big|english|latin|and|or|/|,)(?: |\b))*"
        r"(?:letters?|alphabets?|(?:english|latin) characters?|(?:lower|upper)-?case (?:english |latin )?(?:characters?|strings?|symbols))\b"
            => Mention::Letters, as in BARE_STRING "$S$ consists of the first $4$ uppercase letters." gives "[A-D]";
        r"\b(?:decimal )?digits?\b" => Mention::Named("0123456789"), as in BARE_STRING "$S$ consists of digits." gives "[0-9]";
        r"\bnon-?zero digits?\b" => Mention::Named("123456789"), as in BARE_STRING "$S$ consists of non-zero digits." gives "[1-9]";
        r"\bbinary\b|\b(?:digits )?(?:zero(?:e?s)? (?:and|or) ones?|ones and zeroe?s)" => Mention::Named("01"),
            as in BARE_STRING "$S$ is a binary string." gives "[01]";
        r"\b(?:bracket|parenthes[ei]s) (?:sequence|string)|(?:opening and closing|round) (?:brackets|parentheses)"
            => Mention::Named("()"), as in BARE_STRING "$S$ is a bracket sequence." gives "[()]";
        r"question marks?" => Mention::Named("?"), as in BARE_STRING "$S$ consists of `a` and question marks." gives "[?a]";
        r"\b(?:periods|dots|dot character)\b" => Mention::Named("."), as in BARE_STRING "$S$ consists of `a` and dots." gives "[.a]";
        r"\bunderscores?\b" => Mention::Named("_"), as in BARE_STRING "$S$ consists of `a` and underscores." gives "[_a]";
        r"\bhyphens?\b" => Mention::Named("-"), as in BARE_STRING "$S$ consists of `a` and hyphens." gives "[\\-a]";
        r"\basterisks?\b" => Mention::Named("*"), as in BARE_STRING "$S$ consists of `a` and asterisks." gives "[*a]";
        r"‹\w+_[^›∈=]+[∈=]\{?(?<listed>[0-9A-Za-z](?:,[0-9A-Za-z])+|[0-9])\}?›" => Mention::Listed,
            as in BARE_STRING "$S_i \\in \\{0, 1, 2\\}$" gives "[012]";
        r"(?:one of|among|permutation of|rearrangement of|consist\w* of|from)(?: the)?(?: characters| letters| string)? «(?<listed>[^ »]{2,})»(?:\.|$|, each)"
            => Mention::Listed, as in BARE_STRING "Each character of $S$ is one of `+-*`." gives "[*+\\-]";
        r"<q>" => Mention::Quoted, as in BARE_STRING "$S$ consists of `o` and `x`." gives "[ox]";
        r"‹[0-9A-Za-z](?:,[0-9A-Za-z])*›" => Mention::Bare, as in BARE_STRING "Each character of $S$ is L or R." gives "[LR]";
    }

    /// The words before a bare character that make it one.
    ANNOUNCEMENTS {
        r"(?:characters?|letters?|digits?|symbols?)(?: an?)?:? $", as in "the letters ";
        r"(?:either|one of|consist\w* (?:only )?of(?: only)?|contains? only|is|are)(?: an?)?:? $", as in "consists of ";
    }
}

/// In the order of the sentence.
pub fn mentions(text: &str) -> Vec<(Range<usize>, Alphabet)> {
    let mut found: Vec<(Range<usize>, Alphabet)> = Vec::new();
    for hit in MENTIONS.hits(text) {
        let mut span = hit.span();
        let letters = match hit.meaning() {
            Mention::Run => run(&hit),
            Mention::Visible => Some(('!'..='~').collect()),
            Mention::Letters => letters(&hit, text),
            Mention::Named(letters) => is_meant(&hit, text).then(|| (*letters).to_owned()),
            Mention::Listed => hit.part("listed").map(|listed| {
                if hit.words().starts_with('‹') { items(listed).collect() } else { listed.to_owned() }
            }),
            Mention::Bare => bare(&hit, found.last().map(|(last, _)| &text[last.end..span.start])),
            Mention::Quoted => match inside(hit.words()) {
                word if word.len() > 1 && word.is_ascii() => {
                    found.push((span, Alphabet::Word(word.to_owned())));
                    continue;
                }
                letter => Some(letter.replace('—', "-")),
            },
        };
        // "The first k letters" are fewer than all, so those words stay unused.
        if let Some(count) = hit.group("count").filter(|count| constant(count.as_str()).is_none()) {
            span.start = count.end();
        }
        let letters = letters
            .filter(|letters| !letters.is_empty() && letters.bytes().all(|letter| letter.is_ascii_graphic()));
        found.extend(letters.map(|letters| (span, Alphabet::Characters(letters))));
    }
    found
}

fn constant(words: &str) -> Option<usize> {
    amount(words)?.integer()?.try_into().ok()
}

fn run(hit: &Hit<Mention>) -> Option<String> {
    let start = hit.part("start")?.chars().next()?;
    let end = hit.part("end")?.chars().next()?;
    let is_of_characters = !hit.words().contains('‹')
        || hit.words().contains('«')
        || start.is_alphabetic()
        || pattern!("digit|character").is_match(&[hit.before(), hit.words()].concat());
    let is_one_class =
        start.is_ascii_digit() == end.is_ascii_digit() && start.is_lowercase() == end.is_lowercase();
    (is_of_characters && is_one_class).then(|| (start..=end).collect())
}

/// In "letters `a` and `b`" the quoted ones are all, and a binary tree is no string.
fn is_meant(hit: &Hit<Mention>, text: &str) -> bool {
    let is_spelt_out = pattern!(r"«.»|‹\(?\w…|‹0›(?:'?s| s)? (?:and|or) ‹1›").is_match(text);
    let is_narrowed = is_spelt_out && pattern!(r"^[ :(]*(?:from |between )?[«‹]").is_match(hit.after());
    let is_other_digit = hit.words().contains("digit")
        && !hit.words().contains("zero")
        && (text.contains("binary") || text.contains("decimal point"));
    let is_a_gloss = pattern!(r"» \((?:an? |the )?$").is_match(hit.before());
    !is_a_gloss
        && (!is_narrowed || hit.words() == "binary")
        && !is_other_digit
        && !pattern!("^ (?:tree|search|operation)").is_match(hit.after())
}

fn letters(hit: &Hit<Mention>, text: &str) -> Option<String> {
    let lower = pattern!("lower|small");
    let upper = pattern!("upper|capital|large|big");
    let (is_lower, is_upper) = (lower.is_match(hit.words()), upper.is_match(hit.words()));
    // In "lowercase letters of the English alphabet", the case is given once.
    let is_echo = !is_lower && !is_upper && pattern!("lower|small|upper|capital").is_match(text);
    let is_either = !is_lower && !is_upper && pattern!("english|latin").is_match(hit.words());
    let count = hit.part("count").and_then(constant).unwrap_or(26);
    let small = ('a'..='z').take(count).filter(|_| is_lower || is_either);
    let capital = ('A'..='Z').take(count).filter(|_| is_upper || is_either);
    (is_meant(hit, text) && !is_echo).then(|| small.chain(capital).collect())
}

/// `since_last` is the text between the mention before and this one.
fn bare(hit: &Hit<Mention>, since_last: Option<&str>) -> Option<String> {
    let goes_on = since_last.is_some_and(|words| {
        pattern!(r"^(?:'s| s)?(?: \([^()]*\))?(?:,|,? (?:or|and|and / or)) (?:an? )?$").is_match(words)
    });
    let has_company = hit.words().contains(',')
        || pattern!(r"^(?:'s| s)?,? (?:or|and|and / or) (?:an? )?‹.›|^, ‹.›").is_match(hit.after());
    let is_amount = pattern!(r"^ (?:[a-z-]+ )?(?:char|letter|digit|lower|upper|line|symbol|string)|^ «")
        .is_match(hit.after())
        || pattern!("length (?:is|are)").is_match(hit.before());
    let is_name = hit.words().contains(char::is_lowercase) && !hit.words().contains(',');
    let is_letter = goes_on || has_company && ANNOUNCEMENTS.is_in(hit.before());
    (is_letter && !is_amount && !is_name).then(|| items(inside(hit.words())).collect())
}
