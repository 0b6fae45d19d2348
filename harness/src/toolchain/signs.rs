//! Reads what a runtime says on stderr when a program gets into trouble.

use memchr::memmem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// By the runtime's own count.
    OutOfMemory,
    TooDeep,
    /// A size or a number that the runtime cannot represent.
    TooLarge,
    FailedAssertion,
    /// The runtime's own report of dying, whose exit code is not the program's choice.
    Uncaught,
    /// A run-time check caught an index out of range, or an integer overflow.
    Overrun,
    /// An [`Overrun`](Symptom::Overrun) of an integer's range.
    ArithmeticOverflow,
    /// An [`Overrun`](Symptom::Overrun) that was a shift.
    ShiftOverflow,
    /// A thread died of an exception or a panic, which may leave the exit code at 0.
    DeadThread,
    /// It died for want of a file.
    MissingFile,
}

/// How a line starts. A `*` stands for any text, and a line break leads on to the next line.
pub type Sign = &'static str;

pub type Lines<'a> = Vec<&'a [u8]>;

pub const ASSERTION: &str = "an assertion failed";
pub const EXCEPTION: &str = "an exception was not caught";
pub const FAILED_CHECK: &str = "a run-time check failed";
pub const STACK_OVERFLOW: &str = "the stack overflowed";

#[derive(Debug)]
pub struct Runtime {
    pub symptoms: &'static [(Symptom, Sign)],
    /// The most telling first.
    pub causes: &'static [(Sign, &'static str)],
    /// The lines that explain a crash, unless those are simply the last.
    pub gist: for<'a> fn(&[&'a [u8]]) -> Option<Lines<'a>>,
}

/// The runtimes that a program may be using.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs(pub(super) &'static [Runtime]);

impl Signs {
    pub fn shows(self, stderr: &[u8], symptom: Symptom) -> bool {
        let mut known = self.0.iter().flat_map(|runtime| runtime.symptoms);
        known.any(|&(shown, sign)| shown == symptom && holds(stderr, sign))
    }

    pub fn cause(self, stderr: &[u8]) -> Option<&'static str> {
        let mut known = self.0.iter().flat_map(|runtime| runtime.causes);
        known.find(|(sign, _)| holds(stderr, sign)).map(|&(_, cause)| cause)
    }

    /// At most `most` lines that explain a crash.
    pub fn gist(self, stderr: &[u8], most: usize) -> Vec<u8> {
        let lines: Vec<&[u8]> = lines(stderr.trim_ascii_end()).collect();
        let picked = self.0.iter().find_map(|runtime| (runtime.gist)(&lines));
        let picked = picked.as_deref().unwrap_or(&lines[lines.len().saturating_sub(most)..]);
        picked[..most.min(picked.len())].join(&b'\n')
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

fn holds(text: &[u8], sign: Sign) -> bool {
    let (lines, signs): (Lines, Vec<Sign>) = (lines(text).collect(), sign.split('\n').collect());
    lines.windows(signs.len()).any(|lines| lines.iter().zip(&signs).all(|(line, sign)| bears(line, sign)))
}

pub fn bears(line: &[u8], sign: Sign) -> bool {
    let mut pieces = sign.split('*').map(str::as_bytes);
    let rest = pieces.next().and_then(|start| line.strip_prefix(start));
    rest.and_then(|rest| {
        pieces.try_fold(rest, |rest, piece| Some(&rest[memmem::find(rest, piece)? + piece.len()..]))
    })
    .is_some()
}

/// For a runtime that says the cause first, and then the whole stack.
pub fn starting_at<'a>(lines: &[&'a [u8]], sign: Sign) -> Option<Lines<'a>> {
    lines.iter().position(|line| bears(line, sign)).map(|start| lines[start..].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_how_a_line_starts() {
        assert!(bears(b"==12==ERROR: AddressSanitizer", "==*==ERROR: "));
        assert!(bears(b"a.py: MemoryError", "*MemoryError"));
        assert!(!bears(b"no panic: all is well", "panic: "));
        assert!(!bears(b"b a", "*a*b"));
    }

    #[test]
    fn the_gist_is_the_end_unless_a_runtime_knows_better() {
        assert_eq!(Signs::ANY.gist(b"1\n2\n3\n\n", 2), b"2\n3");
        assert_eq!(Signs::ANY.gist(b"1\npanic: 2\n3\n4\n", 2), b"panic: 2\n3");
        assert_eq!(Signs::ANY.gist(b"", 2), b"");
    }
}
