//! Unpacks a zip that may be broken or hostile.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use zip::ZipArchive;

use super::files;
use crate::exec::ScratchFolder;
use crate::exec::os::files::make_executable;
use crate::support::{interrupt, text};

const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 100_000;

pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["zip", "kpp"].iter().any(|zip| extension.eq_ignore_ascii_case(zip)))
}

/// A zip, unpacked for as long as this lives.
pub struct Archive {
    zip: PathBuf,
    pub folder: ScratchFolder,
}

impl Archive {
    pub fn unpack(zip: &Path) -> Result<Archive> {
        let folder = unpack(zip).with_context(|| format!("cannot unpack {}", zip.display()))?;
        Ok(Archive { zip: zip.to_owned(), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The folder that has this file, if only others wrap it; or else the top.
    pub fn folder_with(&self, name: &str) -> Result<PathBuf> {
        let holder = unwrapped(self.path())?.into_iter().find(|folder| folder.join(name).is_file());
        Ok(holder.unwrap_or_else(|| self.path().to_owned()))
    }

    /// Has a message name the zip, and not a folder that will be gone.
    pub fn rename_in(&self, message: &mut String) {
        *message = message.replace(&*self.path().to_string_lossy(), &self.zip.to_string_lossy());
    }

    pub fn explain(&self, error: &Error) -> Error {
        let mut message = format!("{error:#}");
        self.rename_in(&mut message);
        Error::msg(message)
    }
}

/// The folder, and then each that is all that the one before it holds.
pub fn unwrapped(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut chain = vec![folder.to_owned()];
    while let [only] = &files::children(&chain[chain.len() - 1])?[..]
        && only.is_dir()
        && !only.is_symlink()
    {
        chain.push(only.clone());
    }
    Ok(chain)
}

fn unpack(zip: &Path) -> Result<ScratchFolder> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip)?)).context("it is corrupt, or no zip")?;
    ensure!(archive.len() <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries; unpack it yourself");
    ensure!(!archive.has_duplicate_names(), "two of its entries have the same name");
    // No entry may outgrow the size that it states, so their sum bounds what is written.
    let mut stated: u64 = 0;
    for index in 0..archive.len() {
        stated = stated.saturating_add(archive.by_index_raw(index).context("it is corrupt")?.size());
    }
    ensure!(stated <= MAX_BYTES, "it unpacks to more than {} GB; unpack it yourself", MAX_BYTES >> 30);

    let folder = ScratchFolder::new()?;
    for index in 0..archive.len() {
        interrupt::check()?;
        let mut entry = archive.by_index(index)?;
        let name = entry.name()?.into_owned();
        let path = files::enclosed(&name)?;
        let shown = text::escape(name.as_bytes());
        if entry.is_dir() || name.ends_with('\\') || path.iter().any(files::is_litter) {
            continue;
        }
        ensure!(!entry.is_symlink(), "`{shown}` is a symbolic link; zip the file that it leads to");
        let size = entry.size();
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        extract(&mut entry, size, is_executable, &folder.path().join(path))
            .with_context(|| format!("`{shown}`"))?;
    }
    Ok(folder)
}

fn extract(entry: impl Read, size: u64, is_executable: bool, path: &Path) -> Result<()> {
    fs::create_dir_all(files::folder_of(path))?;
    let mut file = File::create_new(path)?;
    let written = io::copy(&mut entry.take(size + 1), &mut file)?;
    ensure!(written == size, "it is corrupt: its length is not the {size} bytes that it states");
    if is_executable {
        make_executable(path)?;
    }
    Ok(())
}
