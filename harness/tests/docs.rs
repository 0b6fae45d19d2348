//! The examples in the docs are run as they are written.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::common::{Sandbox, has};

fn read(page: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap()
}

/// The files of the task that `docs/setting.md` makes, and the commands that end in its zip.
pub fn setters_task() -> (Sandbox, String) {
    let page = read("docs/setting.md");
    let named_block = Regex::new(r"(?ms)^`([^`]+)`[^\n]*\n\n```\w+ file\n(.*?)^```$").unwrap();
    let files: Vec<(&str, &str)> =
        named_block.captures_iter(&page).map(|block| block.extract().1.into()).collect();
    (Sandbox::new(&files), blocks("docs/setting.md", "sh").remove(0))
}

fn blocks(page: &str, kind: &str) -> Vec<String> {
    let text = read(page);
    let fence = Regex::new(&format!("(?ms)^```{kind}\n(.*?)^```$")).unwrap();
    let found: Vec<String> = fence.captures_iter(&text).map(|block| block[1].to_owned()).collect();
    assert!(!found.is_empty(), "{page} has no {kind} block");
    found
}

fn example() -> Sandbox {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/example");
    let names = ["first.cpp", "sol.cpp", "fixed.cpp", "subsets.py"];
    Sandbox::new(&names.map(|name| (name, fs::read(folder.join(name)).unwrap()))).with_checks()
}

/// Blanks out the times, which differ from run to run.
fn steady(output: &str) -> String {
    Regex::new(r"[\d.]+ m?s\b").unwrap().replace_all(output, "#").into_owned()
}

#[test]
fn the_guide_shows_what_its_commands_print() {
    if !has("python3") {
        return;
    }
    let sandbox = example();
    for (kind, name) in [("cpp", "first.cpp"), ("python", "subsets.py")] {
        assert!(sandbox.read(name).contains(&blocks("docs/guide.md", kind)[0]));
    }
    replay(&sandbox, "docs/guide.md");
}

#[test]
fn the_readme_shows_what_its_first_example_prints() {
    if !has("python3") {
        return;
    }
    let example = |name| (name, read(&format!("docs/example/orchard/{name}")));
    replay(&Sandbox::new(&["statement.md", "sol.py", "brute.py"].map(example)), "README.md");
}

fn replay(sandbox: &Sandbox, page: &str) {
    let session = blocks(page, "console").concat();
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let ran = sandbox.shell(&format!("{command} 2>&1"));
        assert_eq!(steady(&ran.stdout).trim_end(), steady(&format!("{shown}\n")).trim_end(), "{command}");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn every_settings_example_loads() {
    for settings in ["docs/problems.md", "docs/languages.md", "docs/setting.md"]
        .iter()
        .flat_map(|page| blocks(page, "toml"))
    {
        let sandbox = example();
        sandbox.write("problem.toml", settings);
        sandbox.judge("bundle --solution sol.cpp").exits(0).says("int main");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_recipe_for_gnu_parallel_covers_every_input_and_fails_with_a_shard() {
    if !has("parallel") {
        return;
    }
    let problem = "solution = 'a'\nreference = 'cat'\ninput = 'n: 1..3; a[n]: 1..3'";
    let sandbox = Sandbox::new(&[
        ("problem.toml", problem),
        ("cat", "#!/bin/sh\nexec cat"),
        ("a", "#!/bin/sh\nexec cat"),
    ]);
    let recipe = format!("export PARALLEL_HOME=$PWD TMPDIR=/tmp; {}", blocks("docs/machines.md", "sh")[0]);
    assert_eq!(sandbox.shell(&recipe).exits(0).stdout.matches("13 cases").count(), 3);
    sandbox.write("a", "#!/bin/sh\nsed 's/3 1 2/0/'");
    sandbox.shell(&recipe).exits(1).says("3 1 2");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_setters_task_goes_from_nothing_to_a_zip() {
    let (sandbox, commands) = setters_task();
    sandbox.shell(&format!("set -e\n{commands}")).exits(0).says("score 100 of 100");
    assert_eq!(sandbox.report("test longestpath.zip --solution path.cpp")["score"], 20);
    sandbox.judge("bundle").exits(0).omits("int main");
}
