//! Works out what a TARGET names: a source file, a problem folder, or an id.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};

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

    /// The same, but a contest's folder names each of its problems.
    pub fn find_all(word: &Path) -> Result<Vec<Target>> {
        let target = Target::find(word)?;
        let problems = match &target.place {
            Place::Folder(folder) if !is_problem(folder) => problems_in(folder),
            _ => Vec::new(),
        };
        if problems.is_empty() {
            Ok(vec![target])
        } else {
            problems.iter().map(|folder| Target::find(folder)).collect()
        }
    }

    /// Its id, after its contest's folder if it is in one.
    pub fn short_name(&self) -> String {
        let Place::Folder(folder) = &self.place else { return self.id.clone() };
        let whole = paths::upwards(folder).next().unwrap_or_default();
        let below = homes()
            .into_iter()
            .filter_map(|home| Some(whole.strip_prefix(paths::real(&home).ok()?).ok()?.to_owned()));
        let shortest =
            below.filter(|path| path.components().count() > 0).min_by_key(|path| path.components().count());
        shortest.map_or(self.id.clone(), |path| path.display().to_string())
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

/// The one folder whose name is `word` and a hyphen and more: here, or else among the user's problems, or else
/// in one of the user's contests, where it may also be `word` itself.
pub fn abbreviated(word: &Path) -> Result<Option<PathBuf>> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let start = format!("{}-", name_of(word));
    let parent = paths::folder_of(word);
    let mut places = vec![folders_in(parent)];
    places.extend(problems_folder().map(|problems| folders_in(&problems.join(parent))));
    if parent == Path::new("") {
        places.push(homes().iter().flat_map(|home| problems_in_contests(home)).collect());
    }
    for mut found in places {
        found.sort();
        found.dedup();
        let has_exact = found.iter().any(|folder| name_of(folder) == name_of(word));
        found.retain(|folder| {
            if has_exact { name_of(folder) == name_of(word) } else { name_of(folder).starts_with(&start) }
        });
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

/// Where the user's problems may be: the nearest `problems` folder, and the working directory.
fn homes() -> Vec<PathBuf> {
    problems_folder().into_iter().chain([".".into()]).collect()
}

/// Those that are not hidden, in natural order.
fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let children = fs::read_dir(paths::or_here(parent)).into_iter().flatten().flatten();
    let shown = children.filter(|child| !child.file_name().as_encoded_bytes().starts_with(b"."));
    let mut folders: Vec<PathBuf> =
        shown.map(|child| child.path()).filter(|path| path.is_dir()).map(|path| paths::tidy(&path)).collect();
    folders.sort_by(|left, right| natord::compare(&left.to_string_lossy(), &right.to_string_lossy()));
    folders
}

fn problems_in(parent: &Path) -> Vec<PathBuf> {
    folders_in(parent).into_iter().filter(|folder| is_problem(folder)).collect()
}

fn problems_in_contests(home: &Path) -> Vec<PathBuf> {
    folders_in(home)
        .iter()
        .filter(|folder| !is_problem(folder))
        .flat_map(|contest| problems_in(contest))
        .collect()
}

/// The user's own problems: those of the first home that has any, with those in its contests' folders.
fn own_problems() -> Vec<PathBuf> {
    let mut of_each_home =
        homes().into_iter().map(|home| [problems_in(&home), problems_in_contests(&home)].concat());
    let here = || Vec::from_iter(is_problem(Path::new("")).then(|| ".".into()));
    of_each_home.find(|found| !found.is_empty()).unwrap_or_else(here)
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
    format!(
        "`{word}` is not a file, a folder or a problem's id\n{advice}`judge list` shows your problems, and --book the book's"
    )
}
