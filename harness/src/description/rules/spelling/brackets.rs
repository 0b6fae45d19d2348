//! `balanced`: the brackets of a string match and nest. Other characters may stand anywhere.

use super::Speller;
use crate::description::model::Class;

/// Those of which the class has both halves.
pub fn pairs(class: &Class) -> Vec<[u8; 2]> {
    let is_whole = |pair: &[u8; 2]| pair.iter().all(|&half| class.position(half).is_some());
    [*b"()", *b"[]", *b"{}", *b"<>"].into_iter().filter(is_whole).collect()
}

pub fn are_balanced(class: &Class, letters: &[u8]) -> bool {
    let (pairs, mut due) = (pairs(class), Vec::new());
    let fits = |letter: &u8| match pairs.iter().find(|pair| pair.contains(letter)) {
        Some(&[opener, closer]) if opener == *letter => {
            due.push(closer);
            true
        }
        Some(_) => due.pop() == Some(*letter),
        None => true,
    };
    letters.iter().all(fits) && due.is_empty()
}

pub fn speller(class: &Class) -> Speller {
    let (pairs, mut due) = (pairs(class), Vec::new());
    // A class with none has even lengths, which leave no odd place to fill.
    let filler = class.letters.iter().copied().find(|letter| !pairs.as_flattened().contains(letter));
    Box::new(move |wish, left| {
        let depth = due.len() as u64;
        match pairs.iter().find(|pair| pair.contains(&wish)) {
            None if depth <= left => wish,
            Some(&[opener, closer]) if depth < left && (wish == opener || depth == 0) => {
                due.push(closer);
                opener
            }
            _ => due.pop().or(filler).unwrap_or(wish),
        }
    })
}
