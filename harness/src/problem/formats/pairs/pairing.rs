//! Ties each input to its answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::name::{DataFile, Role};
use crate::exec::os::files::is_machine_code;
use crate::problem::StoredTest;

/// The files of one test.
pub struct Pairing {
    /// Those that their names share.
    pub words: Vec<String>,
    /// The input, or else an answer that has lost it.
    pub file: PathBuf,
    pub has_input: bool,
    /// An error matters only to a solution that would be judged on it.
    pub test: Result<StoredTest>,
}

/// The tests among `found`, which are relative to `folder`, in natural order.
pub fn all(folder: &Path, found: &[PathBuf]) -> Vec<Pairing> {
    let data = found.iter().filter_map(|file| DataFile::of(file));
    // Compilers write `a.out`, which is no answer.
    let data =
        data.filter(|file| file.is_plain && !file.is_answer() || !is_machine_code(&folder.join(&file.path)));
    let mut pairings = Vec::new();
    for alike in grouped(data, |file| file.words.clone()) {
        let has_one_input = alike.iter().filter(|file| file.role == Role::Input).count() <= 1;
        let groups = if has_one_input { vec![alike] } else { grouped(alike, |file| file.shape.clone()) };
        pairings.extend(groups.iter().filter_map(|group| pairing(folder, group)));
    }
    let name = |pairing: &Pairing| pairing.test.as_ref().map_or(String::new(), |test| test.name.clone());
    pairings.sort_by(|left, right| natord::compare_ignore_case(&name(left), &name(right)));
    pairings
}

fn grouped<K: Ord>(
    files: impl IntoIterator<Item = DataFile>,
    key: impl Fn(&DataFile) -> K,
) -> Vec<Vec<DataFile>> {
    let mut groups: BTreeMap<K, Vec<DataFile>> = BTreeMap::new();
    for file in files {
        groups.entry(key(&file)).or_default().push(file);
    }
    groups.into_values().collect()
}

fn pairing(folder: &Path, group: &[DataFile]) -> Option<Pairing> {
    let (answers, inputs): (Vec<_>, Vec<_>) = group.iter().partition(|file| file.is_answer());
    let mut inputs = best(inputs, |input| (input.role, !input.is_plain));
    inputs.retain(|input| input.is_plain || !answers.is_empty());
    let shown = |file: &DataFile| folder.join(&file.path).display().to_string();
    let (file, test) = match inputs[..] {
        [] => {
            let orphan = *answers.iter().find(|answer| has_lost_its_input(answer))?;
            (
                orphan,
                Err(anyhow!("{} is an answer with no input; restore the input, or remove it", shown(orphan))),
            )
        }
        [input] => (input, test(folder, input, answers)),
        [first, second, ..] => {
            let cause = "name the same test, as letter case does not count; rename one";
            (first, Err(anyhow!("{} and {} {cause}", shown(first), shown(second))))
        }
    };
    Some(Pairing {
        words: file.words.clone(),
        file: folder.join(&file.path),
        has_input: !inputs.is_empty(),
        test,
    })
}

/// The test of this input, with the best of the answers that share its words.
pub fn test(folder: &Path, input: &DataFile, answers: Vec<&DataFile>) -> Result<StoredTest> {
    let answers = best(answers, |answer| (answer.role, answer.shape != input.shape));
    let mut answers = answers.iter().map(|answer| folder.join(&answer.path));
    let answer = answers.next();
    if let (Some(first), Some(second)) = (&answer, answers.next()) {
        bail!("{} and {} are two answers to one input; remove one", first.display(), second.display());
    }
    Ok(StoredTest { name: input.name.clone(), input: folder.join(&input.path), answer, ..Default::default() })
}

/// All that have the least rank.
fn best<R: Ord>(mut files: Vec<&DataFile>, rank: impl Fn(&DataFile) -> R) -> Vec<&DataFile> {
    let least = files.iter().map(|file| rank(file)).min();
    files.retain(|file| Some(rank(file)) == least);
    files
}

/// A stray `sol.out` is somebody's output, but `7.out` or `big.ans` is not.
fn has_lost_its_input(answer: &DataFile) -> bool {
    let is_ans = answer.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ans"));
    answer.is_plain && (is_ans || answer.name.contains(char::is_numeric))
}
