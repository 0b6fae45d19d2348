//! Text as people save it, and text that is safe to show.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

use super::line_ends::UnixLines;
use super::units;

/// Far above any real file of its kind. They keep a wrong path, such as `/dev/zero`, from filling the memory.
const LARGEST_SETTINGS: u64 = 4 << 20;
const LARGEST_TEXT: u64 = 64 << 20;

/// The one way from a user's bytes to text: drops a byte-order mark, turns the UTF-16 behind one into UTF-8,
/// and turns CRLF into LF. Every other byte passes unchanged, valid UTF-8 or not.
pub fn decoded(reader: impl Read) -> impl BufRead {
    UnixLines::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader))
}

/// All of `bytes`, [`decoded`].
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    decoded(bytes).read_to_end(&mut text).expect("memory can always be read");
    text
}

/// The whole of a file, [`decoded`]. It need not be valid UTF-8.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    bytes_from(open(path)?, path, LARGEST_TEXT)
}

/// The whole of a file that must be text, [`decoded`].
pub fn read(path: &Path) -> Result<String> {
    read_from(open(path)?, path, LARGEST_TEXT)
}

/// As [`read`], for settings and descriptions, which are small.
pub fn read_settings(path: &Path) -> Result<String> {
    read_from(open(path)?, path, LARGEST_SETTINGS)
}

/// As [`read`], for a stream that errors call `name`. It is refused as soon as it passes `limit` bytes.
pub fn read_from(source: impl Read, name: &Path, limit: u64) -> Result<String> {
    String::from_utf8(bytes_from(source, name, limit)?).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let line = line_at(error.as_bytes(), at);
        let byte = error.as_bytes()[at];
        anyhow!("{}:{line}: the byte {byte:#04x} is not valid UTF-8; save the file as UTF-8", name.display())
    })
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

fn bytes_from(source: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = name.display();
    let mut bytes = Vec::new();
    decoded(source).take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    if bytes.len() as u64 > limit {
        bail!("{name} is larger than {}, the limit for its kind; is it the right file?", units::size(limit));
    }
    if let Some(at) = memchr(0, &bytes) {
        bail!(
            "{name}:{}: a zero byte: the file is binary, or UTF-16 with no byte-order mark; save its text as UTF-8",
            line_at(&bytes, at)
        );
    }
    Ok(bytes)
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset]).count()
}

/// For "did you mean".
pub fn nearest_name<'a>(wanted: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.map(|name| (strsim::jaro_winkler(&wanted.to_lowercase(), name), name));
    scored
        .filter(|(score, _)| *score > 0.75)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, name)| name)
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

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    /// Gives one byte a read, so that every pair of bytes straddles two reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(out)
        }
    }

    fn decode(bytes: &[u8]) -> Vec<u8> {
        let whole = super::decode(bytes);
        let mut trickled = Vec::new();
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
        assert_eq!(decode(&b"12\r\n3".repeat(20_000)), b"12\n3".repeat(20_000));
    }

    #[test]
    fn utf16_becomes_utf8() {
        let units = || "\u{feff}石 1\r\n🚀".encode_utf16();
        for bytes in [
            units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(&bytes), "石 1\n🚀".as_bytes());
        }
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
