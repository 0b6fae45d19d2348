//! A `[language.NAME]` table: a user's changes to a language, or a new one.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::support::shapes::Words;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageSettings {
    pub extensions: Option<Words>,
    pub command: Option<Words>,
    pub flags: Option<Words>,
    pub build: Option<Words>,
    pub run: Option<Words>,
}

impl LanguageSettings {
    pub(super) fn has_own_commands(&self) -> bool {
        self.build.is_some() || self.run.is_some()
    }

    pub fn over(self, base: LanguageSettings) -> LanguageSettings {
        LanguageSettings {
            extensions: self.extensions.or(base.extensions),
            command: self.command.or(base.command),
            flags: self.flags.or(base.flags),
            build: self.build.or(base.build),
            run: self.run.or(base.run),
        }
    }

    /// Commands run in scratch folders, so a path in one must be made absolute.
    pub fn anchor(&mut self, folder: &Path) {
        let lists = [&mut self.command, &mut self.flags, &mut self.build, &mut self.run];
        for words in lists.into_iter().flatten() {
            let mut takes_a_path = false;
            for word in &mut words.0 {
                let (option, name) =
                    word.split_at(if word.starts_with("-I") || word.starts_with("-L") { 2 } else { 0 });
                let is_path = !name.is_empty() && (takes_a_path || !option.is_empty() || name.contains('/'));
                takes_a_path = matches!(word.as_str(), "-I" | "-L" | "-isystem" | "-iquote" | "-include");
                if let Some(path) =
                    std::path::absolute(folder.join(name)).ok().filter(|path| is_path && path.exists())
                {
                    *word = format!("{option}{}", path.display());
                }
            }
        }
    }
}
