//! An input or an output. Large ones stay in unnamed files, so the harness's memory stays small.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::support::text;

const LARGEST_IN_MEMORY: u64 = 1 << 20;
const CHUNK: usize = 1 << 16;

#[derive(Clone, Debug)]
pub enum Blob {
    Memory(Vec<u8>),
    Spilled { file: Arc<File>, len: u64 },
}

pub static EMPTY: Blob = Blob::Memory(Vec::new());

impl Blob {
    /// Reads a user's file as UTF-8 with LF line ends, however it was saved.
    pub fn load(path: &Path) -> Result<Blob> {
        File::open(path)
            .and_then(|file| Blob::collect(text::decoded(file)))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn collect(mut reader: impl Read) -> io::Result<Blob> {
        let mut head = Vec::new();
        if (reader.by_ref().take(LARGEST_IN_MEMORY).read_to_end(&mut head)? as u64) < LARGEST_IN_MEMORY {
            return Ok(Blob::Memory(head));
        }
        let mut file = unnamed_file()?;
        let len = io::copy(&mut BufReader::with_capacity(CHUNK, head.chain(reader)), &mut file)?;
        Ok(Blob::Spilled { file: Arc::new(file), len })
    }

    /// Copies the first `len` bytes of `file`, without moving its offset.
    pub fn copy_of(file: &File, len: u64) -> io::Result<Blob> {
        if len >= LARGEST_IN_MEMORY {
            return Blob::collect(At { file, offset: 0 }.take(len));
        }
        let mut bytes = vec![0; len as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(Blob::Memory(bytes))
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

    /// Writes a new file, and fails rather than overwrite one.
    pub fn save(&self, path: &Path) -> Result<()> {
        File::create_new(path)
            .and_then(|file| self.write_to(file))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

impl From<&[u8]> for Blob {
    fn from(bytes: &[u8]) -> Blob {
        Blob::Memory(bytes.to_vec())
    }
}

/// A file that vanishes with its last descriptor, even if the harness is killed.
pub fn unnamed_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(descriptor) = rustix::fs::memfd_create("judge", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(descriptor.into());
    }
    tempfile::tempfile()
}

/// A reader with an offset of its own, so that many can share one file.
struct At<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for At<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
