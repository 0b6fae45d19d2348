//! Packages from Codeforces's Polygon, which `problem.xml` describes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use roxmltree::{Document, Node};

use super::{Checker, Expectation, Helper, Package, Protocol, StoredTest, Submission, files, unsupported};
use crate::problem::Verdict::{Ac, Mle, Re, Tle, Wa};
use crate::support::{text, units};

pub const SETTINGS: &str = "problem.xml";

pub fn read(root: &Path) -> Result<Package> {
    let path = root.join(SETTINGS);
    let xml = text::read(&path)?;
    let document = Document::parse(&xml).with_context(|| format!("cannot read {}", path.display()))?;
    let problem = document.root_element();
    if let Some(feature) = unsupported_feature(problem) {
        return Err(unsupported(&path, feature));
    }
    package(root, problem).with_context(|| format!("cannot use {}", path.display()))
}

/// The elements at a path such as `assets/checker` below `node`.
fn select<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn attribute<'a>(node: Node<'a, 'a>, path: &str, name: &str) -> Option<&'a str> {
    select(node, path).first()?.attribute(name)
}

fn field<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    let text = select(node, name).first().and_then(Node::text);
    text.map(str::trim).with_context(|| format!("{} has no <{name}>", place(node)))
}

fn place(node: Node) -> String {
    format!("<{}> on line {}", node.tag_name().name(), node.document().text_pos_at(node.range().start).row)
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
    if let Some(count) = attribute(problem, "judging", "run-count").filter(|&count| count != "1") {
        return Some(format!("running a solution more than once (run-count=\"{count}\")"));
    }
    let kind = attribute(problem, "assets/checker", "type").filter(|&kind| kind != "testlib");
    kind.map(|kind| format!("a checker of type `{kind}`"))
}

fn package(root: &Path, problem: Node) -> Result<Package> {
    let helpers = |path| -> Result<Vec<_>> {
        select(problem, path)
            .into_iter()
            .map(|node| Ok(Helper::new(Protocol::Testlib, source(root, node)?)))
            .collect()
    };
    let mut package = Package {
        layout: "Polygon package",
        title: title(problem),
        checker: helpers("assets/checker")?.pop().map(Checker::Program),
        interactor: helpers("assets/interactor")?.pop(),
        validators: helpers("assets/validators/validator")?,
        file_io: file_io(problem)?,
        include: Some(root.join("files")).into_iter().filter(|folder| folder.is_dir()).collect(),
        ..Package::default()
    };
    add_tests(root, problem, &mut package)?;
    for solution in select(problem, "assets/solutions/solution") {
        let name = attribute(solution, "source", "path")
            .with_context(|| format!("{} has no source", place(solution)))?;
        files::enclosed(name)?;
        match solution.attribute("tag").unwrap_or_default() {
            "do-not-run" => package.notes.push(format!("{name} is not run, as its tag asks")),
            tag => package.submissions.push(submission(root, solution, name, tag)),
        }
    }
    // The main solution is the one whose answers count.
    let is_main = |node: &Node| node.attribute("tag") == Some("main");
    let main = select(problem, "assets/solutions/solution").into_iter().find(is_main);
    let main = main.and_then(|main| attribute(main, "source", "path"));
    package.submissions.sort_by_key(|submission| Some(submission.name.as_str()) != main);
    Ok(package)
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

fn source(root: &Path, node: Node) -> Result<PathBuf> {
    let name = attribute(node, "source", "path").with_context(|| format!("{} has no source", place(node)))?;
    let language = attribute(node, "source", "type").unwrap_or_default();
    ensure!(!matches!(language, "python.2" | "python.pypy2"), "`{name}` is Python 2, which is not supported");
    files::named(root, name)
}

/// The testset named `tests` gives the limits. Any other, such as `pretests`, runs first under its own.
fn add_tests(root: &Path, problem: Node, package: &mut Package) -> Result<()> {
    let mut testsets = select(problem, "judging/testset");
    testsets.sort_by_key(|testset| testset.attribute("name") == Some("tests"));
    for &testset in &testsets {
        let time = units::parse_time(&format!("{}ms", field(testset, "time-limit")?)).map_err(Error::msg)?;
        let memory =
            units::parse_size(&format!("{}B", field(testset, "memory-limit")?)).map_err(Error::msg)?;
        (package.time_limit, package.memory_limit) = (Some(time), Some(memory));
        let count: u32 = field(testset, "test-count")?.parse().context("<test-count> is not a count")?;
        for number in 1..=count {
            let test = test(root, testset, number)?;
            package.tests.push(StoredTest { time_limit: Some(time), memory_limit: Some(memory), ..test });
        }
    }
    for test in &mut package.tests {
        test.time_limit.take_if(|limit| Some(*limit) == package.time_limit);
        test.memory_limit.take_if(|limit| Some(*limit) == package.memory_limit);
    }
    Ok(())
}

fn test(root: &Path, testset: Node, number: u32) -> Result<StoredTest> {
    let name = |pattern| -> Result<String> {
        let pattern = field(testset, pattern)?;
        fill(pattern, number)
            .with_context(|| format!("the pattern `{pattern}` needs a number such as `%02d`"))
    };
    let input_name = name("input-path-pattern")?;
    let input = files::named_if_present(root, &input_name)?.with_context(|| {
        format!("the test `{input_name}` is missing; download the full package, or run its doall.sh")
    })?;
    Ok(StoredTest {
        name: files::enclosed(&input_name)?.with_extension("").to_string_lossy().into_owned(),
        input,
        answer: files::named_if_present(root, &name("answer-path-pattern")?)?,
        ..StoredTest::default()
    })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn fill(pattern: &str, number: u32) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}

fn submission(root: &Path, solution: Node, name: &str, tag: &str) -> Submission {
    let verdicts: Option<&[_]> = match tag {
        "main" | "accepted" => Some(&[Ac]),
        "wrong-answer" | "presentation-error" => Some(&[Wa]),
        "time-limit-exceeded" => Some(&[Tle]),
        "memory-limit-exceeded" => Some(&[Mle]),
        "runtime-error" => Some(&[Re]),
        "time-limit-exceeded-or-accepted" => Some(&[Ac, Tle]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Some(&[Tle, Mle]),
        "rejected" | "failed" => Some(&Expectation::FAILURES),
        _ => None,
    };
    let source = if verdicts.is_none() {
        Err(format!("the tag `{tag}` is not supported"))
    } else if !select(solution, "extra-tags/extra-tag").is_empty() {
        Err("tags for single groups (<extra-tags>) are not supported".into())
    } else {
        source(root, solution).map_err(|error| error.to_string())
    };
    Submission {
        name: name.into(),
        source,
        expectation: Expectation::of(verdicts.unwrap_or(&Expectation::FAILURES)),
    }
}
