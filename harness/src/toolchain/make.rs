//! Finds one source's build in the cache, or makes it.

use std::path::{MAIN_SEPARATOR, Path};

use anyhow::{Result, ensure};

use super::build::Build;
use super::build_dir::{BuildDir, Compiled, OVERWORKED};
use super::cache::{Entry, Key};
use super::dependency::Dependency;
use super::driver::{Driver, GRADER_FAULT};
use super::languages::native::FORK_SERVER;
use super::source::{self, StandIn};
use super::{CompileError, Program, dialect};
use crate::exec::os::files::{self, Stamp};

pub fn program(mut build: Build, driver: &dyn Driver) -> Result<Result<Program, CompileError>> {
    let stamps = build.source.stamps();
    build.stand_in = driver.stand_in(&build)?;
    if build.language.build.is_empty() && build.stand_in.is_none() {
        return driver.program(&build, Path::new("")).map(Ok);
    }
    let key = key(&build, driver)?;
    let launchable = |entry: Entry| {
        let mut program = driver.program(&build, &entry.path)?;
        program.warn(dialect::warning(&build, &entry.path));
        program.entries.push(entry);
        program.executable.is_traced = build.recipe.traced;
        Ok(Ok(program))
    };
    if let Some(entry) = build.cache.find(&key) {
        return launchable(entry);
    }
    let mut dir = BuildDir::open(build.cache, &build.environment)?;
    if let Err(log) = fill(&mut dir, &build, driver)? {
        let log = with_own_path(log, &build, &dir.product);
        let name = &build.language.name;
        ensure!(!log.contains(GRADER_FAULT), "{}", log.trim_end());
        ensure!(
            log.contains(OVERWORKED) || driver.blames_source(&build, &log),
            "the {name} compiler failed, and not over the source; check its settings\n{log}"
        );
        return Ok(Err(CompileError { log }));
    }
    if build.source.stamps() != stamps {
        // Saved again meanwhile, so the key may not describe what was compiled.
        dir.dependencies.push(Dependency::Unsettled);
    }
    launchable(dir.publish(&key, &build.source.files)?)
}

fn key(build: &Build, driver: &dyn Driver) -> Result<Key> {
    let builder = build.language.build.first().and_then(|name| Stamp::of(&which::which(name).ok()?));
    let commands = (&build.language.command, &build.language.build, build.dialects());
    let include: Vec<_> = build.recipe.include.iter().flat_map(std::path::absolute).collect();
    let roles = (&build.recipe.bundle_of, &build.source.grader);
    let kind = (build.recipe.debug, build.recipe.checked, build.recipe.for_debugger);
    let recipe = (build.recipe.symbol(), kind, include, roles);
    let mut key = Key::default()
        .with(env!("CARGO_PKG_VERSION"))
        .with(FORK_SERVER)
        .with(if build.recipe.traced { driver.tracer() } else { Vec::new() })
        .with(&build.tool.identity)
        .with(format!("{:?}", driver.link_flags(build)))
        .with(format!("{:?}", (commands, &build.language.run, build.flags(), builder, recipe)))
        .with(&build.environment.identity);
    for file in &build.source.files {
        key = key.with(file.as_os_str().as_encoded_bytes()).with(source::read(file)?);
    }
    Ok(key)
}

fn fill(dir: &mut BuildDir, build: &Build, driver: &dyn Driver) -> Result<Compiled> {
    if let Some(StandIn { name, text }) = &build.stand_in {
        dir.write(&dir.product.join(name), text)?;
        files::make_executable(&dir.product.join(name))?;
    }
    if build.language.build.is_empty() { Ok(Ok(String::new())) } else { dialect::compile(dir, build, driver) }
}

/// Makes a compiler's messages name the user's file rather than its stand-in.
fn with_own_path(mut log: String, build: &Build, product: &Path) -> String {
    if let Some(StandIn { name, .. }) = &build.stand_in {
        let source = build.source.path.to_string_lossy();
        log = log.replace(&*product.join(name).to_string_lossy(), &source);
        log = log.replace(&Path::new("product").join(name).display().to_string(), &source);
    }
    match std::env::current_dir() {
        Ok(here) if here.parent().is_some() => {
            log.replace(&format!("{}{MAIN_SEPARATOR}", here.display()), "")
        }
        _ => log,
    }
}
