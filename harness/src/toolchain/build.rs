//! Turns one source into a cache entry, and that into a command to run.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cache::{Entry, Key, Stamp};
use super::header::Header;
use super::language::{Family, Language};
use super::source::{self, Source, StandIn};
use super::template::Blanks;
use super::tool::{self, Tool};
use super::workshop::Workshop;
use super::{CompileError, Program, Recipe, Toolchain, java};
use crate::process::{self, Launch, MB};

const FORK_SERVER_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));
const FORK_SERVER_SCRIPT: &str = include_str!("fork_server.py");

/// Present in an entry whose binary has the fork server in it.
const SERVES: &str = ".serves";

/// Variables through which the environment changes what a compiler makes.
const COMPILER_VARIABLES: [&str; 7] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "JAVA_HOME", "CLASSPATH", "GOFLAGS"];

/// From the fastest to fork to the most certain to link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Linking {
    StaticWithServer,
    WithServer,
    Plain,
}

pub struct Build<'a> {
    pub toolchain: &'a Toolchain,
    pub recipe: &'a Recipe,
    pub language: &'a Language,
    pub tool: Tool,
    pub source: Source,
}

impl Build<'_> {
    pub fn program(&self) -> Result<Result<Program, CompileError>> {
        let stamps = self.stamps();
        let stand_in = self.source.stand_in(self.language, &self.recipe.include)?;
        if self.language.build.is_empty() && stand_in.is_none() {
            return self.launchable(None, None).map(Ok);
        }
        let key = self.key()?;
        let entry = match self.toolchain.cache.find(&key) {
            Some(entry) => entry,
            None => match self.make(&key, stand_in.as_ref(), &stamps)? {
                Ok(entry) => entry,
                Err(log) => return Ok(Err(CompileError { log })),
            },
        };
        self.launchable(Some(entry), stand_in.as_ref()).map(Ok)
    }

    fn stamps(&self) -> Vec<Option<Stamp>> {
        self.source.files.iter().map(|file| Stamp::of(file)).collect()
    }

    fn key(&self) -> Result<Key> {
        let builder = self.language.build.first().and_then(|name| which::which(name).ok());
        let mut key = Key::default()
            .with(env!("CARGO_PKG_VERSION"))
            .with(FORK_SERVER_OBJECT)
            .with(&self.tool.identity)
            .with(format!("{:?}", (self.language, self.flags(), builder.as_deref().map(Stamp::of))))
            .with(format!("{:?}", COMPILER_VARIABLES.map(std::env::var_os)));
        for file in &self.source.files {
            key = key.with(file.as_os_str().as_encoded_bytes()).with(source::read(file)?);
        }
        Ok(key)
    }

    fn symbol(&self) -> &'static str {
        if self.recipe.local { "LOCAL" } else { "ONLINE_JUDGE" }
    }

    fn flags(&self) -> Vec<OsString> {
        let mut flags: Vec<OsString> = self.language.flags.iter().map(OsString::from).collect();
        flags.extend(Blanks::default().text("{symbol}", self.symbol()).fill(&self.language.define));
        if self.recipe.debug {
            flags.extend(self.language.debug.iter().map(OsString::from));
        }
        flags
    }

    fn blanks(&self, folder: &Path, stand_in: Option<&StandIn>) -> Blanks {
        Blanks::default()
            .list("{command}", &self.tool.command)
            .text("{source}", stand_in.map_or(self.source.path.clone(), |copy| folder.join(&copy.name)))
            .text("{binary}", folder.join("main"))
            .text("{dir}", folder)
            .text("{symbol}", self.symbol())
    }

    fn make(
        &self,
        key: &Key,
        stand_in: Option<&StandIn>,
        stamps: &[Option<Stamp>],
    ) -> Result<Result<Entry, String>> {
        let mut workshop = Workshop::open(&self.toolchain.cache)?;
        if let Some(StandIn { name, text }) = stand_in {
            workshop.write(&workshop.product.join(name), text)?;
            fs::set_permissions(workshop.product.join(name), fs::Permissions::from_mode(0o755))?;
        }
        if !self.language.build.is_empty()
            && let Err(log) = self.compile_in_some_dialect(&mut workshop, stand_in)?
        {
            let log = self.with_own_path(log, &workshop.product, stand_in);
            if !self.is_about_the_source(&log) {
                bail!(
                    "the {} compiler failed, and not over the source; check its settings\n{log}",
                    self.language.name
                );
            }
            return Ok(Err(log));
        }
        let mut dependencies = workshop.dependencies(&workshop.aside("rule.d"), &self.source.files);
        if self.stamps() != stamps {
            // Saved again meanwhile, so the key may not describe what was compiled.
            dependencies.push((self.source.path.clone(), None));
        }
        self.toolchain.cache.publish(key, &workshop.product, dependencies).map(Ok)
    }

    fn compile_in_some_dialect(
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
                Err(log)
                    if ["collect2", "linker command", "linking with"]
                        .iter()
                        .any(|sign| log.contains(sign)) => {}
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
        Ok(suits.then(header).and_then(|header| self.toolchain.header(header)))
    }

    fn linkings(&self) -> Vec<Linking> {
        let native = matches!(self.language.family, Family::C | Family::Cpp | Family::Rust);
        let sanitized = self.flags().iter().any(|flag| flag.to_string_lossy().contains("sanitize"));
        match (native && !FORK_SERVER_OBJECT.is_empty(), sanitized || !process::threads_link_statically()) {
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

    /// A bad flag or a broken installation must not be called CE.
    fn is_about_the_source(&self, log: &str) -> bool {
        let signs = [
            "undefined reference",
            "Undefined symbols",
            "multiple definition",
            "relocation",
            "command-line-arguments",
            "too much time",
        ];
        let names = self.source.files.iter().filter_map(|file| file.file_name()).map(OsStr::to_string_lossy);
        self.language.family == Family::Plain
            || names.chain(signs.map(Into::into)).any(|sign| log.contains(&*sign))
    }

    /// Makes a compiler's messages name the user's file rather than its stand-in.
    fn with_own_path(&self, mut log: String, product: &Path, stand_in: Option<&StandIn>) -> String {
        if let Some(StandIn { name, .. }) = stand_in {
            let own = self.source.path.to_string_lossy();
            log = log
                .replace(&*product.join(name).to_string_lossy(), &own)
                .replace(&format!("product/{name}"), &own);
        }
        match std::env::current_dir() {
            Ok(here) if here.parent().is_some() => log.replace(&format!("{}/", here.display()), ""),
            _ => log,
        }
    }

    fn launchable(&self, entry: Option<Entry>, stand_in: Option<&StandIn>) -> Result<Program> {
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
            if self.recipe.debug && matches!(self.language.family, Family::Java | Family::Kotlin) {
                argv.insert(1, "-ea".into());
            }
            Ok(Launch { argv, env: self.environment(stand_in.is_some()) })
        };
        let launch = launch_with(&[])?;
        let server = if self.tool.is_python && cfg!(target_os = "linux") {
            Some(launch_with(&["-c", FORK_SERVER_SCRIPT])?)
        } else {
            (entry.is_some() && folder.join(SERVES).exists()).then(|| launch.clone())
        };
        Ok(Program::new(launch, server, entry))
    }

    fn environment(&self, moved: bool) -> Vec<(OsString, OsString)> {
        let mut variables = vec![
            (self.symbol(), "1".into()),
            ("RUST_BACKTRACE", if self.recipe.debug { "1" } else { "0" }.into()),
            // Contest programs leak on purpose, and the check is slow.
            ("ASAN_OPTIONS", "detect_leaks=0:print_legend=0".into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
        ];
        if let Some(folder) = self.source.path.parent().filter(|_| moved) {
            variables.push(("PYTHONPATH", folder.into()));
        }
        variables.into_iter().map(|(name, value): (&str, OsString)| (name.into(), value)).collect()
    }
}
