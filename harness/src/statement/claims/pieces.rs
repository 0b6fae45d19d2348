//! Strings whose start and end are made of different things: "the first three characters are `ABC`, and the last
//! three are digits".

use super::alphabets::{self, Alphabet};
use super::claim::{Effect, Side};
use super::collector::Collector;
use crate::statement::formula::amount;
use crate::statement::layout::Coordinate;
use crate::statement::table::{Hit, tables};

tables! {
    ENDS {
        r"(?:the |its |whose )?(?<end>first|last|remaining|other)(?: (?<count><n>))?(?: (?:character|letter)s?)?(?: of <f>)? (?:is|are) "
        r"(?:an? )?(?<what><q>|(?:[a-z-]+ ){0,2}?(?:digit|letter)s?)",
            as in BARE_STRING "$S$ is a string of length $4$ whose first two characters are `AB` and the last two are digits." gives "\"AB\"[0-9]{2}";
    }
}

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        let [front, back] = &ENDS.hits(text)[..] else { continue };
        let at = Coordinate { sentence, offset: front.span().start };
        let [id] = collector.subjects(at, &|id, _| collector.names.is_text[id])[..] else { continue };
        let (Some(first), Some(last)) = (piece(front), piece(back)) else { continue };
        let length = (first.1 + last.1).to_string();
        let is_whole = [Side::Low, Side::High]
            .iter()
            .all(|&side| collector.bounds(id, side).any(|bound| bound == length));
        if is_whole && front.part("end") == Some("first") {
            collector.claim(sentence, id, Effect::Pieces(vec![first, last]));
            [front, back].iter().for_each(|hit| collector.mark_used(sentence, hit.span()));
        }
    }
}

/// What it is made of, and its length.
fn piece(hit: &Hit<()>) -> Option<(Alphabet, usize)> {
    let count = amount(hit.part("count").unwrap_or("one"))?.integer()?.try_into().ok()?;
    let (_, alphabet) = alphabets::mentions(hit.part("what")?).pop()?;
    (!matches!(&alphabet, Alphabet::Word(word) if word.len() != count)).then_some((alphabet, count))
}
