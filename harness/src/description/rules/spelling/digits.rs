//! Keeps a string of digits between two integers of any length.

use std::cmp::Ordering;

use super::Speller;
use crate::description::model::{Env, Huge, HugeEnd, Result};

pub fn flaw(huge: &Huge, token: &[u8], env: &Env) -> Result<Option<&'static str>> {
    let (digits, [lo, hi]) = (token.strip_prefix(b"-").unwrap_or(token), ends(huge, env)?);
    Ok(if digits.is_empty() || digits.contains(&b'-') || digits[0] == b'0' && token.len() > 1 {
        Some("a number has a leading zero or a stray sign")
    } else {
        (compare(token, &lo).is_lt() || compare(token, &hi).is_gt()).then_some("a number is out of range")
    })
}

/// `None` if no number of the range has this length.
pub fn speller(huge: &Huge, length: u64, env: &Env) -> Result<Option<Speller>> {
    let ([lo, hi], length) = (ends(huge, env)?, length as usize);
    let negative = of_length(&negated(&hi), &negated(&lo), length - 1).filter(|[_, most]| most != b"0");
    let negative = negative.map(|[least, most]| [if least == b"0" { b"1".to_vec() } else { least }, most]);
    let mut signs = [of_length(&lo, &hi, length), negative];
    if signs.iter().all(Option::is_none) {
        return Ok(None);
    }
    // Whether the digits so far are those of the least magnitude, and of the most.
    let (mut is_negative, mut is_tight) = (None, [true; 2]);
    Ok(Some(Box::new(move |wish, left| {
        if is_negative.is_none()
            && *is_negative.insert(signs[0].is_none() || wish == b'-' && signs[1].is_some())
        {
            signs.swap(0, 1);
            return b'-';
        }
        let Some(ends) = &signs[0] else { return wish };
        let [least, most] = [0, 1].map(|end| ends[end][ends[end].len() - 1 - left as usize]);
        let digit = wish.clamp(if is_tight[0] { least } else { b'0' }, if is_tight[1] { most } else { b'9' });
        is_tight = [is_tight[0] && digit == least, is_tight[1] && digit == most];
        digit
    })))
}

/// The least and the most of `lo..=hi` that have so many digits and no sign.
fn of_length(lo: &[u8], hi: &[u8], digits: usize) -> Option<[Vec<u8>; 2]> {
    let mut least = vec![b'0'; digits];
    *least.first_mut()? = if digits == 1 { b'0' } else { b'1' };
    let most = vec![b'9'; digits];
    let least = if compare(lo, &least).is_gt() { lo.to_vec() } else { least };
    let most = if compare(hi, &most).is_lt() { hi.to_vec() } else { most };
    compare(&least, &most).is_le().then_some([least, most])
}

fn ends(huge: &Huge, env: &Env) -> Result<[Vec<u8>; 2]> {
    let spelled = |end: &HugeEnd| {
        Ok(match end {
            HugeEnd::Written(text) => text.as_bytes().to_vec(),
            HugeEnd::Named(field) => env.stores[*field].elements.iter().map(|&digit| digit as u8).collect(),
            HugeEnd::Computed(expr) => expr.eval(env)?.to_string().into_bytes(),
        })
    };
    let [lo, hi] = [spelled(&huge.ends[0])?, spelled(&huge.ends[1])?];
    let Some(limit) = huge.limit else { return Ok([lo, hi]) };
    let [least, most] = [limit.lo, limit.hi].map(|end| end.to_string().into_bytes());
    let order = |a: &Vec<u8>, b: &Vec<u8>| compare(a, b);
    Ok([std::cmp::max_by(lo, least, order), std::cmp::min_by(hi, most, order)])
}

fn negated(number: &[u8]) -> Vec<u8> {
    match number {
        [b'-', digits @ ..] | digits @ [b'0'] => digits.to_vec(),
        digits => [b"-", digits].concat(),
    }
}

fn compare(a: &[u8], b: &[u8]) -> Ordering {
    match (a.strip_prefix(b"-"), b.strip_prefix(b"-")) {
        (None, None) => (a.len(), a).cmp(&(b.len(), b)),
        (Some(a), Some(b)) => (b.len(), b).cmp(&(a.len(), a)),
        (a, b) => b.is_some().cmp(&a.is_some()),
    }
}
