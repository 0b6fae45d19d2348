//! Plain folders, where only names tie an input to its answer, and a test to its problem.

mod contest;
mod label;
mod name;
mod near;
mod pairing;
#[cfg(test)]
mod tests;
mod unused;
mod words;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Package, StoredTest, files, unread};
use crate::exec::os::files::is_machine_code;
use name::DataFile;
pub use near::near;

/// `found` is every file under `folder`.
pub fn read(folder: &Path, found: &[PathBuf]) -> Result<Package> {
    let tests = pair(folder, found)?;
    let suspects = found.iter().filter(|file| unused::looks_like_a_test(file, true));
    let unused = unused::among(suspects.map(|file| folder.join(file)), &tests);
    let mut package = Package {
        layout: "plain tests",
        tests,
        tests_folder: Some(folder.into()),
        warnings: unused::warning(&unused).into_iter().collect(),
        ..Package::default()
    };
    unread::name_files(folder, found, &mut package);
    Ok(package)
}

/// The tests among `found`, which are relative to `folder`, in natural order.
pub fn pair(folder: &Path, found: &[PathBuf]) -> Result<Vec<StoredTest>> {
    pairing::all(folder, found).into_iter().map(|pairing| pairing.test).collect()
}

/// One input file under any name, with the answer beside it if there is one.
pub fn single(input: &Path) -> Result<Package> {
    let folder = files::folder_of(input);
    let file = DataFile::of_any_input(Path::new(&files::name_of(input)));
    ensure!(
        !(file.is_answer() && file.is_plain),
        "{} is named as an answer; give its input",
        input.display()
    );
    let neighbours: Vec<DataFile> =
        files_in(folder)?.iter().filter_map(|other| DataFile::of(other)).collect();
    let answers_it = |other: &&DataFile| {
        let is_alike = other.words == file.words && other.path != file.path;
        is_alike && other.is_answer() && !is_machine_code(&folder.join(&other.path))
    };
    let test = pairing::test(folder, &file, neighbours.iter().filter(answers_it).collect())?;
    let tests = vec![StoredTest { input: input.into(), ..test }];
    Ok(Package { layout: "one input file", tests, ..Package::default() })
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let children = files::children(folder)?.into_iter().filter(|path| path.is_file());
    Ok(children.filter_map(|path| path.file_name().map(PathBuf::from)).collect())
}
