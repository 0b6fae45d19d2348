//! The tests around a source: which of the places near it is used, and which of the tests there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::contest::{Contest, Owner};
use super::label::Label;
use super::name::role_of;
use super::pairing::{self, Pairing};
use super::{files_in, unused, words};
use crate::exec::os;
use crate::problem::StoredTest;
use crate::problem::formats::{self, Package, files, unread};
use crate::support::paths;

const USUAL_FOLDERS: [(&str, &str); 3] =
    [("test", "oj's test folder"), ("tests", "tests folder"), ("samples", "samples folder")];

/// The first of these that has tests for the source is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    UsualFolder,
    /// With folders such as `in` and `out`.
    Beside,
    /// Such as `testcases`, or `a` for `a.cpp`.
    OtherFolder,
}

/// Each place's files, from the source's folder.
type Listing = BTreeMap<Place, Vec<PathBuf>>;

struct Found {
    place: Place,
    pairing: Pairing,
    owner: Owner,
}

impl Found {
    fn is_usable(&self) -> bool {
        matches!(self.owner, Owner::Source | Owner::Anyone)
    }
}

pub fn near(source: &Path) -> Result<Option<Package>> {
    let home = files::folder_of(source);
    let mut usual = USUAL_FOLDERS.iter().filter_map(|(name, _)| paths::named(home, name));
    if let Some(package) = usual.find(|folder| formats::is_package(folder)) {
        return formats::open(&package).map(Some);
    }
    let mut neighbours = files_in(home)?;
    neighbours.retain(|file| Some(file.as_os_str()) != source.file_name());
    let contest = Contest::around(source, &neighbours)?;
    let listing = list(home, neighbours, &contest)?;
    let found = find(home, &listing, &contest);

    let place = found.iter().find(|test| test.is_usable()).map(|test| test.place);
    let needs_label = match place {
        Some(place) => found.iter().all(|test| test.place != place || test.owner != Owner::Anyone),
        None => contest.may_have_other_problems(),
    };
    let unreadable =
        ambiguity(source, found.iter().filter(|test| place.is_none_or(|place| test.place == place)));
    let (used, rest): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|test| Some(test.place) == place && test.is_usable());
    let tests = used.into_iter().map(|test| test.pairing.test).collect::<Result<_>>()?;

    let mut package = package(home, place, tests);
    if let Some(place) = place {
        unread::name_files(home, &listing[&place], &mut package);
    }
    package.label =
        needs_label.then(|| source.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    match unreadable {
        Some(_) => package.unreadable = unreadable,
        None => name_the_rest(home, &listing, rest, &mut package),
    }
    let has_news = package.unreadable.is_some() || !package.notes.is_empty() || !package.warnings.is_empty();
    Ok((place.is_some() || needs_label || has_news).then_some(package))
}

fn list(home: &Path, neighbours: Vec<PathBuf>, contest: &Contest) -> Result<Listing> {
    let mut listing = Listing::from([(Place::Beside, neighbours)]);
    for folder in files::children(home)?.into_iter().filter(|child| child.is_dir()) {
        let Some(place) = place_of(&folder, contest) else { continue };
        let inside = match files::walk(&folder) {
            Err(_) if place != Place::UsualFolder => continue,
            inside => inside?,
        };
        let name = Path::new(folder.file_name().unwrap_or_default());
        listing.entry(place).or_default().extend(inside.iter().map(|file| name.join(file)));
    }
    Ok(listing)
}

/// `None` unless the folder's name says that it may hold tests.
fn place_of(folder: &Path, contest: &Contest) -> Option<Place> {
    let name = files::name_of(folder);
    let words = words::of(&name);
    if USUAL_FOLDERS.iter().any(|(usual, _)| name.eq_ignore_ascii_case(usual)) {
        return Some(Place::UsualFolder);
    }
    if !words.is_empty() && words.iter().all(|word| role_of(word).is_some()) {
        return Some(Place::Beside);
    }
    let is_for_tests = words.iter().any(|word| words::is_about_tests(word) || word == "data");
    let label = Label::of(&words);
    let is_meant = contest.is_named_after_a_solution(&label) || is_for_tests && label.has_no_title();
    // Read as plain pairs, another problem's tests would lose their checker and limits.
    (is_meant && !formats::is_package(folder) && paths::named(folder, "problem.toml").is_none())
        .then_some(Place::OtherFolder)
}

/// In the order of their places.
fn find(home: &Path, listing: &Listing, contest: &Contest) -> Vec<Found> {
    let of_place = |(&place, files): (&Place, &Vec<PathBuf>)| {
        let mut pairings = pairing::all(home, files);
        if place != Place::UsualFolder && !pairings.iter().any(|pairing| pairing.has_input) {
            pairings.clear();
        }
        pairings.into_iter().map(move |pairing| (place, pairing))
    };
    let pairings: Vec<(Place, Pairing)> = listing.iter().flat_map(of_place).collect();
    let labels: Vec<Label> = pairings.iter().map(|(_, pairing)| Label::of(&pairing.words)).collect();
    let owned = pairings.into_iter().zip(contest.owners(&labels));
    owned.map(|((place, pairing), owner)| Found { place, pairing, owner }).collect()
}

fn ambiguity<'a>(source: &Path, found: impl Iterator<Item = &'a Found>) -> Option<String> {
    let mut inputs = Vec::new();
    let mut candidates = BTreeSet::new();
    for test in found {
        if let Owner::OneOf(names) = &test.owner {
            inputs.push(test.pairing.file.clone());
            candidates.extend(names.iter().map(String::as_str));
        }
    }
    let first = paths::tidy(inputs.first()?);
    let folder = paths::or_here(paths::folder_of(&first)).to_string_lossy();
    Some(format!(
        "cannot tell which tests are for {}: {} could be for {}\n\
         begin each test's name with its solution's, as in {}_1.in, or take them all with --tests {}",
        files::name_of(source),
        unused::listed(&inputs),
        Vec::from_iter(candidates).join(" or "),
        source.file_stem().unwrap_or_default().display(),
        os::users_shell().word(&folder),
    ))
}

/// Tests that are all in one folder are named from there.
fn package(home: &Path, place: Option<Place>, mut tests: Vec<StoredTest>) -> Package {
    let top_folder = |test: &StoredTest| test.name.split_once('/').map(|(top, _)| top.to_owned());
    let tops: BTreeSet<String> = tests.iter().filter_map(top_folder).collect();
    let usual = |top: &str| USUAL_FOLDERS.iter().position(|(name, _)| top.eq_ignore_ascii_case(name));
    tests.sort_by_key(|test| top_folder(test).and_then(|top| usual(&top)));
    let (layout, folder) = match (place, tests.first().and_then(top_folder)) {
        (None, _) => ("no stored tests", home.join("tests")),
        (Some(Place::Beside), _) | (_, None) => ("tests beside the source", home.to_owned()),
        (_, Some(top)) if tops.len() > 1 => ("test folders", home.join(top)),
        (_, Some(top)) => {
            tests.iter_mut().for_each(|test| drop(test.name.drain(..=top.len())));
            (usual(&top).map_or("test folder", |row| USUAL_FOLDERS[row].1), home.join(top))
        }
    };
    Package { layout, tests, tests_folder: Some(folder), ..Package::default() }
}

fn name_the_rest(home: &Path, listing: &Listing, rest: Vec<Found>, package: &mut Package) {
    let (foreign, spare): (Vec<_>, Vec<_>) = rest.into_iter().partition(|test| test.owner == Owner::Another);
    let foreign_inputs: Vec<PathBuf> = foreign.iter().map(|test| test.pairing.file.clone()).collect();
    if !foreign.is_empty() {
        package.notes.push(format!("left out as another problem's: {}", unused::listed(&foreign_inputs)));
    }

    let mut suspects: BTreeSet<PathBuf> = spare.into_iter().map(|test| test.pairing.file).collect();
    for (&place, files) in listing {
        let alike = files.iter().filter(|file| unused::looks_like_a_test(file, place == Place::UsualFolder));
        suspects.extend(alike.map(|file| home.join(file)));
    }
    suspects.retain(|file| !foreign_inputs.contains(file));
    let known: Vec<StoredTest> =
        foreign.into_iter().flat_map(|test| test.pairing.test).chain(package.tests.clone()).collect();
    let mut unused = unused::among(suspects, &known);
    // Outputs lie beside most sources, and tell of no test.
    if package.tests.is_empty() && unused.iter().all(|file| unused::is_an_output(file)) {
        return;
    }
    let is_scratch = |file: &mut PathBuf| {
        paths::folder_of(file) == home && unused::is_an_output(file)
            || unused::is_bare(file.strip_prefix(home).unwrap_or(file))
    };
    let scratch: Vec<PathBuf> = unused.extract_if(.., is_scratch).collect();
    if !scratch.is_empty() {
        package.notes.push(format!("not used as tests: {}", unused::listed(&scratch)));
    }
    package.warnings.extend(unused::warning(&unused));
}
