//! Picks the checks' messages out of a program's stderr, and tells their kinds.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::finding::FindingKind::{self, Memory, MissingReturn, Other, Overflow, Shift, Unset};

/// Says what a message means.
#[derive(Clone, Copy)]
pub struct Meaning {
    /// `$1` and so on stand for the groups of the message's pattern.
    pub cause: &'static str,
    pub cure: Option<&'static str>,
}

const WIDER: &str =
    "use a wider type, such as `long long`; if it is meant to wrap, as a hash is, an unsigned one";
const WIDEST: &str = "use a wider type, such as `__int128`, or take the remainder sooner; \
                      if it is meant to wrap, as a hash is, use an unsigned type";
const WIDER_SHIFT: &str =
    "shift a wider type, as in `1LL << k`, or an unsigned one, and by less than its width";
const WIDER_IN_RUST: &str = "use a wider type, such as `i64` or `i128`; if it is meant to wrap, \
                             as a hash is, a wrapping method such as `wrapping_mul`";
const SIGNED_IN_RUST: &str = "use a signed or a wider type; if it is meant to wrap, `wrapping_sub`";
const RETURN: &str = "return a value on every path, or make the function `void`";
const DANGLING: &str = "keep no reference or iterator into a container that grows or shrinks";

/// The first line of each message. The first pattern that matches decides.
#[rustfmt::skip]
const MESSAGES: &[(FindingKind, &str, &str, Option<&str>)] = &[
    // UndefinedBehaviorSanitizer. Shifting a negative number left is not here: every compiler defines it.
    (Overflow, r"runtime error: signed integer overflow: (.*) cannot be represented in type '(long long|long)(?: int)?'", "$1 overflows `$2`", Some(WIDEST)),
    (Overflow, r"runtime error: (?:signed integer overflow: )?((?:-?\d|0x).*|negation of .*|division of .*) cannot be represented in type '([^']*)'", "$1 overflows `$2`", Some(WIDER)),
    (Overflow, r"runtime error: left shift of (\S+) by (\d+) places cannot be represented in type '([^']*)'", "$1 << $2 overflows `$3`", Some(WIDER_SHIFT)),
    (Overflow, r"runtime error: (?:value )?(\S+) is outside the range of representable values of type '([^']*)'", "$1 does not fit in `$2`", Some("use a wider type")),
    (Overflow, r"runtime error: passing zero to (?:__builtin_)?(\w+)", "`__builtin_$1` of 0 has no value", Some("treat 0 apart")),
    (Shift, r"runtime error: shift exponent (\S+) is too large for (\d+)-bit", "a shift by $1, in a type of $2 bits", Some(WIDER_SHIFT)),
    (Shift, r"runtime error: shift exponent (\S+) is negative", "a shift by $1, which is negative", None),
    (Memory, r"runtime error: index (\S+) out of bounds for type '[^'\[]*\[(\d+)\]", "index $1 of {array}, which has $2 elements", None),
    (Memory, r"runtime error: index (\S+) out of bounds", "index $1 is outside {array}", None),
    (MissingReturn, r"runtime error: execution reached the end of a value-returning", "the function that begins here ended with no `return`", Some(RETURN)),
    (Other, r"runtime error: division by zero", "a division by zero", None),
    (Other, r"runtime error: execution reached an unreachable", "it reached `__builtin_unreachable()`", None),
    // AddressSanitizer. Its running out of stack or memory is not here: that may be its own cost.
    (Memory, r"ERROR: AddressSanitizer: \S*(?:buffer-(?:over|under)flow|container-overflow|unknown-crash)", "{access} {outside}", None),
    (Memory, r"ERROR: AddressSanitizer: heap-use-after-free", "{access} of memory that was already freed", Some(DANGLING)),
    (Memory, r"ERROR: AddressSanitizer: stack-use-after-", "{access} of a local variable or a temporary that no longer exists", None),
    (Memory, r"ERROR: AddressSanitizer: attempting (?:double-)?free", "it freed memory twice, or memory that it had not allocated", None),
    (Memory, r"ERROR: AddressSanitizer: (\w+)-param-overlap", "the ranges given to `$1` overlap", Some("use `memmove`")),
    (Memory, r"ERROR: AddressSanitizer: negative-size-param", "a range of memory has a negative size", None),
    (Memory, r"ERROR: AddressSanitizer: SEGV on unknown address 0x0{9}[0-9a-f]{3} ", "it followed a null pointer", None),
    (Memory, r"ERROR: AddressSanitizer: (?:SEGV|BUS) on unknown address", "a bad index or pointer led far outside the program's memory", None),
    // The C++ library, with the subscripts that we check for it.
    (Memory, r"what\(\): +index (-?\d+) of (a \S+), which has (\d+) elements", "index $1 of $2, which has $3 elements", None),
    (Memory, r"std::(?:__cxx11::)?(?:basic_)?(\w+)(?:<.*>)?::(\w+)\(.*: Assertion '!(?:this->)?empty\(\)' failed", "`$2()` of an empty `$1`", None),
    (Memory, r"std::(?:__cxx11::)?(?:basic_)?(\w+)(?:<.*>)?::operator\[\].*: Assertion '.*' failed", "an index outside a `std::$1`", None),
    (Other, r": Assertion '(.*)' failed", "the standard library was called against its rule `$1`", None),
    (Memory, r"^Error: (attempt to [^,.]*)", "an $1", None),
    // Rust. A bad index is not here: it stops the plain build too.
    (Shift, r"attempt to shift \w+ with overflow", "a shift by the width of its type, or more", Some(WIDER_IN_RUST)),
    (Overflow, r"attempt to subtract with overflow", "a subtraction overflows its type", Some(SIGNED_IN_RUST)),
    (Overflow, r"attempt to add with overflow", "an addition overflows its type", Some(WIDER_IN_RUST)),
    (Overflow, r"attempt to multiply with overflow", "a multiplication overflows its type", Some(WIDER_IN_RUST)),
    (Overflow, r"attempt to [a-z ]+ with overflow", "a result overflows its type", Some(WIDER_IN_RUST)),
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| MESSAGES.iter().map(|(_, text, ..)| pattern(text)).collect());

/// Spares the patterns the lines that the program wrote itself, and most runs their compiling.
const MARKS: [&str; 6] = [
    "runtime error: ",
    "ERROR: AddressSanitizer",
    "what():",
    ": Assertion '",
    "Error: attempt",
    " with overflow",
];

/// What the bytes of [`Fill::Pattern`](super::Fill::Pattern) come to as an `int` and as a `long long`: on
/// GCC's stack, on Clang's, and on the heap.
const UNSET_VALUES: [&str; 6] = [
    "-16843010",
    "-72340172838076674",
    "-1431655766",
    "-6148914691236517206",
    "-1094795586",
    "-4702111234474983746",
];

/// After a jump out of a deep recursion, AddressSanitizer no longer knows which parts of the stack are in use.
const LOST_THE_STACK: &str = "False positive error reports may follow";

pub struct Complaint<'a> {
    pub kind: FindingKind,
    pub meaning: Meaning,
    pub groups: Option<Captures<'a>>,
    pub text: &'a str,
}

impl Complaint<'_> {
    pub fn trap() -> Complaint<'static> {
        let cause = "a run-time check stopped it, at a bad index or at a missing `return`";
        Complaint { kind: Other, meaning: Meaning { cause, cure: None }, groups: None, text: "" }
    }
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Only arithmetic lets a run go on, so any other message in a run that `succeeded` is the program's own.
pub fn complaints(stderr: &str, succeeded: bool) -> Vec<Complaint<'_>> {
    let mut complaints = Vec::new();
    let mut previous = "";
    let mut start = 0;
    for line in stderr.split_inclusive('\n') {
        if let Some((index, groups)) = recognise(line) {
            let (kind, _, cause, cure) = MESSAGES[index];
            // Rust gives the place on the line before the message.
            let begin = if previous.contains("panicked at") { start - previous.len() } else { start };
            let length = if line.contains("runtime error: ") {
                with_its_stack(&stderr[start..])
            } else {
                stderr.len() - start
            };
            let text = &stderr[begin..start + length];
            let is_doubtful =
                is_stack_overflow(line) || line.contains("stack-") && stderr.contains(LOST_THE_STACK);
            if !is_doubtful && (kind.is_arithmetic() || !succeeded) {
                let kind = if has_unset_value(line) { Unset } else { kind };
                complaints.push(Complaint {
                    kind,
                    meaning: Meaning { cause, cure },
                    groups: Some(groups),
                    text,
                });
            }
        }
        previous = line;
        start += line.len();
    }
    complaints
}

fn recognise(line: &str) -> Option<(usize, Captures<'_>)> {
    MARKS.iter().find(|mark| line.contains(*mark))?;
    PATTERNS.iter().enumerate().find_map(|(index, pattern)| Some((index, pattern.captures(line)?)))
}

/// The length of the first line and of the frames below it.
fn with_its_stack(text: &str) -> usize {
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .take_while(|(index, line)| *index == 0 || line.starts_with("    #"))
        .map(|(_, line)| line.len())
        .sum()
}

fn has_unset_value(line: &str) -> bool {
    line.split(' ').any(|word| UNSET_VALUES.contains(&word))
}

/// AddressSanitizer takes a fault for a stack overflow only near the stack pointer, and a frame can be large.
fn is_stack_overflow(line: &str) -> bool {
    const SLACK: u64 = 64 << 10;
    let address_after = |label: &str| {
        let digits = line.split_once(label)?.1.split([' ', ')']).next()?;
        u64::from_str_radix(digits, 16).ok()
    };
    let (Some(fault), Some(frame), Some(top)) =
        (address_after("unknown address 0x"), address_after(" bp 0x"), address_after(" sp 0x"))
    else {
        return false;
    };
    (top.saturating_sub(SLACK)..=frame.saturating_add(SLACK)).contains(&fault)
}
