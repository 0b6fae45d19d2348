//! The other classes that a source can use: those around it, and those on `CLASSPATH`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::outline;
use crate::support::paths::folder_of;
use crate::support::text;
use crate::toolchain::environment::search_path;

/// The root of the source's package, where plain `javac` would be run, and then the caller's entries.
pub fn class_path(source: &Path) -> Vec<PathBuf> {
    let (folder, text) = (folder_of(source), text_of(source));
    let package = outline::package(&text);
    let root =
        folder.ancestors().nth(package.len()).filter(|_| folder.ends_with(PathBuf::from_iter(&package)));
    let mut path = vec![root.unwrap_or(folder).to_owned()];
    for entry in search_path("CLASSPATH") {
        match entry.ends_with("*") {
            true => path.extend(listing(folder_of(&entry)).into_iter().filter(|file| is(file, "jar"))),
            false => path.push(entry),
        }
    }
    path
}

/// Every file that `javac` may read. It looks a class or a package up only by a name that some source spells.
pub fn reachable(source: &Path) -> Vec<PathBuf> {
    let (folders, mut files): (Vec<_>, Vec<_>) =
        class_path(source).into_iter().partition(|entry| entry.is_dir());
    files.retain(|jar| jar.is_file());
    let mut unnamed: Vec<PathBuf> = folders.iter().flat_map(|folder| listing(folder)).collect();
    let mut names: HashSet<String> = outline::names(&text_of(source)).collect();
    let mut entered = HashSet::new();
    let stem = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    while let Some(position) = unnamed.iter().position(|path| names.contains(&stem(path))) {
        let path = unnamed.remove(position);
        if path.is_dir() && entered.insert(path.canonicalize().ok()) {
            unnamed.extend(listing(&path));
        } else if path.is_file() && (is(&path, "java") || is(&path, "class")) {
            names.extend(outline::names(&text_of(&path)));
            files.push(path);
        }
    }
    files
}

fn is(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&text::decode(&fs::read(file).unwrap_or_default())).into_owned()
}
