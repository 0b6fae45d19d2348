//! Typical bugs are found from their folders as they stand, and shrunk to the size of `smallest.txt`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::{Sandbox, has};

fn folders(parent: &Path) -> Vec<PathBuf> {
    let found: Vec<PathBuf> = fs::read_dir(parent)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(found.len() >= 8);
    found
}

fn own_bugs() -> Vec<PathBuf> {
    folders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/bugs/typical"))
}

/// A number is one value, and a string is as many as it has characters.
fn values(input: &str) -> usize {
    input.split_whitespace().map(|word| if word.parse::<i128>().is_ok() { 1 } else { word.len() }).sum()
}

fn are_found_and_shrunk(bugs: &[PathBuf], seeds: u64) {
    let sandbox = Sandbox::empty();
    for bug in bugs {
        let smallest = fs::read_to_string(bug.join("smallest.txt")).unwrap();
        for seed in 1..=seeds {
            let report = sandbox.report(&format!("stress {bug:?} --seed {seed} --cases 50000"));
            let found = sandbox.failing_input(&report);
            assert_eq!(report["verdict"], "WA");
            assert!(values(&found) <= values(&smallest), "{}, seed {seed}:\n{found}", bug.display());
        }
    }
}

#[test]
fn each_is_found_and_shrunk() {
    if has("python3") {
        are_found_and_shrunk(&own_bugs(), 2);
    }
}

#[test]
fn its_fix_raises_no_alarm() {
    if has("python3") {
        for bug in own_bugs() {
            Sandbox::empty().judge(&format!("stress {bug:?} --local --seed 1 --time 1")).exits(0);
        }
    }
}

#[test]
#[ignore = "reads the folder that JUDGE_SHARED names"]
fn the_shared_ones_are_found_on_ten_seeds() {
    are_found_and_shrunk(&folders(&Path::new(&env::var_os("JUDGE_SHARED").unwrap()).join("bugs")), 10);
}
