//! Passes what plainly matches inside two buffers. The walk decides everything else.

use super::cursor::{PIECE_BYTES, finite_number, is_space};
use super::{Comparison, Whitespace};

impl Comparison {
    /// How many bytes of each buffer are sure to pass. Both counts end just after a space, or are zero.
    pub(super) fn plain_matches(&self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        // Equal bytes pass under every rule, so they need no parsing.
        let equal = &expected[..common_prefix(expected, actual)];
        let start = equal.iter().rposition(|&byte| is_space(byte)).map_or(0, |last_space| last_space + 1);
        let mut passed = (start, start);
        while let Some((token, gap)) = token_and_gap(&expected[passed.0..])
            && let Some((their_token, their_gap)) = token_and_gap(&actual[passed.1..])
            && self.is_plain_gap(gap, their_gap)
            && self.accepts(token, their_token)
        {
            passed.0 += token.len() + gap.len();
            passed.1 += their_token.len() + their_gap.len();
        }
        passed
    }

    fn is_plain_gap(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.spacing == Whitespace::Ignored || expected == actual || expected == b"\n" && actual == b"\r\n"
    }

    fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let is_close = || Some(self.tolerance?.allows(finite_number(expected)?, finite_number(actual)?));
        expected == actual
            || self.ignore_case && expected.eq_ignore_ascii_case(actual)
            || is_close() == Some(true)
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    let start = 16 * blocks.take_while(|(a, b)| a == b).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

/// The short token that opens a buffer and the gap after it, if both end inside the buffer.
fn token_and_gap(buffer: &[u8]) -> Option<(&[u8], &[u8])> {
    let (token, rest) = buffer.split_at(buffer.iter().take(PIECE_BYTES).position(|&byte| is_space(byte))?);
    Some((token, &rest[..rest.iter().position(|&byte| !is_space(byte))?]))
}
