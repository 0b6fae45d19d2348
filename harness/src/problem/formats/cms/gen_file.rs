//! `gen/GEN`: a line for each test, among comments that start subtasks.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::problem::formats::unsupported;
use crate::support::text;

#[derive(Default)]
pub struct GenFile {
    pub tests: Vec<Origin>,
    pub groups: Vec<GenGroup>,
}

pub enum Origin {
    /// The generator's arguments.
    Generated(Vec<String>),
    /// `place` is the line that names the file.
    Copy { file: String, place: String },
}

pub struct GenGroup {
    pub name: Option<String>,
    pub points: f64,
    pub tests: Range<usize>,
    /// The names of those whose tests count in it too, or `*`.
    pub includes: Vec<String>,
}

impl GenFile {
    pub fn read(root: &Path) -> Result<Option<GenFile>> {
        let path = root.join("gen/GEN");
        if !path.is_file() {
            let other = ["gen/cases.gen", "gen.toml"]
                .iter()
                .map(|name| root.join(name))
                .find(|other| other.is_file());
            let feature = "a list of tests that task-maker has not yet turned into gen/GEN";
            return other.map_or(Ok(None), |other| Err(unsupported(&other, feature)));
        }
        let mut gen_file = GenFile::default();
        for (number, line) in (1..).zip(text::read(&path)?.lines()) {
            let place = format!("{}:{number}", path.display());
            gen_file.add_line(line, &place).context(place)?;
        }
        Ok(Some(gen_file))
    }

    fn add_line(&mut self, line: &str, place: &str) -> Result<()> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        let arguments: Vec<String> = arguments.split_whitespace().map(String::from).collect();
        let (command, rest) = comment.trim().split_once(':').unwrap_or_default();
        let value = rest.split('#').next().unwrap_or_default().trim();
        match command {
            "ST" | "COPY" if !arguments.is_empty() => bail!("`#{command}:` needs a line of its own"),
            _ if !arguments.is_empty() => self.add_test(Origin::Generated(arguments)),
            "COPY" => self.add_test(Origin::Copy { file: value.into(), place: place.into() }),
            "ST" => {
                ensure!(
                    self.tests.is_empty() || !self.groups.is_empty(),
                    "some tests come before the first `#ST:`"
                );
                let points = value.parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0);
                let points = points.with_context(|| {
                    format!("`{}` is no number of points", text::escape(value.as_bytes()))
                })?;
                let tests = self.tests.len()..self.tests.len();
                self.groups.push(GenGroup { name: None, points, tests, includes: Vec::new() });
            }
            "STNAME" => self.last_group(command)?.name = Some(value.into()),
            "STDEP" => self.last_group(command)?.includes.extend(value.split_whitespace().map(String::from)),
            _ => {}
        }
        Ok(())
    }

    fn add_test(&mut self, origin: Origin) {
        self.tests.push(origin);
        if let Some(group) = self.groups.last_mut() {
            group.tests.end += 1;
        }
    }

    fn last_group(&mut self, command: &str) -> Result<&mut GenGroup> {
        self.groups.last_mut().with_context(|| format!("`#{command}:` comes before any `#ST:`"))
    }
}
