//! Plain folders, where only names tie an input to its answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Package, StoredTest, files, unread};
use crate::exec::os::files::is_machine_code;

const PLAIN: &str = "plain tests";
const TEST_FOLDERS: [(&str, &str); 3] =
    [("test", "oj's test folder"), ("tests", "tests folder"), ("samples", "samples folder")];

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Answer,
}

/// `found` is every file under `folder`.
pub fn read(folder: &Path, found: &[PathBuf]) -> Result<Package> {
    let mut package = package(PLAIN, folder, pair(folder, found)?);
    unread::name_files(folder, found, &mut package);
    Ok(package)
}

/// One input file under any name, with the answer beside it if there is one.
pub fn single(input: &Path) -> Result<Package> {
    let (folder, file) = (files::folder_of(input), PathBuf::from(files::name_of(input)));
    let name = match classify(&file) {
        Some((Side::Input, name)) => name,
        Some((Side::Answer, _)) => bail!("{} is named as an answer; give its input", input.display()),
        None => file.with_extension("").to_string_lossy().into_owned(),
    };
    let mut answers = files_in(folder)?;
    answers
        .retain(|file| classify(file).is_some_and(|(side, n)| side == Side::Answer && key(&n) == key(&name)));
    let test = StoredTest {
        name,
        input: input.into(),
        answer: sole_answer(folder, &answers)?,
        ..Default::default()
    };
    Ok(Package { layout: "one input file", tests: vec![test], ..Package::default() })
}

/// The tests in the usual folders beside a source, or else those directly beside it.
pub fn near(source: &Path) -> Result<Option<Package>> {
    let home = files::folder_of(source);
    let mut found = Vec::new();
    for (name, layout) in TEST_FOLDERS {
        let Some(folder) = crate::support::paths::named(home, name) else { continue };
        if super::is_package(&folder) {
            return super::open(&folder).map(Some);
        }
        let own = Package { layout, ..read(&folder, &files::walk(&folder)?)? };
        found.extend((!own.tests.is_empty()).then_some((name, own)));
    }
    if found.len() <= 1 {
        return found.pop().map_or_else(|| directly_beside(source), |(_, package)| Ok(Some(package)));
    }
    let mut all = package("test folders", &found[0].1.tests_folder.clone().unwrap_or_default(), Vec::new());
    for (folder, own) in found {
        let renamed = |test: StoredTest| StoredTest { name: format!("{folder}/{}", test.name), ..test };
        all.tests.extend(own.tests.into_iter().map(renamed));
        all.warnings.extend(own.warnings);
        all.doubts.extend(own.doubts);
    }
    Ok(Some(all))
}

fn directly_beside(source: &Path) -> Result<Option<Package>> {
    let home = files::folder_of(source);
    let (mut data, others): (Vec<_>, Vec<_>) =
        files_in(home)?.into_iter().partition(|f| classify(f).is_some());
    if !data.iter().filter_map(|file| classify(file)).any(|(side, _)| side == Side::Input) {
        return Ok(None);
    }
    // A contest's problems often share a folder: a.cpp with a1.in, b.cpp with b1.in.
    let mut notes = Vec::new();
    if data.iter().any(|file| is_named_after(file, source)) {
        for rival in others.iter().filter(|other| other.extension() == source.extension()) {
            let before = data.len();
            data.retain(|file| is_named_after(file, source) || !is_named_after(file, rival));
            notes.extend(
                (data.len() < before).then(|| format!("left out the tests named after {}", rival.display())),
            );
        }
    }
    let mut package = package("tests beside the source", home, pair(home, &data)?);
    unread::name_files(home, &others, &mut package);
    Ok(Some(Package { notes, ..package }))
}

fn is_named_after(file: &Path, source: &Path) -> bool {
    let stem = files::name_of(&source.with_extension("")).to_lowercase();
    let extends_stem =
        |next: char| next.is_alphabetic() || next.is_numeric() && stem.ends_with(char::is_numeric);
    files::name_of(file)
        .to_lowercase()
        .strip_prefix(&stem)
        .is_some_and(|rest| !rest.starts_with(extends_stem))
}

fn package(layout: &'static str, folder: &Path, tests: Vec<StoredTest>) -> Package {
    Package { layout, tests, tests_folder: Some(folder.into()), ..Package::default() }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let children = files::children(folder)?.into_iter().filter(|path| path.is_file());
    Ok(children.filter_map(|path| path.file_name().map(PathBuf::from)).collect())
}

/// The tests among `found`, which are relative to `folder`, in natural order.
pub fn pair(folder: &Path, found: &[PathBuf]) -> Result<Vec<StoredTest>> {
    let mut groups: BTreeMap<String, (Vec<_>, Vec<_>)> = BTreeMap::new();
    for file in found {
        let Some((side, name)) = classify(file) else { continue };
        let (inputs, answers) = groups.entry(key(&name)).or_default();
        match side {
            Side::Input => inputs.push((name, folder.join(file))),
            Side::Answer => answers.push(file.clone()),
        }
    }
    let mut tests = Vec::new();
    for (mut inputs, answers) in groups.into_values() {
        // Hydro takes `1.txt` as the input of `1.out`.
        if let ([], [answer]) = (&inputs[..], &answers[..])
            && let input = folder.join(answer.with_extension("txt"))
            && classify(&answer.with_extension("txt")).is_none()
            && has_a_digit(answer)
            && input.is_file()
        {
            inputs.push((answer.with_extension("").to_string_lossy().into_owned(), input));
        }
        if let [(_, first), (_, second), ..] = &inputs[..] {
            let (first, second) = (first.display(), second.display());
            bail!("{first} and {second} name the same test, as letter case does not count; rename one");
        }
        match inputs.pop() {
            Some((name, input)) => {
                tests.push(StoredTest {
                    name,
                    input,
                    answer: sole_answer(folder, &answers)?,
                    ..Default::default()
                });
            }
            None => refuse_orphans(folder, &answers)?,
        }
    }
    tests.sort_by(|a, b| natord::compare_ignore_case(&a.name, &b.name));
    Ok(tests)
}

/// Compilers write `a.out`, which is no answer. `a.sol` is one only if there is no other.
fn sole_answer(folder: &Path, answers: &[PathBuf]) -> Result<Option<PathBuf>> {
    let answers = answers.iter().map(|file| folder.join(file)).filter(|path| !is_machine_code(path));
    let (spare, usual): (Vec<_>, Vec<_>) = answers.partition(|path| is_sol(path));
    let mut answers = if usual.is_empty() { spare } else { usual }.into_iter();
    match (answers.next(), answers.next()) {
        (Some(first), Some(second)) => {
            bail!("{} and {} are two answers to one input; remove one", first.display(), second.display())
        }
        (answer, _) => Ok(answer),
    }
}

/// A stray `sol.out` is somebody's output, but `7.out` or `big.ans` has lost its input.
fn refuse_orphans(folder: &Path, answers: &[PathBuf]) -> Result<()> {
    for file in answers.iter().filter(|file| !is_sol(file)) {
        let is_ans = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("ans"));
        if (has_a_digit(file) || is_ans) && !is_machine_code(&folder.join(file)) {
            bail!(
                "{} is an answer with no input; restore the input, or remove it",
                folder.join(file).display()
            );
        }
    }
    Ok(())
}

fn has_a_digit(file: &Path) -> bool {
    file.to_string_lossy().contains(char::is_numeric)
}

fn is_sol(file: &Path) -> bool {
    file.extension().is_some_and(|end| end.eq_ignore_ascii_case("sol"))
}

fn side(word: &str) -> Option<Side> {
    match word.to_ascii_lowercase().as_str() {
        "in" | "input" => Some(Side::Input),
        "ans" | "answer" | "out" | "output" => Some(Side::Answer),
        _ => None,
    }
}

/// A file's side, and its path without the extension.
fn classify(file: &Path) -> Option<(Side, String)> {
    let path = file.to_string_lossy();
    let (stem, extension) =
        path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).unwrap_or((&path, ""));
    if let Some(side) = side(extension).or(is_sol(file).then_some(Side::Answer)) {
        return Some((side, stem.into()));
    }
    // `sum.in2`, with `sum.out2` or `sum.ou2`.
    let (word, number) = extension.split_at(extension.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let by_word = side(word).or(word.eq_ignore_ascii_case("ou").then_some(Side::Answer));
    if let Some(side) = by_word.filter(|_| !number.is_empty()) {
        return Some((side, format!("{stem}.{number}")));
    }
    let is_text = extension.eq_ignore_ascii_case("txt");
    // `1.in.txt`, and `sum.in.1`.
    if let Some((stem, side)) = stem.rsplit_once('.').and_then(|(stem, word)| Some((stem, side(word)?))) {
        let is_numbered = extension.starts_with(char::is_numeric);
        return (is_text || is_numbered)
            .then(|| (side, if is_text { stem.into() } else { format!("{stem}.{extension}") }));
    }
    // `input1.txt`, `a_input1.txt` and `in/a.txt`. A bare `output.txt` is most likely the solution's own.
    let mut parts = stem.rsplit('/');
    let by_name = side_in_name(parts.next()?)
        .map(|(side, _)| side)
        .filter(|_| is_text && stem.contains(char::is_numeric));
    let by_folder = parts.next().and_then(side).filter(|_| is_text || extension.is_empty());
    Some((by_name.or(by_folder)?, stem.into()))
}

/// The side that a name starts with, or that follows its last `_` and comes before a number; and the name without it.
fn side_in_name(name: &str) -> Option<(Side, String)> {
    let from = |start: usize| {
        let end =
            name[start..].find(|c: char| !c.is_alphabetic()).map_or(name.len(), |length| start + length);
        let is_marked = start == 0 || name[end..].parse::<u32>().is_ok();
        Some((
            side(&name[start..end]).filter(|_| is_marked)?,
            format!("{}\0{}", &name[..start], &name[end..]),
        ))
    };
    name.rfind('_').and_then(|at| from(at + 1)).or_else(|| from(0))
}

/// What the names of an input and its answer have in common: `out/Output1` has the key of `in/input1`.
fn key(name: &str) -> String {
    let parts = name.split('/').map(|part| side_in_name(part).map_or(part.into(), |(_, rest)| rest));
    parts.collect::<Vec<_>>().join("/").to_lowercase()
}
