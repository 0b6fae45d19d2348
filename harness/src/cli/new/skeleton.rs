//! Working checkers and interactors, for the user to adapt.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::report::style;
use crate::problem::Problem;
use crate::problem::catalog::{PROBLEM_FILE, Target};
use crate::problem::settings::Settings;
use crate::support::blob::Blob;
use crate::support::{paths, text};

pub struct Skeleton {
    /// Its key in `problem.toml`, and its file's stem.
    key: &'static str,
    text: &'static str,
    /// An input that it works on as it is, for a problem with no tests.
    first_test: Option<&'static str>,
}

pub const CHECKER: Skeleton = Skeleton { key: "checker", text: include_str!("checker.py"), first_test: None };
pub const INTERACTOR: Skeleton =
    Skeleton { key: "interactor", text: include_str!("interactor.py"), first_test: Some("100 37\n") };

impl Skeleton {
    pub fn add_to(&self, folder: &Path) -> Result<()> {
        let key = self.key;
        let file = folder.join(self.key).with_extension("py");
        let settings_file = paths::named(folder, PROBLEM_FILE).unwrap_or(folder.join(PROBLEM_FILE));
        let settings =
            if settings_file.exists() { text::read_settings(&settings_file)? } else { String::new() };
        let table: toml::Table =
            settings.parse().with_context(|| format!("cannot read {}", settings_file.display()))?;
        ensure!(
            !table.contains_key(key),
            "{} names its {key} already; remove that line first",
            settings_file.display()
        );

        Blob::from(self.text.as_bytes()).save(&file)?;
        // First, since a key after a table's header would belong to that table.
        let staged = settings_file.with_extension("toml.new");
        Blob::from(format!("{key} = \"testlib:{key}.py\"\n{settings}").as_bytes()).save(&staged)?;
        fs::rename(&staged, &settings_file)
            .with_context(|| format!("cannot write {}", settings_file.display()))?;
        let mut stdout = anstream::stdout();
        writeln!(
            stdout,
            "Wrote {}, and named it in {PROBLEM_FILE}: adapt it to the problem",
            style::path(&file)
        )?;
        if let Some(input) = self.first_test {
            writeln!(stdout, "{}", see_to_tests(folder, input)?)?;
        }
        Ok(())
    }
}

/// Stores `first_input` if there is no test, and says what became of the tests.
fn see_to_tests(folder: &Path, first_input: &str) -> Result<String> {
    let problem = Problem::load(Target::find(folder)?, &Settings::default())?;
    let is_yet_to_be_made = problem.tests_path.as_ref().is_some_and(|path| !path.exists());
    let tests = if is_yet_to_be_made { &[] } else { problem.tests()? };
    let Some(first) = tests.first() else {
        let file = problem.folder_for_new_tests("`judge new`")?.join("1.in");
        fs::create_dir_all(paths::or_here(paths::folder_of(&file)))?;
        Blob::from(first_input.as_bytes()).save(&file)?;
        return Ok(format!(
            "There were no tests, so {} is a first input for it",
            style::path(&paths::tidy(&file))
        ));
    };
    Ok(format!(
        "Kept {} in {} unchanged. Each input now goes to the interactor, and not to the solution.\n\
         A sample dialogue is no such input: replace it with what the interactor reads, which for now is like `{}`",
        style::count(tests.len() as u64, "stored test"),
        style::path(paths::or_here(paths::folder_of(&paths::tidy(&first.input)))),
        first_input.trim_end()
    ))
}
