//! Working checkers and interactors, for the user to adapt.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cli::report::style;
use crate::problem::catalog::PROBLEM_FILE;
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
        let tests = folder.join("tests");
        if let Some(input) =
            self.first_test.filter(|_| tests.read_dir().is_ok_and(|mut entries| entries.next().is_none()))
        {
            Blob::from(input.as_bytes()).save(&tests.join("1.in"))?;
        }
        // First, since a key after a table's header would belong to that table.
        let staged = settings_file.with_extension("toml.new");
        Blob::from(format!("{key} = \"testlib:{key}.py\"\n{settings}").as_bytes()).save(&staged)?;
        fs::rename(&staged, &settings_file)
            .with_context(|| format!("cannot write {}", settings_file.display()))?;
        Ok(writeln!(
            anstream::stdout(),
            "Wrote {}, and named it in {PROBLEM_FILE}: adapt it to the problem",
            style::path(&file)
        )?)
    }
}
