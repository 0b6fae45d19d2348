//! Polygon's tests: where they are or how they are made, and their groups and points.

use std::path::Path;

use anyhow::{Context, Error, Result};
use indexmap::IndexMap;
use roxmltree::Node;

use super::xml::{attribute, field, place, select, source};
use crate::problem::Making;
use crate::problem::formats::{Package, StoredTest, files};
use crate::problem::scoring::{Aggregation, Subtask};
use crate::support::paths;
use crate::support::units;

/// The names of each group's tests.
pub type Groups = IndexMap<String, Vec<String>>;

/// The testset named `tests` gives the limits and the points. Any other, such as `pretests`, runs first.
pub fn add(root: &Path, problem: Node, package: &mut Package) -> Result<Groups> {
    let (mut testsets, mut groups) = (select(problem, "judging/testset"), Groups::new());
    testsets.sort_by_key(|testset| testset.attribute("name") == Some("tests"));
    let is_percent = attribute(problem, "judging", "treat-points-from-checker-as-percent") == Some("true");
    for &testset in &testsets {
        let time = units::parse_time(&format!("{}ms", field(testset, "time-limit")?)).map_err(Error::msg)?;
        let memory =
            units::parse_size(&format!("{}B", field(testset, "memory-limit")?)).map_err(Error::msg)?;
        (package.time_limit, package.memory_limit) = (Some(time), Some(memory));
        let count: usize = field(testset, "test-count")?.parse().context("<test-count> is not a count")?;
        let (entries, mut scored) = (select(testset, "tests/test"), IndexMap::<_, Vec<_>>::new());
        for number in 1..=count {
            let entry = entries.get(number - 1).copied();
            let mut test = test(root, problem, testset, entry, number)?;
            let (group, worth) =
                (entry.and_then(|own| own.attribute("group")), entry.map_or(Ok(0.0), points)?);
            let mut args = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
            args.extend(group.into_iter().flat_map(|group| ["--group", group]));
            test.validator_args =
                vec![args.into_iter().map(String::from).collect(); package.validators.len()];
            test.full_marks = if is_percent { Some(100.0) } else { (worth > 0.0).then_some(worth) };
            scored.entry(group.unwrap_or("tests")).or_default().push((test.name.clone(), worth));
            package.tests.push(StoredTest { time_limit: Some(time), memory_limit: Some(memory), ..test });
        }
        let names = |tests: &[(String, f64)]| tests.iter().map(|(name, _)| name.clone()).collect();
        groups = scored.iter().map(|(group, tests)| (group.to_string(), names(tests))).collect();
        package.subtasks =
            scored.into_iter().map(|(name, tests)| subtask(testset, name, tests)).collect::<Result<_>>()?;
    }
    if package.subtasks.iter().all(|subtask| subtask.points == 0.0) {
        package.subtasks.clear();
    }
    for test in &mut package.tests {
        test.time_limit.take_if(|limit| Some(*limit) == package.time_limit);
        test.memory_limit.take_if(|limit| Some(*limit) == package.memory_limit);
    }
    Ok(groups)
}

fn points(node: Node) -> Result<f64> {
    let points = node.attribute("points").unwrap_or("0").parse().ok().filter(|own: &f64| own.is_finite());
    points.with_context(|| format!("the points of {} are no number", place(node)))
}

fn subtask(testset: Node, name: &str, tests: Vec<(String, f64)>) -> Result<Subtask> {
    let group = select(testset, "groups/group").into_iter().find(|own| own.attribute("name") == Some(name));
    let needed = group.into_iter().flat_map(|group| select(group, "dependencies/dependency"));
    let needs = needed.filter_map(|own| own.attribute("group")).map(String::from).collect();
    let (name, sum) = (name.to_owned(), tests.iter().map(|(_, worth)| worth).sum());
    Ok(match group.filter(|own| own.attribute("points-policy") == Some("complete-group")) {
        Some(group) => {
            let points = if group.has_attribute("points") { points(group)? } else { sum };
            Subtask { needs, ..Subtask::by_worst_test(name, points, tests.into_iter().map(|(test, _)| test)) }
        }
        None => {
            Subtask { name, points: sum, aggregation: Aggregation::Sum, tests, needs, ..Subtask::default() }
        }
    })
}

fn test(root: &Path, problem: Node, testset: Node, entry: Option<Node>, number: usize) -> Result<StoredTest> {
    let name = |pattern| -> Result<String> {
        let pattern = field(testset, pattern)?;
        fill(pattern, number)
            .with_context(|| format!("the pattern `{pattern}` needs a number such as `%02d`"))
    };
    let input_name = name("input-path-pattern")?;
    let (input, missing) = (files::enclosed(&input_name)?, || format!("the test `{input_name}` is missing"));
    let making = match files::named_if_present(root, &input_name)? {
        Some(_) => None,
        None => Some(making(root, problem, entry.with_context(missing)?).with_context(missing)?),
    };
    Ok(StoredTest {
        name: paths::with_slashes(&input.with_extension("")),
        input: root.join(input),
        answer: files::named_if_present(root, &name("answer-path-pattern")?)?,
        making,
        ..StoredTest::default()
    })
}

fn making(root: &Path, problem: Node, entry: Node) -> Result<Making> {
    let words = entry.attribute("cmd").and_then(shlex::split).unwrap_or_default();
    let (name, arguments) = words.split_first().context("no command makes it; download the full package")?;
    let is_named = |node: &Node| {
        let path = Path::new(attribute(*node, "source", "path").unwrap_or_default());
        [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
    };
    let generator = select(problem, "files/executables/executable").into_iter().find(is_named);
    Ok(Making {
        generator: source(root, generator.with_context(|| format!("so is its generator `{name}`"))?)?,
        arguments: arguments.into(),
        file: entry
            .attribute("from-file")
            .map(|name| files::enclosed(name).map(|_| name.into()))
            .transpose()?,
    })
}

/// Fills in a pattern such as `tests/%02d.a`.
fn fill(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}
