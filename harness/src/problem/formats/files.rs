//! Listing and reading the files of a layout.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::problem::Placed;
use crate::support::{paths, text};

/// Hidden files, and what archivers, file managers and editors leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || ["~", ".bak", ".orig", ".swp", ".pyc", ":Zone.Identifier"].iter().any(|end| name.ends_with(end))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

/// The entries of a folder in byte order, without litter. A missing folder has none.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !path.file_name().is_some_and(is_litter));
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, relative to it, in byte order and without litter. A missing folder has none.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.relative_path().to_owned()),
            Ok(_) => {}
            // An editor's lock file is a hidden link that leads nowhere.
            Err(error)
                if error.depth() > 0 && error.path().and_then(Path::file_name).is_some_and(is_litter) => {}
            Err(error) => bail!("cannot list {}: {error}", folder.display()),
        }
    }
    Ok(files)
}

/// Every file under a folder, as a program's working directory should have them.
pub fn placed(folder: &Path) -> Result<Vec<Placed>> {
    Ok(walk(folder)?.into_iter().map(|file| (paths::with_slashes(&file), folder.join(file))).collect())
}

/// The folder that holds a file: `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    paths::or_here(paths::folder_of(file))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `name` as a relative path, unless it could lead out of its folder. Either slash separates.
pub fn enclosed(name: &str) -> Result<PathBuf> {
    let path = PathBuf::from(name.replace('\\', "/"));
    let has_drive = path.iter().any(|part| part.as_encoded_bytes().get(1) == Some(&b':'));
    let stays = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(stays && !has_drive, "the path `{}` leaves its folder", text::escape(name.as_bytes()));
    Ok(path.components().filter(|part| *part != Component::CurDir).collect())
}

/// The place of a file that a package's settings name, if it is there.
pub fn named_if_present(root: &Path, name: &str) -> Result<Option<PathBuf>> {
    let path = root.join(enclosed(name)?);
    if !path.is_file() {
        return Ok(None);
    }
    ensure!(path.canonicalize()?.starts_with(root.canonicalize()?), "the link `{name}` leaves its folder");
    Ok(Some(path))
}

pub fn named(root: &Path, name: &str) -> Result<PathBuf> {
    named_if_present(root, name)?.with_context(|| format!("the file `{name}` is missing"))
}

/// As much of a file's text as shows what kind it is; none if it cannot be read.
pub fn opening(path: &Path, bytes: u64) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| text::decoded(file).take(bytes).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into_owned()
}

/// A missing or empty file gives the defaults.
pub fn yaml<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if !path.is_file() {
        return Ok(T::default());
    }
    let settings: Option<T> = serde_norway::from_str(&text::read_settings(path)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(settings.unwrap_or_default())
}
