//! Puts a package's files into a folder or a zip, and overwrites nothing.

use std::fs;
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::exec::os::files;
use crate::problem::formats::is_zip;
use crate::support::blob::Blob;
use crate::support::{interrupt, paths};

pub struct PackedFile {
    pub bytes: Blob,
    pub kind: FileKind,
}

pub enum FileKind {
    Data,
    Script,
    /// The same as the file at this path from it. In a folder it is a link, where there are links.
    Copy(PathBuf),
}

/// By their paths in the package, with `/` between folders.
pub type PackedFiles = IndexMap<String, PackedFile>;

pub fn require_free(out: &Path) -> Result<()> {
    if is_zip(out) {
        let is_taken = out.symlink_metadata().is_ok();
        ensure!(
            !is_taken,
            "{} is there already, and pack overwrites nothing; name a new file",
            out.display()
        );
        return Ok(());
    }
    match out.read_dir().map(|mut entries| entries.next()) {
        Ok(None) => Ok(()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(Some(_)) => {
            bail!("{} already holds files, and pack overwrites nothing; name a new folder", out.display())
        }
        Err(error) => bail!("cannot write into {}: {error}", out.display()),
    }
}

/// The settings come last among the files, so a folder cut short is not taken for a package.
pub fn write_folder(folder: &Path, packed: &PackedFiles) -> Result<()> {
    for (name, PackedFile { bytes, kind }) in packed {
        let path = folder.join(name);
        let refusal = || format!("cannot write {}", path.display());
        fs::create_dir_all(paths::folder_of(&path)).with_context(refusal)?;
        match kind {
            FileKind::Copy(original) if files::HAS_LINKS => {
                files::link(original, &path).with_context(refusal)?
            }
            FileKind::Data | FileKind::Copy(_) => bytes.save(&path)?,
            FileKind::Script => {
                bytes.save(&path)?;
                files::make_public_script(&path).with_context(refusal)?;
            }
        }
    }
    Ok(())
}

/// It appears whole or not at all. `top` is empty, or a folder and a `/`.
pub fn write_zip(path: &Path, top: &str, packed: &PackedFiles) -> Result<()> {
    let folder = paths::or_here(paths::folder_of(path));
    fs::create_dir_all(folder)?;
    // Made as any other file is, since a temporary one would be its owner's alone.
    let mut unfinished = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    let mut zip = ZipWriter::new(BufWriter::new(unfinished.as_file_mut()));
    for (name, PackedFile { bytes, kind }) in packed {
        interrupt::check()?;
        let mode = if matches!(kind, FileKind::Script) { 0o755 } else { 0o644 };
        zip.start_file(format!("{top}{name}"), SimpleFileOptions::default().unix_permissions(mode))?;
        bytes.write_to(&mut zip)?;
    }
    zip.finish()?.flush()?;
    unfinished.persist_noclobber(path)?;
    Ok(())
}
