//! New problem folders, and new parts of them. Nothing here replaces a file.

mod skeleton;
mod template;

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::report::style;
use crate::problem::UNWRITTEN_BRUTE;
use crate::problem::catalog::{self, PROBLEM_FILE};
use skeleton::Skeleton;
pub use skeleton::{CHECKER, INTERACTOR};
pub use template::Template;

const SETTINGS_TO_FILL_IN: &str = r#"time_limit = "2s"
memory_limit = "256MB"

# Each NAME.in in this folder is a test, with NAME.ans as its answer.
tests = "tests"
"#;

const SETTINGS_TO_CONSIDER: &str = r#"
# To test on generated cases too, describe the input and write a brute force:
# input = "n: 1..2e5; a[n]: -1e9..1e9"
# reference = "brute.py"

# Outputs are compared token by token. For real numbers, or in any letter case:
# checker = "float:1e-6"
# checker = "nocase"
# For several right answers, `judge new . --checker` begins a program.
"#;

/// A problem folder that is not written yet.
pub struct Draft {
    settings: String,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Draft {
    /// `file_io` names the solution's input and output files; an empty name is the standard stream.
    pub fn new(title: &str, template: &Template, file_io: [&str; 2]) -> Self {
        let solution = template.solution();
        let mut draft = Self { settings: String::new(), files: Vec::new() };
        draft.set("title", title);
        draft.set("solution", solution.to_string_lossy().as_ref());
        if file_io != ["", ""] {
            draft.set("file_io", file_io.to_vec());
        }
        draft.add_file(solution, template.text(file_io));
        if let Some(text) = &template.text {
            draft.add_file(template::COPY, text.clone());
        }
        draft
    }

    pub fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.settings += &format!("{key} = {}\n", value.into());
    }

    /// Adds lines to problem.toml as they are.
    pub fn add_settings(&mut self, lines: &str) {
        self.settings += lines;
    }

    pub fn add_file(&mut self, name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.files.push((name.into(), contents.into()));
    }

    /// Writes a new folder: `name`, or if that is taken, `name-2` and so on.
    pub fn write_as(&self, parent: &Path, name: &str) -> Result<PathBuf> {
        let (mut folder, mut copies) = (parent.join(name), 1);
        while let Err(error) = fs::create_dir(&folder) {
            ensure!(error.kind() == ErrorKind::AlreadyExists, "cannot create {}: {error}", folder.display());
            copies += 1;
            folder = parent.join(format!("{name}-{copies}"));
        }
        self.write_into(&folder).map(|()| folder)
    }

    /// The settings go last, so that a folder cut short is not taken for a problem.
    fn write_into(&self, folder: &Path) -> Result<()> {
        let create = |name: &Path, contents: &[u8]| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| File::create_new(&path)?.write_all(contents))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        fs::create_dir_all(folder.join("tests"))
            .with_context(|| format!("cannot create {}", folder.display()))?;
        self.files.iter().try_for_each(|(name, contents)| create(name, contents))?;
        create(Path::new(PROBLEM_FILE), (self.settings.clone() + SETTINGS_TO_CONSIDER).as_bytes())
    }
}

/// With skeletons, the problem may be there already, and may be named as any target may.
pub fn run(name: &Path, template: Option<&Path>, skeletons: &[Skeleton]) -> Result<()> {
    let known =
        (!skeletons.is_empty() && !name.exists()).then(|| catalog::abbreviated(name)).transpose()?.flatten();
    let folder = known.as_deref().unwrap_or(name);
    if !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        new_problem(folder, template)?;
    } else {
        ensure!(
            folder.is_dir() && !skeletons.is_empty(),
            "{} is already there; choose another name",
            folder.display()
        );
    }
    skeletons.iter().try_for_each(|skeleton| skeleton.add_to(folder))
}

fn new_problem(folder: &Path, template: Option<&Path>) -> Result<()> {
    let template = Template::load(template)?;
    let absolute = std::path::absolute(folder).context("the problem needs a name")?;
    let mut draft =
        Draft::new(&absolute.file_name().unwrap_or_default().to_string_lossy(), &template, ["", ""]);
    draft.add_settings(SETTINGS_TO_FILL_IN);
    draft.add_file("brute.py", UNWRITTEN_BRUTE);
    draft.write_into(folder)?;
    let next = "store samples with `judge add`, or describe the input in problem.toml";
    Ok(writeln!(anstream::stdout(), "Created {}: {next}", style::path(folder))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fixture::tree;

    #[test]
    fn a_new_problem_takes_the_template_and_replaces_nothing() {
        let home = tree(&[("mine.rs", "fn main() {}")]);
        let folder = home.path().join("round/\"a\"");
        run(&folder, Some(&home.path().join("mine.rs")), &[]).unwrap();
        let settings: toml::Table = fs::read_to_string(folder.join("problem.toml")).unwrap().parse().unwrap();
        assert_eq!(
            (settings["title"].as_str(), settings["solution"].as_str()),
            (Some("\"a\""), Some("sol.rs"))
        );
        assert!(folder.join("tests").is_dir());

        assert!(run(&folder, None, &[]).unwrap_err().to_string().contains("already there"));
        assert_eq!(fs::read(folder.join("sol.rs")).unwrap(), b"fn main() {}");
    }
}
