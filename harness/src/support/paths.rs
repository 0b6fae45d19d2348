//! Finds files under the names that people really give them.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

/// How the name of every scratch folder and cache entry begins.
pub const OURS: &str = "judge-";

/// Empty for a bare file name, so that joining to it adds no `./`.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A folder as the operating system wants it named.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// With every link followed. On Windows it is spelled as other paths are, so it can be shown and passed on.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// A relative path as a name that is the same on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The folder, and each one above it.
pub fn upwards(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::successors(real(or_here(folder)).ok(), |folder| folder.parent().map(Path::to_owned))
}

/// The entry called `name`, or else the only one called that in another letter case.
pub fn named(folder: &Path, name: &str) -> Option<PathBuf> {
    if folder.join(name).exists() {
        return Some(folder.join(name));
    }
    let names = fs::read_dir(or_here(folder)).ok()?.flatten().map(|entry| entry.file_name());
    let mut alike = names.filter(|other| other.eq_ignore_ascii_case(name));
    alike.next().filter(|_| alike.next().is_none()).map(|found| folder.join(found))
}

/// Follows a path from a settings file, which may be written as on Windows or start with `~`.
pub fn resolve(folder: &Path, path: &Path) -> PathBuf {
    if let (Ok(rest), Some(home)) = (path.strip_prefix("~"), std::env::home_dir()) {
        return home.join(rest);
    }
    let literal = folder.join(path);
    if literal.exists() {
        return literal;
    }
    let lenient = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
    let step = |at: PathBuf, part: Component| named(&at, part.as_os_str().to_str()?);
    lenient.components().try_fold(folder.to_owned(), step).unwrap_or(literal)
}

/// The shortest way to name a path from the working directory without `..`.
pub fn tidy(path: &Path) -> PathBuf {
    let (Ok(folder), Some(name)) = (real(or_here(folder_of(path))), path.file_name()) else {
        return path.to_owned();
    };
    let here = std::env::current_dir().unwrap_or_default();
    folder.strip_prefix(here).unwrap_or(&folder).join(name)
}

/// The way that the system takes to a path, which need not exist.
pub struct Route {
    /// Each symbolic link on the way, named by its real folder.
    pub links: Vec<PathBuf>,
    /// The real path.
    pub end: PathBuf,
}

impl Route {
    /// Where Linux, too, takes the links for a loop.
    const MOST_LINKS: usize = 40;

    pub fn to(path: &Path) -> Route {
        let mut route = Route { links: Vec::new(), end: std::env::current_dir().unwrap_or_default() };
        route.follow(path);
        route
    }

    fn follow(&mut self, path: &Path) {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = self.end.pop(),
                _ => self.end.push(part),
            }
            if self.links.len() < Route::MOST_LINKS
                && let Ok(target) = self.end.read_link()
            {
                self.links.push(self.end.clone());
                self.end.pop();
                self.follow(&target);
            }
        }
    }
}
