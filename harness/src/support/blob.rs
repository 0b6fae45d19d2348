//! An input or an output. Large ones stay in unnamed files, so the harness's memory stays small.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::{interrupt, text};

pub const LARGEST_IN_MEMORY: u64 = 1 << 20;
const CHUNK: usize = 1 << 16;

#[derive(Clone, Debug)]
pub enum Blob {
    Memory(Vec<u8>),
    Spilled { file: Arc<Mutex<File>>, len: u64 },
}

pub static EMPTY: Blob = Blob::Memory(Vec::new());

impl Blob {
    /// Reads a user's file as UTF-8 with LF line ends, however it was saved.
    pub fn load(path: &Path) -> Result<Blob> {
        File::open(path)
            .and_then(|file| Blob::collect(text::decoded(file)))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// All that is typed or piped in, decoded as a file is. A terminal goes on after an end of file, and a
    /// decoder might ask again, so it is read first.
    pub fn from_stdin() -> io::Result<Blob> {
        Blob::collect(text::decoded(Blob::collect(io::stdin())?.reader()))
    }

    pub fn collect(mut reader: impl Read) -> io::Result<Blob> {
        let mut head = Vec::new();
        if (reader.by_ref().take(LARGEST_IN_MEMORY).read_to_end(&mut head)? as u64) < LARGEST_IN_MEMORY {
            return Ok(Blob::Memory(head));
        }
        let mut file = tempfile::tempfile()?;
        let mut whole = BufReader::with_capacity(CHUNK, head.chain(reader));
        let mut len = 0;
        while let copied @ 1.. = io::copy(&mut whole.by_ref().take(LARGEST_IN_MEMORY), &mut file)? {
            interrupt::check().map_err(io::Error::other)?;
            len += copied;
        }
        Ok(Blob::Spilled { file: Arc::new(Mutex::new(file)), len })
    }

    pub fn len(&self) -> u64 {
        match self {
            Blob::Memory(bytes) => bytes.len() as u64,
            Blob::Spilled { len, .. } => *len,
        }
    }

    pub fn in_memory(&self) -> Option<&[u8]> {
        match self {
            Blob::Memory(bytes) => Some(bytes),
            Blob::Spilled { .. } => None,
        }
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.in_memory().is_some_and(|bytes| bytes.trim_ascii().is_empty())
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        self.in_memory()
            .map_or_else(|| self.slice(0, self.len()).map(Cow::Owned), |bytes| Ok(Cow::Borrowed(bytes)))
    }

    pub fn reader(&self) -> Box<dyn BufRead + '_> {
        self.reader_from(0)
    }

    fn reader_from(&self, offset: u64) -> Box<dyn BufRead + '_> {
        match self {
            Blob::Memory(bytes) => Box::new(bytes.get(offset as usize..).unwrap_or_default()),
            Blob::Spilled { file, .. } => Box::new(BufReader::with_capacity(CHUNK, At { file, offset })),
        }
    }

    /// At most `len` bytes from `offset` on.
    pub fn slice(&self, offset: u64, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader_from(offset).take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn write_to(&self, mut sink: impl Write) -> io::Result<()> {
        match self {
            Blob::Memory(bytes) => sink.write_all(bytes),
            Blob::Spilled { .. } => io::copy(&mut self.reader(), &mut sink).map(drop),
        }
    }

    /// Writes a new file whole or not at all, and fails rather than overwrite one.
    pub fn save(&self, path: &Path) -> Result<()> {
        File::create_new(path)
            .and_then(|file| self.write_to(file).inspect_err(|_| _ = std::fs::remove_file(path)))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        self.len() == other.len()
            && self.bytes().is_ok_and(|ours| other.bytes().is_ok_and(|theirs| ours == theirs))
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Blob {
        Blob::Memory(bytes.to_vec())
    }
}

/// A reader with an offset of its own, so that many can share one file.
struct At<'a> {
    file: &'a Mutex<File>,
    offset: u64,
}

impl Read for At<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap();
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
