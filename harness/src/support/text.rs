//! Text as people save it, and text that is safe to show.

use std::fmt::Write;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

const BUFFER_SIZE: usize = 16 << 10;

/// Drops a byte-order mark, turns the UTF-16 behind one into UTF-8, and turns CRLF into LF.
/// Every other byte passes unchanged, valid UTF-8 or not.
pub fn decoded(reader: impl Read) -> impl BufRead {
    UnixLines { source: utf8(reader), buffer: vec![0; BUFFER_SIZE], ready: 0..0, held_return: false }
}

/// All of `bytes`, [`decoded`].
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    drain(decoded(bytes))
}

/// Whether a tool that reads UTF-8, with or without a mark, would misread this text.
pub fn needs_transcoding(bytes: &[u8]) -> bool {
    !bytes.ends_with(&drain(utf8(bytes)))
}

fn utf8(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

fn drain(mut in_memory: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    in_memory.read_to_end(&mut bytes).expect("memory can always be read");
    bytes
}

/// The whole of a file, [`decoded`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(at) = memchr(0, &bytes) {
        bail!(
            "{}:{}: a zero byte: the file is binary, or UTF-16 with no byte-order mark; save it as UTF-8",
            path.display(),
            line_at(&bytes, at)
        );
    }
    Ok(bytes)
}

/// The whole of a file that must be text, [`decoded`].
pub fn read(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?).or_else(|error| {
        let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
        bail!(
            "{}:{}: the byte {:#04x} is not valid UTF-8; save the file as UTF-8",
            path.display(),
            line_at(bytes, at),
            bytes[at]
        )
    })
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset]).count()
}

/// For "did you mean".
pub fn nearest_name<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.map(|name| (strsim::jaro_winkler(&wanted.to_lowercase(), name), name));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Spells out whatever could steer a terminal, hide from the eye or break an XML file.
pub fn escape(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => shown.push(character),
                _ if character.is_ascii_control() => push_byte(&mut shown, character as u8),
                _ if character.is_control() || is_invisible(character) => {
                    shown.extend(character.escape_unicode());
                }
                _ => shown.push(character),
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_byte(&mut shown, byte));
    }
    shown
}

fn push_byte(shown: &mut String, byte: u8) {
    write!(shown, "\\x{byte:02x}").expect("a string takes any text");
}

/// Characters with no width, those that reorder text or pass for a space, and the non-characters.
fn is_invisible(character: char) -> bool {
    matches!(
        u32::from(character),
        0xa0 | 0xad | 0x34f | 0x61c | 0x180e | 0x200b..=0x200f | 0x2028..=0x202f | 0x2060..=0x206f
            | 0xfeff | 0xfff9..=0xfffb | 0xfffe | 0xffff | 0xe0000..=0xe007f
    )
}

struct UnixLines<R> {
    source: R,
    buffer: Vec<u8>,
    ready: Range<usize>,
    /// The last read ended in CR, whose fate the next byte decides.
    held_return: bool,
}

impl<R: Read> BufRead for UnixLines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.ready.is_empty() {
            let held = usize::from(self.held_return);
            self.buffer[..held].fill(b'\r');
            let count = self.source.read(&mut self.buffer[held..])?;
            let end = held + count;
            self.held_return = count > 0 && self.buffer[end - 1] == b'\r';
            self.ready = 0..drop_returns(&mut self.buffer[..end]) - usize::from(self.held_return);
            if count == 0 {
                break;
            }
        }
        Ok(&self.buffer[self.ready.clone()])
    }

    fn consume(&mut self, count: usize) {
        self.ready.start += count;
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

/// Closes up every CR that comes before an LF, and returns the new length.
fn drop_returns(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr(b'\r', bytes) else { return bytes.len() };
    let mut kept = first;
    for at in first..bytes.len() {
        bytes[kept] = bytes[at];
        kept += usize::from(!bytes[at..].starts_with(b"\r\n"));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte a read, so that every pair of bytes straddles two reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(out)
        }
    }

    fn decode(bytes: &[u8]) -> Vec<u8> {
        let (mut whole, mut trickled) = (Vec::new(), Vec::new());
        decoded(bytes).read_to_end(&mut whole).unwrap();
        decoded(Trickle(bytes)).read_to_end(&mut trickled).unwrap();
        assert_eq!(whole, trickled);
        whole
    }

    #[test]
    fn only_marks_and_crlf_change() {
        assert_eq!(decode(b"\xef\xbb\xbf1\r\n\xff\r2\r\r\n\r"), b"1\n\xff\r2\r\n\r");
        assert_eq!(decode(b""), b"");
        assert_eq!(decode(b"\xef\xbb\xbf"), b"");
        assert_eq!(decode(b"\xff\xfe"), b"");
        assert_eq!(decode(&b"12\r\n3".repeat(BUFFER_SIZE)), b"12\n3".repeat(BUFFER_SIZE));
    }

    #[test]
    fn utf16_becomes_utf8() {
        let units = || "\u{feff}石 1\r\n🚀".encode_utf16();
        for bytes in [
            units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(&bytes), "石 1\n🚀".as_bytes());
            assert!(needs_transcoding(&bytes));
        }
        assert!(!needs_transcoding(b"\xef\xbb\xbf1\r\n\xff"));
    }

    #[test]
    fn unreadable_text_is_named_with_its_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("problem.toml");
        let complaint = |bytes: &[u8]| {
            std::fs::write(&path, bytes).unwrap();
            read(&path).unwrap_err().to_string()
        };
        assert!(complaint(b"a\r\n# \xca\xaf\xd7\xd3").contains("problem.toml:2: the byte 0xd7"));
        assert!(complaint(b"a\0=\0").contains("problem.toml:1: a zero byte"));
    }

    #[test]
    fn escapes_what_a_terminal_would_obey() {
        assert_eq!(escape(b"\x1b[2J\xff\r\0\x7f"), r"\x1b[2J\xff\x0d\x00\x7f");
        assert_eq!(escape("\u{9b}\u{202e}\u{200b}\u{ffff}".as_bytes()), r"\u{9b}\u{202e}\u{200b}\u{ffff}");
        assert_eq!(escape("石子\té\n".as_bytes()), "石子\té\n");
    }
}
