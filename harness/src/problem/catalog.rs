//! Works out what a TARGET names: a source file, a problem folder, or an id.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use crate::problem::formats;
use crate::support::{paths, text};
use crate::toolchain::cache::{Cache, Entry, Key};

/// Each file of the book: its path and its bytes.
const BOOK: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/book.rs"));

pub const PROBLEM_FILE: &str = "problem.toml";

pub struct Target {
    /// What to type to name it again.
    pub word: OsString,
    pub id: String,
    pub place: Place,
}

pub enum Place {
    Source(PathBuf),
    /// Has a `problem.toml`, or is a package or a set of tests. May be a zip.
    Folder(PathBuf),
    BuiltIn(&'static Entry),
}

impl Target {
    pub fn find(word: &Path) -> Result<Target> {
        let local = || {
            word.to_str().and_then(|id| paths::named(&problems_folder()?, id)).filter(|path| is_problem(path))
        };
        let built_in = built_in_ids().find(|id| word.as_os_str().eq_ignore_ascii_case(id));
        let place = if word.is_file()
            && word.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROBLEM_FILE))
        {
            Place::Folder(paths::folder_of(word).to_owned())
        } else if word.is_file() && !formats::is_zip(word) {
            Place::Source(word.to_owned())
        } else if is_problem(word) {
            Place::Folder(word.to_owned())
        } else if let Some(folder) = local() {
            Place::Folder(paths::tidy(&folder))
        } else if let Some(id) = built_in {
            return Target::built_in(id);
        } else if word.exists() {
            Place::Folder(word.to_owned())
        } else if let Some(folder) = abbreviated(word)? {
            Place::Folder(folder)
        } else {
            bail!(unknown(word));
        };
        Ok(Target { word: word.into(), id: id_of(&place), place })
    }

    fn built_in(id: &str) -> Result<Target> {
        Ok(Target { word: id.into(), id: id.to_owned(), place: Place::BuiltIn(book()?) })
    }

    /// The working directory, whether or not it has a `problem.toml`.
    pub fn here() -> Target {
        let place = Place::Folder(PathBuf::new());
        Target { word: ".".into(), id: id_of(&place), place }
    }

    pub fn folder(&self) -> PathBuf {
        match &self.place {
            Place::Source(file) => paths::folder_of(file).to_owned(),
            Place::Folder(folder) => folder.clone(),
            Place::BuiltIn(book) => book.path.join("problems").join(&self.id),
        }
    }
}

/// The one folder whose name is `word` and a hyphen and more: here, or else among the user's problems.
pub fn abbreviated(word: &Path) -> Result<Option<PathBuf>> {
    let start = format!("{}-", word.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
    let is_meant = |folder: &PathBuf| {
        folder.is_dir()
            && folder
                .file_name()
                .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with(&start))
    };
    let parent = paths::folder_of(word);
    for place in
        [Some(parent.to_owned()), problems_folder().filter(|_| parent == Path::new(""))].into_iter().flatten()
    {
        let children = fs::read_dir(paths::or_here(&place)).into_iter().flatten().flatten();
        let mut found: Vec<PathBuf> =
            children.map(|child| paths::tidy(&child.path())).filter(is_meant).collect();
        found.sort();
        if found.len() > 1 {
            let names: Vec<String> = found.iter().map(|folder| folder.display().to_string()).collect();
            bail!("`{}` could be {}; name one", word.display(), names.join(" or "));
        }
        if let Some(folder) = found.pop() {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}

fn id_of(place: &Place) -> String {
    let name = match place {
        Place::Source(file) => file.file_stem().map(OsString::from),
        Place::Folder(folder) => {
            paths::upwards(folder).next().and_then(|path| path.file_name().map(OsString::from))
        }
        Place::BuiltIn(_) => None,
    };
    name.map_or("problem".into(), |name| name.to_string_lossy().into_owned())
}

pub fn is_problem(folder: &Path) -> bool {
    paths::named(folder, PROBLEM_FILE).is_some() || formats::is_package(paths::or_here(folder))
}

/// The user's own problems: in the nearest `problems` folder, or else directly below this one.
fn own_problems() -> Vec<PathBuf> {
    let parent = problems_folder().unwrap_or_else(|| ".".into());
    let children = WalkDir::new(parent).min_depth(1).max_depth(1).into_iter().flatten();
    let mut found: Vec<PathBuf> = children
        .map(|child| paths::tidy(child.path()))
        .filter(|path| path.is_dir() && is_problem(path))
        .collect();
    found.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    found
}

/// The user's own problems, and the book's too if there are none or if `with_book`.
pub fn everything(with_book: bool) -> Result<Vec<Target>> {
    let mut targets = own_problems().iter().map(|folder| Target::find(folder)).collect::<Result<Vec<_>>>()?;
    if with_book || targets.is_empty() {
        let others: Vec<&str> = built_in_ids().filter(|id| targets.iter().all(|own| own.id != *id)).collect();
        for id in others {
            targets.push(Target::built_in(id)?);
        }
    }
    Ok(targets)
}

fn problems_folder() -> Option<PathBuf> {
    paths::upwards(Path::new("")).map(|folder| folder.join("problems")).find(|folder| folder.is_dir())
}

fn built_in_ids<'a>() -> impl Iterator<Item = &'a str> {
    BOOK.iter().filter_map(|(path, _)| path.strip_prefix("problems/")?.strip_suffix("/problem.toml"))
}

fn book() -> Result<&'static Entry> {
    static UNPACKED: OnceLock<Entry> = OnceLock::new();
    UNPACKED.get().map_or_else(|| unpack_book().map(|entry| UNPACKED.get_or_init(|| entry)), Ok)
}

/// Compilers need real files, so the book is written out once, as an entry of the cache.
fn unpack_book() -> Result<Entry> {
    let key = BOOK.iter().fold(Key::default(), |key, (path, bytes)| key.with(path).with(bytes));
    Cache::open()?.find_or_make(&key, |folder| {
        BOOK.iter().try_for_each(|(path, bytes)| {
            let path = folder.join(path);
            let written = fs::create_dir_all(paths::folder_of(&path)).and_then(|()| fs::write(path, bytes));
            written.with_context(|| format!("cannot unpack the book into {}", folder.display()))
        })
    })
}

fn unknown(word: &Path) -> String {
    let own: Vec<String> = own_problems().into_iter().map(|folder| id_of(&Place::Folder(folder))).collect();
    let word = word.to_string_lossy();
    let advice = match text::nearest_name(&word, own.iter().map(String::as_str).chain(built_in_ids())) {
        Some(nearest) => format!("did you mean `{nearest}`? "),
        None => String::new(),
    };
    format!("`{word}` is not a file, a folder or a problem's id\n{advice}`judge list` shows the problems")
}
