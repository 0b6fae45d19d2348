//! Rules about the whole of one string: `covers`, `balanced`, a shared end, pieces, and the range of a huge integer.

pub mod brackets;
mod digits;
mod overlap;

use crate::description::model::{Cause, Class, Env, Field, Result, Spelling};

/// Given a wish for the next character and how many follow it, gives the nearest with which the string can
/// still be finished. That is the wish itself whenever it can be.
pub type Speller = Box<dyn FnMut(u8, u64) -> u8>;

/// `None` if any characters will do.
pub fn speller(field: &Field, class: &Class, length: u64, env: &Env) -> Result<Option<Speller>> {
    Ok(Some(match &class.spelling {
        Spelling::Free => return Ok(None),
        Spelling::Balanced => brackets::speller(class),
        Spelling::Integer(huge) => {
            digits::speller(huge, length, env)?.ok_or(Cause::EmptyRange.at(field.range.span))?
        }
        Spelling::Overlapping { other, end } => overlap::speller(&env.stores[*other].elements, *end, length),
        Spelling::ByPlace(places) => {
            let places = places.clone();
            Box::new(move |wish, left| {
                let allowed = &places[places.len() - 1 - left as usize];
                if allowed.contains(&wish) { wish } else { allowed[usize::from(wish) % allowed.len()] }
            })
        }
        Spelling::Covering => {
            let mut missing = class.letters.clone();
            Box::new(move |wish, left| {
                let letter =
                    if missing.len() as u64 > left && !missing.contains(&wish) { missing[0] } else { wish };
                missing.retain(|&own| own != letter);
                letter
            })
        }
    }))
}

pub fn check(field: &Field, class: &Class, letters: &[u8], env: &Env) -> Result<()> {
    let flaw = match &class.spelling {
        Spelling::Free => None,
        Spelling::Balanced => {
            (!brackets::are_balanced(class, letters)).then_some("the brackets do not match")
        }
        Spelling::Integer(huge) => digits::flaw(huge, letters, env)?,
        Spelling::Overlapping { other, end } => overlap::flaw(&env.stores[*other].elements, *end, letters),
        Spelling::ByPlace(places) => places
            .iter()
            .zip(letters)
            .any(|(allowed, letter)| !allowed.contains(letter))
            .then_some("a character is out of place"),
        Spelling::Covering => {
            class.letters.iter().any(|letter| !letters.contains(letter)).then_some("a character never occurs")
        }
    };
    flaw.map_or(Ok(()), |flaw| Err(Cause::Forbidden(flaw).at(field.range.span)))
}
