//! `--watch` sees a save wherever the problem's files really are.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::common::{Sandbox, eventually};

const CAT: &str = "#!/bin/sh\nexec cat";

struct Watcher<'a> {
    sandbox: &'a Sandbox,
    process: Child,
}

impl Watcher<'_> {
    fn start<'a>(sandbox: &'a Sandbox, arguments: &str) -> Watcher<'a> {
        let log = File::create(sandbox.path("../log")).unwrap();
        let mut command = sandbox.command(&format!("test {arguments} --watch --json"));
        Watcher { sandbox, process: command.stdout(log).stderr(Stdio::null()).spawn().unwrap() }
    }

    /// Waits until this is the latest verdict.
    #[track_caller]
    fn shows(&self, verdict: &str, after: &str) {
        eventually(&format!("{verdict} after {after}"), || {
            let log = self.sandbox.read("../log");
            let latest = log.lines().last().and_then(|line| serde_json::from_str::<Value>(line).ok());
            latest.is_some_and(|report| report["verdict"] == verdict)
        });
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// Makes or replaces a link in one step, as `ln -sfn` does.
fn point(sandbox: &Sandbox, link: &str, target: &str) {
    symlink(target, sandbox.path("../new link")).unwrap();
    fs::rename(sandbox.path("../new link"), sandbox.path(link)).unwrap();
}

#[test]
fn linked_inputs_and_answers_are_followed() {
    let sandbox = Sandbox::new(&[
        ("a", CAT),
        ("tests/.keep", ""),
        ("links/.keep", ""),
        ("data/input", "1"),
        ("data/answer", "1"),
        ("other/input", "3"),
    ]);
    point(&sandbox, "tests/1.in", "../links/input");
    point(&sandbox, "links/input", "../data/input");
    point(&sandbox, "tests/1.ans", "../data/answer");
    let watcher = Watcher::start(&sandbox, "a");
    watcher.shows("AC", "the start");
    sandbox.write("data/input", "2");
    watcher.shows("WA", "a save of the input");
    sandbox.write("data/answer", "2");
    watcher.shows("AC", "a save of the answer");
    point(&sandbox, "links/input", "../other/input");
    watcher.shows("WA", "a change of the second link");
    sandbox.write("other/input", "2");
    watcher.shows("AC", "a save of the new target");
}

#[test]
fn linked_sources_and_folders_are_followed() {
    let sandbox = Sandbox::new(&[
        ("first/a", CAT),
        ("second/a", "#!/bin/sh\necho 0"),
        ("ones/1.in", "1"),
        ("ones/1.ans", "1"),
        ("twos/1.in", "2"),
        ("twos/1.ans", "0"),
    ]);
    point(&sandbox, "current", "first");
    point(&sandbox, "a", "current/a");
    point(&sandbox, "tests", "ones");
    let watcher = Watcher::start(&sandbox, "a");
    watcher.shows("AC", "the start");
    point(&sandbox, "current", "second");
    watcher.shows("WA", "a change of the source's folder");
    point(&sandbox, "tests", "twos");
    watcher.shows("AC", "a change of the tests' folder");
    sandbox.write("twos/1.ans", "2");
    watcher.shows("WA", "a save in the new folder");
    sandbox.write("second/a", CAT);
    watcher.shows("AC", "a save of the source");
}
