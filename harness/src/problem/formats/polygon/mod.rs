//! Packages from Codeforces's Polygon, which `problem.xml` describes.

mod testsets;
mod xml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::{Checker, Expectation, Helper, Package, Protocol, Submission, files, unsupported};
use crate::problem::Verdict::{Ac, Mle, Re, Tle, Wa};
use crate::problem::doubt::Remedy;
use crate::problem::submission::PartExpectation;
use crate::support::text;
use crate::toolchain::Site;
use testsets::Groups;
use xml::{attribute, place, select, source};

pub const SETTINGS: &str = "problem.xml";

pub fn read(root: &Path) -> Result<Package> {
    let path = root.join(SETTINGS);
    let xml = text::read_settings(&path)?;
    let document = Document::parse(&xml).with_context(|| format!("cannot read {}", path.display()))?;
    let problem = document.root_element();
    if let Some(feature) = unsupported_feature(problem) {
        return Err(unsupported(&path, feature));
    }
    package(root, problem).with_context(|| format!("cannot use {}", path.display()))
}

fn unsupported_feature(problem: Node) -> Option<String> {
    let is_grader =
        |file: &Node| select(*file, "assets/asset").iter().any(|a| a.attribute("name") == Some("solution"));
    if let Some(grader) = select(problem, "files/resources/file").into_iter().find(is_grader) {
        return Some(format!(
            "a grader built into each solution ({})",
            grader.attribute("path").unwrap_or("?")
        ));
    }
    let count = attribute(problem, "judging", "run-count").filter(|&count| count != "1");
    count.map(|count| format!("running a solution more than once (run-count=\"{count}\")"))
}

fn package(root: &Path, problem: Node) -> Result<Package> {
    let mut package = Package {
        layout: "Polygon package",
        site: Some(Site::Codeforces),
        title: title(problem),
        file_io: file_io(problem)?,
        include: Some(root.join("files")).into_iter().filter(|folder| folder.is_dir()).collect(),
        for_pypy: for_pypy(root, problem),
        ..Package::default()
    };
    add_helpers(root, problem, &mut package);
    let groups = testsets::add(root, problem, &mut package)?;
    for solution in select(problem, "assets/solutions/solution") {
        let name = attribute(solution, "source", "path")
            .with_context(|| format!("{} has no source", place(solution)))?;
        files::enclosed(name)?;
        match solution.attribute("tag").unwrap_or_default() {
            "do-not-run" => package.notes.push(format!("{name} is not run, as its tag asks")),
            "main" => {
                package.answerer = source(root, solution).ok();
                package.submissions.insert(0, submission(root, solution, name, &groups));
            }
            _ => package.submissions.push(submission(root, solution, name, &groups)),
        }
    }
    Ok(package)
}

fn add_helpers(root: &Path, problem: Node, package: &mut Package) {
    let helper = |node: Node| {
        let kind = node.attribute("type").unwrap_or("testlib");
        ensure!(kind == "testlib", "a checker of type `{kind}` is not supported");
        Ok(Helper::new(Protocol::Testlib, source(root, node)?))
    };
    let mut needed = |path, flag: Remedy| {
        let found = helper(select(problem, path).pop()?);
        let refusal = |error| flag.settles(format!("{}: {error}", root.join(SETTINGS).display()));
        found.map_err(|error| package.refusals.push(refusal(error))).ok()
    };
    let checker = needed("assets/checker", Remedy::Checker);
    package.interactor = needed("assets/interactor", Remedy::Interactor);
    package.checker = checker.map(Checker::Program);
    for node in select(problem, "assets/validators/validator") {
        match helper(node) {
            Ok(validator) => package.validators.push(validator),
            Err(why) => package.idle_validators.push(format!("a validator is not used: {why}")),
        }
    }
}

fn title(problem: Node) -> Option<String> {
    let names = select(problem, "names/name");
    let english = names.iter().find(|name| name.attribute("language") == Some("english"));
    english.or(names.first())?.attribute("value").map(String::from)
}

fn file_io(problem: Node) -> Result<Option<(String, String)>> {
    let name = |key, stream| -> Result<String> {
        let name = attribute(problem, "judging", key).filter(|&name| name != stream).unwrap_or_default();
        files::enclosed(name).map(|_| name.into())
    };
    let names = (name("input-file", "stdin")?, name("output-file", "stdout")?);
    Ok((names != Default::default()).then_some(names))
}

fn for_pypy(root: &Path, problem: Node) -> Vec<PathBuf> {
    let asks = |node: &Node| attribute(*node, "source", "type").is_some_and(|kind| kind.contains("pypy"));
    problem.descendants().filter(asks).flat_map(|node| source(root, node)).collect()
}

fn expectation(node: Node) -> Result<Expectation> {
    Ok(Expectation::of(match node.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => &[Ac],
        "wrong-answer" | "presentation-error" => &[Wa],
        "time-limit-exceeded" => &[Tle],
        "memory-limit-exceeded" => &[Mle],
        "runtime-error" => &[Re],
        "time-limit-exceeded-or-accepted" => &[Ac, Tle],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
        "rejected" | "failed" => &Expectation::FAILURES,
        tag => anyhow::bail!("the tag `{tag}` is not supported"),
    }))
}

fn submission(root: &Path, solution: Node, name: &str, groups: &Groups) -> Submission {
    let read = || {
        let mut whole = expectation(solution)?;
        let mut parts = Vec::new();
        for tag in select(solution, "extra-tags/extra-tag") {
            let group = tag.attribute("group").context("a tag for a whole testset is not supported")?;
            let tests = groups.get(group).cloned().unwrap_or_default();
            let expectation = expectation(tag)?;
            let more: Vec<_> =
                expectation.permitted.iter().filter(|verdict| !whole.permitted.contains(verdict)).collect();
            whole.permitted.extend(more);
            parts.push(PartExpectation { name: format!("group {group}"), tests, expectation });
        }
        anyhow::Ok(Submission { parts, ..Submission::new(name.into(), Ok(source(root, solution)?), whole) })
    };
    let unfit = expectation(solution).unwrap_or(Expectation::of(&Expectation::FAILURES));
    read().unwrap_or_else(|error| Submission::new(name.into(), Err(error.to_string()), unfit))
}
