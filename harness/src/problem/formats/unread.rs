//! Settings that are not read, and so must be named. A failure that they might excuse becomes no verdict.

use std::path::{Path, PathBuf};

use super::{Package, files};
use crate::problem::doubt::{Doubt, Remedy};
use crate::support::text;

const SETTINGS: [(&str, &str); 5] = [
    ("problem.conf", "UOJ"),
    ("config.yml", "Luogu"),
    ("data.yml", "LOJ"),
    ("judge.json", "LOJ"),
    ("config.ini", "Vijos"),
];
const TOPICS: [(&str, Remedy, &str); 3] = [
    ("checker judge interact validat tolerance", Remedy::Checker, "a checker"),
    ("time", Remedy::TimeLimit, "a time limit"),
    ("memory memlimit", Remedy::MemoryLimit, "a memory limit"),
];
const CHECKERS: [&str; 6] = ["checker.", "check.", "chk.", "interactor.", "spj", "correttore."];

/// Those that other judges keep beside plain tests. `found` is relative to `folder`.
pub fn name_files(folder: &Path, found: &[PathBuf], package: &mut Package) {
    let lower = |file: &Path| files::name_of(file).to_lowercase();
    let is_checker = |file: &&PathBuf| {
        CHECKERS.iter().any(|start| lower(file).starts_with(start))
            && [".cpp", ".cc"].iter().any(|end| lower(file).ends_with(end))
    };
    let checker = found.iter().find(is_checker);
    package.unnamed_checker = checker.map(|file| folder.join(file));
    for file in found {
        let Some((_, owner)) = SETTINGS.iter().find(|(name, _)| *name == lower(file)) else { continue };
        let path = folder.join(file);
        package
            .warnings
            .push(format!("{} looks like {owner}'s settings, which are not read", path.display()));
        let text = files::opening(&path, 1 << 20) + if checker.is_some() { " checker" } else { "" };
        package.doubts.extend(doubts(&format!("{} is not read", path.display()), &text));
    }
}

/// `known` has the file's keys, between spaces.
pub fn name_keys<'a>(
    path: &Path,
    keys: impl Iterator<Item = &'a String>,
    known: &str,
    package: &mut Package,
) {
    for key in keys.filter(|key| !known.split_whitespace().any(|known| known == *key)) {
        let nearest = text::nearest_name(key, known.split_whitespace());
        let advice = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        let cause = format!("{}: `{key}` is not a key there", path.display());
        package.warnings.push(format!("{cause}, so it is ignored{advice}"));
        package.doubts.extend(doubts(&cause, key));
    }
}

fn doubts(cause: &str, text: &str) -> Vec<Doubt> {
    let text = text.to_lowercase();
    let mentioned = TOPICS.iter().filter(|(words, ..)| words.split(' ').any(|word| text.contains(word)));
    mentioned.map(|(_, flag, what)| flag.settles(format!("{cause}, and may set {what}"))).collect()
}
