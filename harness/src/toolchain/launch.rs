//! Spells the commands that start a built program, plainly and as a fork server.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build::{Build, SERVES};
use super::cache::Entry;
use super::class_archive::ClassArchive;
use super::language::Family;
use super::shortcut::Shortcut;
use super::source::StandIn;
use super::{Program, java, tool};
use crate::exec::{Launch, MB};

const FORK_SERVER_SCRIPT: &str = include_str!("fork_server.py");

impl Build<'_> {
    pub fn launchable(&self, entry: Option<Entry>, stand_in: Option<&StandIn>) -> Result<Program> {
        let folder = entry.as_ref().map_or(Path::new(""), |entry| &entry.path);
        let megabytes = (self.recipe.memory / MB).max(32);
        let mut blanks = self
            .blanks(folder, stand_in)
            .text("{memory}", megabytes.to_string())
            .text("{stack}", megabytes.min(1024).to_string());
        if let (Family::Java, Some(copy)) = (self.language.family, stand_in) {
            blanks = blanks.text("{main}", java::main_class(folder, copy.name.trim_end_matches(".java")));
        }
        let launch_with = |extra: &[&str]| -> Result<Launch> {
            let flags = self.flags().into_iter().chain(extra.iter().map(OsString::from));
            let mut argv = blanks.clone().list("{flags}", flags).fill(&self.language.run);
            argv[0] = tool::locate(&argv[0], self.language)?.into();
            Ok(Launch { argv, env: self.environment(stand_in.is_some()) })
        };
        let mut launch = launch_with(&[])?;
        let classes = self.tune_jvm(&mut launch);
        let server = if self.tool.is_python && cfg!(target_os = "linux") {
            Some(launch_with(&["-c", FORK_SERVER_SCRIPT])?)
        } else {
            (entry.is_some() && folder.join(SERVES).exists()).then(|| launch.clone())
        };
        Ok(Program::new(launch, server, entry.into_iter().chain(classes).collect()))
    }

    /// Also gives the class archive that the command now names.
    fn tune_jvm(&self, launch: &mut Launch) -> Option<Entry> {
        let java = PathBuf::from(&launch.argv[0]);
        if !matches!(self.language.family, Family::Java | Family::Kotlin) || !java.ends_with("java") {
            return None;
        }
        let classes = self.toolchain.take_shortcut(Shortcut::Classes(ClassArchive { java }));
        let assertions = self.recipe.debug.then(|| "-ea".into());
        launch.argv.splice(1..1, classes.iter().flat_map(ClassArchive::options).chain(assertions));
        classes
    }

    fn environment(&self, moved: bool) -> Vec<(OsString, OsString)> {
        let mut variables = vec![
            (self.symbol(), "1".into()),
            ("RUST_BACKTRACE", if self.recipe.debug { "1" } else { "0" }.into()),
            // Contest programs leak on purpose. Handling aborts gives a failed assertion its trace.
            ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0".into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        if let Some(folder) = self.source.path.parent().filter(|_| moved) {
            variables.push(("PYTHONPATH", folder.into()));
        }
        variables.into_iter().map(|(name, value): (&str, OsString)| (name.into(), value)).collect()
    }
}
