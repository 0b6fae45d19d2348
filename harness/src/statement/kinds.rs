//! Which kind of query a sentence speaks of.

use super::pattern::pattern;
use super::table::tables;

tables! {
    pub KINDS {
        r"(?:type|kind)s?[ -](?<kinds><f>(?:,? (?:and|or) (?:type )?<f>)?)", as in "a query of type ‹1› or ‹2›";
        r"(?<kinds>(?:first|second|third|fourth|fifth)(?:,? (?:and |or )?(?:second|third|fourth|fifth))*) (?:type|kind|form)\w*",
            as in "the second and third kinds";
        r"(?:form|format|query|queries|operation)(?: of)? (?<kinds>«[^ »]+)[^»]*»", as in "the format «1 a b»";
        r"(?:if|when|for|with|that) ‹[A-Za-z]+(?:_\{?\w\}?)?=(?<kinds>\d)›", as in "if ‹t_i=1›";
        r"^if [^,]* (?:equals?|is)(?: equal)?(?: to)? (?<kinds>‹\d›)", as in "if the first number equals ‹2›";
    }
}

/// The first words of the queries that the text names.
pub fn named(text: &str) -> Vec<String> {
    const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let Some(words) = KINDS.first(text).and_then(|hit| hit.part("kinds")) else { return Vec::new() };
    if let Some(keyword) = words.strip_prefix('«') {
        return vec![keyword.to_owned()];
    }
    let ordinals = (1..).zip(ORDINALS).filter(|(_, ordinal)| words.contains(ordinal));
    let digits = pattern!(r"\d+").find_iter(words).map(|digits| digits.as_str().to_owned());
    digits.chain(ordinals.map(|(number, _): (u8, _)| number.to_string())).collect()
}
