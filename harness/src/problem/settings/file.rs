//! Reads `problem.toml` and `judge.toml`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::Settings;
use crate::problem::Checker;
use crate::support::diagnostic::Diagnostic;
use crate::support::{paths, text};

const FORMAT: u32 = 1;

impl Settings {
    pub fn read(path: &Path) -> Result<Settings> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let source = text::read_settings(path)?;
        // First, since a later format's keys would otherwise be reported as misspelt.
        if let Ok(Version { format: Some(format) }) = toml::from_str(&source)
            && format != FORMAT
        {
            bail!(
                "{} is in format {format}, and this judge reads format {FORMAT}; upgrade judge",
                path.display()
            );
        }
        let mut settings: Settings =
            toml::from_str(&source).map_err(|error| explain(&error, path, &source))?;
        let of_subtasks = settings.subtask.iter_mut().flat_map(|subtask| &mut subtask.input);
        settings.input.iter_mut().chain(of_subtasks).for_each(|input| input.found_in(path, &source));
        settings.anchor(paths::folder_of(path));
        settings.files.push(path.to_owned());
        Ok(settings)
    }

    /// The nearest `judge.toml` at or above `folder`, over the one in the user's config folder.
    pub fn defaults_for(folder: &Path) -> Result<Settings> {
        let config = env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let config = config.or_else(|| Some(env::home_dir()?.join(".config")));
        let personal = config.and_then(|config| paths::named(&config.join("judge"), "judge.toml"));
        let nearest = paths::upwards(folder).find_map(|folder| paths::named(&folder, "judge.toml"));
        let files = [nearest, personal];
        files
            .iter()
            .flatten()
            .try_fold(Settings::default(), |over, file| Ok(over.over(Settings::read(file)?)))
    }

    /// Makes every path relative to the file's folder.
    fn anchor(&mut self, folder: &Path) {
        let checker = match &mut self.checker {
            Some(Checker::Program(helper)) => Some(helper),
            _ => None,
        };
        let helpers = checker.into_iter().chain(&mut self.interactor).chain(&mut self.validator);
        let files = helpers
            .map(|helper| &mut helper.source)
            .chain(&mut self.solution)
            .chain(&mut self.grader)
            .chain(&mut self.statement)
            .chain(&mut self.tests)
            .chain(&mut self.include)
            .chain(&mut self.template)
            .chain(self.generator.iter_mut().map(|generator| &mut generator.file))
            .chain(self.reference.iter_mut().map(|reference| &mut reference.file))
            .chain(self.wrong.iter_mut().map(|wrong| &mut wrong.file));
        for file in files {
            *file = paths::resolve(folder, file);
        }
        self.language.values_mut().for_each(|language| language.anchor(folder));
    }
}

fn explain(error: &toml::de::Error, path: &Path, source: &str) -> Diagnostic {
    let message = error.message().trim();
    let (title, label) = match message.strip_prefix("unknown field ") {
        Some(rest) => {
            let mut names = rest.split('`').skip(1).step_by(2);
            let key = names.next().unwrap_or_default();
            let known: Vec<&str> = names.collect();
            let advice = match text::nearest_name(key, known.iter().copied()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("the keys here are {}", known.join(", ")),
            };
            (format!("unknown key `{key}`"), advice)
        }
        None => (format!("cannot read {}", path.display()), message.to_owned()),
    };
    let span = error.span().unwrap_or(0..0);
    Diagnostic { title, origin: path.display().to_string(), source: source.to_owned(), span, label }
}
