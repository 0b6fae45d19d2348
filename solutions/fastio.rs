//! Buffered integer input, eight digits at a time, and buffered output.

// No solution calls every function.
#![allow(dead_code)]

use std::convert::{TryFrom, TryInto};
use std::io::{self, BufWriter, ErrorKind, Read, Write};

const CAPACITY: usize = 1 << 15;
const OUT_OF_RANGE: &str = "an integer is out of range";
const POWERS_OF_TEN: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

pub fn stdio() -> (Reader<io::Stdin>, Writer<io::Stdout>) {
    (Reader::new(io::stdin()), Writer::new(io::stdout()))
}

/// Reads integers of up to 64 bits. Whatever lies between them is skipped.
pub struct Reader<R> {
    source: R,
    /// `start..end` is unread. A zero byte follows it, and there is room to load a word from there.
    buffer: [u8; CAPACITY + 8],
    start: usize,
    end: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Reader { source, buffer: [0; CAPACITY + 8], start: 0, end: 0 }
    }

    /// The next integer, or `None` at the end of the input. Panics if it does not fit in `T`.
    #[inline(always)]
    pub fn try_int<T: TryFrom<i128>>(&mut self) -> Option<T> {
        let (digits, length) = self.digits_ahead();
        // Usually a short number starts right here, and its end is in the buffer.
        if (1..8).contains(&length) && self.start + length < self.end {
            self.start += length + 1;
            return Some(narrow(digits.into()));
        }
        let negative = self.skip_to_digit()?;
        let magnitude = i128::from(self.magnitude().expect(OUT_OF_RANGE));
        Some(narrow(if negative { -magnitude } else { magnitude }))
    }

    #[inline(always)]
    pub fn int<T: TryFrom<i128>>(&mut self) -> T {
        self.try_int().expect("the input ends too early")
    }

    pub fn ints<T: TryFrom<i128>>(&mut self, count: usize) -> Vec<T> {
        (0..count).map(|_| self.int()).collect()
    }

    /// A count, then that many integers.
    pub fn list<T: TryFrom<i128>>(&mut self) -> Vec<T> {
        let count = self.int();
        self.ints(count)
    }

    /// Whether a minus sign comes just before the next digit. `None` if no digit is left.
    fn skip_to_digit(&mut self) -> Option<bool> {
        let mut negative = false;
        while !self.buffer[self.start].is_ascii_digit() {
            if self.start < self.end {
                negative = self.buffer[self.start] == b'-';
                self.start += 1;
            } else if !self.refill() {
                return None;
            }
        }
        Some(negative)
    }

    /// Consumes a run of digits and the byte that ends it. `None` on overflow.
    fn magnitude(&mut self) -> Option<u64> {
        let mut value = 0u64;
        loop {
            let (digits, length) = self.digits_ahead();
            value = value.checked_mul(POWERS_OF_TEN[length])?.checked_add(digits)?;
            self.start += length;
            if length < 8 && self.start < self.end {
                self.start += 1;
                return Some(value);
            }
            if self.start == self.end && !self.refill() {
                return Some(value);
            }
        }
    }

    /// The value and the length of the digits that begin the next eight bytes.
    #[inline(always)]
    fn digits_ahead(&self) -> (u64, usize) {
        let text = u64::from_le_bytes(self.buffer[self.start..self.start + 8].try_into().unwrap());
        // Only `0` to `9` keep their top bit clear both when lowered by 0x30 and when raised by 0x46.
        let bytes = text.wrapping_sub(0x3030_3030_3030_3030);
        let others = (bytes | text.wrapping_add(0x4646_4646_4646_4646)) & 0x8080_8080_8080_8080;
        let length = others.trailing_zeros() / 8;
        // Pad with leading zeros, then join neighbours: 8 digits, 4 pairs, 2 fours, 1 number.
        let digits = bytes.checked_shl(64 - 8 * length).unwrap_or(0);
        let pairs = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul((10_000 << 32) + 1) >> 32, length as usize)
    }

    /// Takes whatever the source has ready, however little. False at the end of the input.
    #[cold]
    fn refill(&mut self) -> bool {
        self.end = loop {
            match self.source.read(&mut self.buffer[..CAPACITY]) {
                Err(ref error) if error.kind() == ErrorKind::Interrupted => {}
                length => break length.expect("cannot read the input"),
            }
        };
        self.start = 0;
        self.buffer[self.end] = 0;
        self.end > 0
    }
}

fn narrow<T: TryFrom<i128>>(value: i128) -> T {
    T::try_from(value).ok().expect(OUT_OF_RANGE)
}

/// Writes text and integers of up to 64 bits. Dropping it flushes it.
pub struct Writer<W: Write>(BufWriter<W>);

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Writer(BufWriter::with_capacity(CAPACITY, sink))
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    pub fn line(&mut self, text: &str) -> &mut Self {
        self.text(text).text("\n")
    }

    pub fn int<T: TryInto<i128>>(&mut self, value: T) -> &mut Self {
        let value = value.try_into().ok().expect(OUT_OF_RANGE);
        let mut rest = narrow::<u64>(value.abs());
        let mut digits = [b'0'; 20];
        let mut first = digits.len();
        while rest > 0 || first == digits.len() {
            first -= 1;
            digits[first] += (rest % 10) as u8;
            rest /= 10;
        }
        self.text(if value < 0 { "-" } else { "" }).bytes(&digits[first..])
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.write_all(bytes).expect("cannot write the output");
        self
    }
}
