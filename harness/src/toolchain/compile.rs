//! Runs a compiler, falling back from one standard or way of linking to the next.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::build::{Build, FORK_SERVER_OBJECT, SERVES};
use super::cache::Entry;
use super::header::Header;
use super::language::Family;
use super::shortcut::Shortcut;
use super::source::{self, StandIn};
use super::tool;
use super::workshop::Workshop;
use crate::exec;

const LINKER_SIGNS: [&str; 3] = ["collect2", "linker command", "linking with"];

/// From the fastest to fork to the most certain to link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Linking {
    StaticWithServer,
    WithServer,
    Plain,
}

impl Build<'_> {
    /// The inner error is the compiler's complaint.
    pub fn compile_in_some_dialect(
        &self,
        workshop: &mut Workshop,
        stand_in: Option<&StandIn>,
    ) -> Result<Result<(), String>> {
        let dialects = &self.language.dialects;
        let mut best: Option<String> = None;
        for index in 0..dialects.len().max(1) {
            let mut flags = self.flags();
            flags.extend(dialects.get(index).map(OsString::from));
            let Err(log) = self.compile(workshop, stand_in, flags)? else { return Ok(Ok(())) };
            // Go on only while a newer standard helps, and report the one that understood the most.
            let errors = |log: &str| log.matches("error").count();
            let unsupported = dialects
                .get(index)
                .is_some_and(|flag| log.lines().next().is_some_and(|line| line.contains(flag)));
            if best
                .as_deref()
                .is_some_and(|best| unsupported || errors(best) <= errors(&log) && !log.contains("C++23"))
            {
                break;
            }
            best = Some(log);
        }
        Ok(Err(best.unwrap_or_default()))
    }

    fn compile(
        &self,
        workshop: &mut Workshop,
        stand_in: Option<&StandIn>,
        mut flags: Vec<OsString>,
    ) -> Result<Result<(), String>> {
        let header = self.precompiled_header(&flags)?;
        let rule = workshop.aside("rule.d");
        match self.language.family {
            Family::C | Family::Cpp => {
                let folders = self
                    .recipe
                    .include
                    .iter()
                    .map(std::path::absolute)
                    .collect::<Result<Vec<PathBuf>, _>>()?;
                let folders = folders.into_iter().chain(header.as_ref().map(|entry| entry.path.clone()));
                flags.extend(folders.flat_map(|folder| ["-I".into(), folder.into()]));
                flags.extend(header.is_some().then(|| "-fpch-deps".into()));
                flags.extend(["-pipe".into(), "-MD".into(), "-MF".into(), rule.into()]);
            }
            Family::Rust => flags.push("--emit=link,dep-info=rule.d".into()),
            _ => {}
        }
        let mut outcome = Ok(());
        for linking in self.linkings() {
            let flags = flags.iter().cloned().chain(self.link_flags(linking, workshop)?);
            let mut argv =
                self.blanks(&workshop.product, stand_in).list("{flags}", flags).fill(&self.language.build);
            argv[0] = tool::locate(&argv[0], self.language)?.into();
            outcome = workshop.compile(argv)?;
            match &outcome {
                Ok(()) if linking != Linking::Plain => {
                    return workshop.write(&workshop.product.join(SERVES), "").map(Ok);
                }
                Err(log) if LINKER_SIGNS.iter().any(|sign| log.contains(sign)) => {}
                _ => break,
            }
        }
        Ok(outcome)
    }

    fn precompiled_header(&self, flags: &[OsString]) -> Result<Option<Entry>> {
        let has_own = self.source.files.iter().any(|file| file.ends_with("stdc++.h"));
        let suits = self.language.family == Family::Cpp
            && !has_own
            && Header::suits(&source::read(&self.source.path)?, &self.tool.identity);
        let header = || Header {
            command: [&self.tool.command, flags].concat(),
            compiler_identity: self.tool.identity.clone(),
        };
        Ok(suits.then(header).and_then(|header| self.toolchain.take_shortcut(Shortcut::Header(header))))
    }

    fn linkings(&self) -> Vec<Linking> {
        let native = matches!(self.language.family, Family::C | Family::Cpp | Family::Rust);
        let sanitized = self.flags().iter().any(|flag| flag.to_string_lossy().contains("sanitize"));
        match (native && !FORK_SERVER_OBJECT.is_empty(), sanitized || !exec::threads_link_statically()) {
            (true, false) => vec![Linking::StaticWithServer, Linking::WithServer, Linking::Plain],
            (true, true) => vec![Linking::WithServer, Linking::Plain],
            (false, _) => vec![Linking::Plain],
        }
    }

    fn link_flags(&self, linking: Linking, workshop: &Workshop) -> Result<Vec<OsString>> {
        let flags: &[&str] = match (linking, self.language.family) {
            (Linking::Plain, _) => return Ok(Vec::new()),
            (Linking::WithServer, Family::Rust) => &["-Clink-arg=fork_server.o"],
            (Linking::WithServer, _) => &["fork_server.o"],
            (Linking::StaticWithServer, Family::Rust) => {
                &["-Clink-arg=fork_server.o", "-Ctarget-feature=+crt-static", "-Crelocation-model=static"]
            }
            (Linking::StaticWithServer, _) => &["fork_server.o", "-static"],
        };
        workshop.write(&workshop.aside("fork_server.o"), FORK_SERVER_OBJECT)?;
        Ok(flags.iter().map(OsString::from).collect())
    }
}
