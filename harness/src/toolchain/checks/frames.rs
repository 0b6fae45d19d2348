//! Finds the user's own line in a check's stack.
//!
//! Sanitizers print bare addresses, since looking them up takes far longer than a small case does.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};
use regex::{Captures, Regex};

/// A frame in the program itself, which is called `main`.
static BARE_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^( +#\d+) 0x[0-9a-f]+ +\((?:.*/)?main\+0x([0-9a-f]+)\).*$")
        .expect("the pattern is valid")
});

pub struct Location {
    pub file: PathBuf,
    pub line: u32,
    pub column: Option<usize>,
}

/// A binary, and the files in it that the user wrote.
#[derive(Debug)]
pub struct OwnCode {
    pub binary: PathBuf,
    pub source: PathBuf,
    /// How the compiler spells each file, and the file that this stands for.
    pub spellings: Vec<(String, PathBuf)>,
}

impl OwnCode {
    /// Checks name the innermost place first.
    pub(super) fn first_location_in(&self, text: &str) -> Option<Location> {
        text.lines().find_map(|line| {
            self.spellings.iter().find_map(|(spelling, file)| location_after(spelling, file, line))
        })
    }
}

fn location_after(spelling: &str, file: &Path, text: &str) -> Option<Location> {
    let (_, rest) = text.split_once(&format!("{spelling}:"))?;
    let mut numbers = rest.split(|letter: char| !letter.is_ascii_digit());
    let line = numbers.next()?.parse().ok()?;
    Some(Location { file: file.to_owned(), line, column: numbers.next().and_then(|text| text.parse().ok()) })
}

/// A binary's line table, if it has one.
pub struct Symbols<'a>(Option<Context<EndianSlice<'a, LittleEndian>>>);

pub fn line_table<'a>(file: &object::File<'a>) -> Option<Context<EndianSlice<'a, LittleEndian>>> {
    let section = |id: gimli::SectionId| {
        let bytes = file.section_by_name(id.name()).and_then(|section| section.data().ok());
        gimli::Result::Ok(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
    };
    Context::from_dwarf(Dwarf::load(section).ok()?).ok()
}

impl<'a> Symbols<'a> {
    pub fn of(binary: &'a [u8]) -> Symbols<'a> {
        Symbols(object::File::parse(binary).ok().as_ref().and_then(line_table))
    }

    /// Puts a file and a line in the place of each address that has them.
    pub fn with_lines(&self, text: &str) -> String {
        let spell = |frame: &Captures| {
            let places = u64::from_str_radix(&frame[2], 16).map(|address| self.places(address));
            let lines: Vec<String> =
                places.iter().flatten().map(|place| format!("{} {place}", &frame[1])).collect();
            if lines.is_empty() { frame[0].to_owned() } else { lines.join("\n") }
        };
        BARE_FRAME.replace_all(text, spell).into_owned()
    }

    /// Inlining gives one address several, of which the innermost comes first.
    fn places(&self, address: u64) -> Vec<String> {
        let frames = self.0.as_ref().and_then(|table| table.find_frames(address).skip_all_loads().ok());
        let Some(mut frames) = frames else { return Vec::new() };
        std::iter::from_fn(|| frames.next().ok().flatten())
            .filter_map(|frame| frame.location)
            .filter_map(|location| Some(format!("{}:{}", location.file?, location.line?)))
            .collect()
    }
}
