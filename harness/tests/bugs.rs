//! Faulty solutions are caught from their folders as they stand. Wrong ones are shrunk to about the size of
//! `smallest.txt`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::{Sandbox, has, sampled};

fn folders(parent: &Path) -> Vec<PathBuf> {
    let found: Vec<PathBuf> = fs::read_dir(parent)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(found.len() >= 8);
    found
}

fn own(kind: &str) -> Vec<PathBuf> {
    folders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/bugs").join(kind))
}

fn shared(kind: &str) -> Vec<PathBuf> {
    folders(&Path::new(&env::var_os("JUDGE_SHARED").unwrap()).join(kind))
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
        are_found_and_shrunk(&sampled(own("typical")), 2);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn its_fix_raises_no_alarm() {
    if has("python3") {
        for bug in sampled(own("typical")) {
            Sandbox::empty()
                .with_checks()
                .judge(&format!("stress {bug:?} --local --seed 1 --cases 100"))
                .exits(0);
        }
    }
}

#[test]
#[ignore = "reads the folder that JUDGE_SHARED names"]
fn the_shared_ones_are_found_on_ten_seeds() {
    are_found_and_shrunk(&shared("bugs"), 10);
}

/// These have a budget of time, so they measure the machine too, and are left to `just sweep`.
mod sweep {
    use super::*;

    #[test]
    #[ignore = "takes minutes, and reads the folder that JUDGE_SHARED names"]
    fn the_hard_ones_are_found_and_shrunk_to_twice_the_smallest() {
        let sandbox = Sandbox::empty().with_checks();
        for bug in [own("hard"), shared("hard-bugs")].concat() {
            let found = sandbox.failing_input(&sandbox.report(&format!("stress {bug:?} --seed 1 --time 40")));
            let smallest = fs::read_to_string(bug.join("smallest.txt")).unwrap();
            assert!(values(&found) <= 2 * values(&smallest), "{}:\n{found}", bug.display());
        }
    }

    #[test]
    #[ignore = "takes minutes, and reads the folder that JUDGE_SHARED names"]
    fn the_slow_ones_get_tle() {
        for slow in [own("slow"), shared("slow")].concat() {
            let report =
                Sandbox::empty().report(&format!("worst {slow:?} --seed 1 --time 2m --time-limit 400ms"));
            assert_eq!(report["verdict"], "TLE", "{report}");
        }
    }
}
