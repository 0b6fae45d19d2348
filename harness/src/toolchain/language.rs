//! What can be written down about a language: its commands, and how its runtime reports trouble.

use super::bundle::Syntax;
use super::settings::LanguageSettings;
use super::signs::Signs;

/// When a program is stopped by a bad index or an overflow, rather than going on to a wrong answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checks {
    Always,
    InDebugBuild,
    #[default]
    Never,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub syntax: Option<Syntax>,
    pub signs: Signs,
    pub checks: Checks,
    pub command: Vec<String>,
    /// Come before `flags`, and stay when the user replaces those.
    pub base_flags: Vec<String>,
    pub flags: Vec<String>,
    /// Standards to try in turn, unless `flags` names one. None accepts all that contestants write.
    pub dialects: Vec<String>,
    pub debug: Vec<String>,
    /// The flags of a checked build, if there can be one.
    pub checked: Option<Vec<String>>,
    /// The flags of a traced build, if there can be one.
    pub trace: Option<Vec<String>>,
    /// The flags of a build for a debugger, if there can be one.
    pub debugger: Option<Vec<String>>,
    /// The flag that defines the symbol `{symbol}`.
    pub define: Vec<String>,
    /// Whether the user has named a standard, or an interpreter. Such a choice outranks the site's.
    pub has_chosen_dialect: bool,
    pub has_chosen_command: bool,
    /// Arguments that make `command` tell its version quickly.
    pub version: Vec<String>,
    pub build: Vec<String>,
    pub run: Vec<String>,
}

pub fn words(text: &str) -> Vec<String> {
    shlex::split(text).expect("the table is well quoted")
}

impl Language {
    pub fn new(name: &str, extensions: &str, command: &str, signs: Signs) -> Language {
        let extensions = words(extensions);
        let command = words(command);
        let run = words("{binary}");
        Language { name: name.to_owned(), extensions, command, signs, run, ..Language::default() }
    }

    pub fn apply(&mut self, changes: &LanguageSettings) {
        if changes.has_own_commands() {
            // They may not take the options that we would add.
            (self.dialects, self.debug, self.trace, self.define, self.version) = Default::default();
            self.checked = None;
            self.debugger = None;
            self.base_flags.clear();
            if self.checks == Checks::InDebugBuild {
                self.checks = Checks::Never;
            }
        }
        let fields = [
            (&mut self.extensions, &changes.extensions),
            (&mut self.command, &changes.command),
            (&mut self.flags, &changes.flags),
            (&mut self.build, &changes.build),
            (&mut self.run, &changes.run),
        ];
        for (field, change) in fields {
            if let Some(change) = change {
                field.clone_from(&change.0);
            }
        }
        self.extensions.iter_mut().for_each(|name| *name = name.trim_start_matches('.').to_owned());
        let is_dialect =
            |flag: &String| ["-std=", "--std", "--edition"].iter().any(|name| flag.starts_with(name));
        self.has_chosen_command = changes.command.is_some() || changes.has_own_commands();
        self.has_chosen_dialect =
            self.command.iter().chain(&self.flags).any(is_dialect) || changes.has_own_commands();
        if self.has_chosen_dialect {
            self.dialects.clear();
        }
    }
}
