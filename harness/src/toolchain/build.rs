//! Finds one source's build in the cache, or makes it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, bail};

use super::cache::{Entry, Key, Stamp};
use super::language::{Family, Language};
use super::source::{self, Source, StandIn};
use super::template::Blanks;
use super::tool::Tool;
use super::workshop::Workshop;
use super::{CompileError, Program, Recipe, Toolchain};

pub const FORK_SERVER_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.o"));

/// Present in an entry whose binary has the fork server in it.
pub const SERVES: &str = ".serves";

/// Variables through which the environment changes what a compiler makes.
const COMPILER_VARIABLES: [&str; 7] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "JAVA_HOME", "CLASSPATH", "GOFLAGS"];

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

    pub fn symbol(&self) -> &'static str {
        if self.recipe.local { "LOCAL" } else { "ONLINE_JUDGE" }
    }

    pub fn flags(&self) -> Vec<OsString> {
        let mut flags: Vec<OsString> = self.language.flags.iter().map(OsString::from).collect();
        flags.extend(Blanks::default().text("{symbol}", self.symbol()).fill(&self.language.define));
        if self.recipe.debug {
            flags.extend(self.language.debug.iter().map(OsString::from));
        }
        flags
    }

    pub fn blanks(&self, folder: &Path, stand_in: Option<&StandIn>) -> Blanks {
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
}
