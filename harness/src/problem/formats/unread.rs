//! Settings that other judges keep beside plain tests. They are not read, and so must be named.

use std::path::{Path, PathBuf};

use super::{Package, files};
use crate::problem::doubt::Remedy;

const SETTINGS: [(&str, &str); 6] = [
    ("problem.conf", "UOJ"),
    ("task.yaml", "CMS"),
    ("config.yml", "Luogu"),
    ("data.yml", "LOJ"),
    ("judge.json", "LOJ"),
    ("config.ini", "Vijos"),
];
const CHECKERS: [&str; 6] = ["checker.", "check.", "chk.", "interactor.", "spj", "correttore."];

/// `found` is relative to `folder`. A failure that such a file might excuse becomes no verdict.
pub fn name(folder: &Path, found: &[PathBuf], package: &mut Package) {
    let lower = |file: &Path| files::name_of(file).to_lowercase();
    let is_checker = |file: &&PathBuf| {
        CHECKERS.iter().any(|start| lower(file).starts_with(start))
            && [".cpp", ".cc"].iter().any(|end| lower(file).ends_with(end))
    };
    let checker = found.iter().find(is_checker);
    let unused = |file| format!("{} is not used: name it with --checker", folder.join(file).display());
    package.notes.extend(checker.map(unused));
    for file in found {
        let Some((_, owner)) = SETTINGS.iter().find(|(name, _)| *name == lower(file)) else { continue };
        let path = folder.join(file);
        let (shown, text) = (path.display(), files::opening(&path, 1 << 20).to_lowercase());
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let topics = [
            (checker.is_some() || has(&["checker", "judge", "interact"]), Remedy::Checker, "a checker"),
            (has(&["time"]), Remedy::TimeLimit, "a time limit"),
            (has(&["memory", "memlimit"]), Remedy::MemoryLimit, "a memory limit"),
        ];
        package.warnings.push(format!("{shown} looks like {owner}'s settings, which are not read"));
        for (_, flag, what) in topics.into_iter().filter(|(is_there, ..)| *is_there) {
            package.doubts.push(flag.settles(format!("{shown} is not read, and may set {what}")));
        }
    }
}
