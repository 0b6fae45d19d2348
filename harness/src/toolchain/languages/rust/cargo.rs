//! The Cargo project around a source. Cargo builds only the libraries; the source itself is compiled as any other.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use cargo_metadata::{DependencyKind, Message, Metadata, Node, Package, PackageId, Target};

use crate::exec::Run;
use crate::support::paths;
use crate::toolchain::bundle::{self, Crate};
use crate::toolchain::languages::prelude::*;
use crate::toolchain::tool;

/// How Cargo's log begins the line that names a package with errors.
pub const FAILED: &str = "error: could not compile";

pub struct Project {
    manifest: PathBuf,
    metadata: Metadata,
    package: PackageId,
}

/// A crate that another may use, under that name.
type Extern<'a> = (String, &'a Package);

/// The nearest manifest above a source.
pub fn manifest_of(source: &Path) -> Option<PathBuf> {
    paths::upwards(paths::folder_of(source))
        .map(|folder| folder.join("Cargo.toml"))
        .find(|file| file.is_file())
}

impl Project {
    /// `None` unless the source lies in a package.
    pub fn around(source: &Path, build: &Build, dir: &mut BuildDir) -> Result<Option<Project>> {
        let Some(manifest) = manifest_of(source) else { return Ok(None) };
        // Or the crates of every platform would be downloaded.
        let host = build.tool.identity.lines().find_map(|line| line.strip_prefix("host: "));
        let mut arguments = words("metadata --format-version 1");
        arguments.extend(host.map(|host| format!("--filter-platform={host}")));
        let run = cargo(&manifest, build, dir, &arguments)?;
        if !run.succeeded() {
            bail!(
                "cargo cannot read {}\n{}",
                manifest.display(),
                String::from_utf8_lossy(&run.stderr).trim_end()
            );
        }
        let metadata: Metadata =
            serde_json::from_reader(run.stdout.reader()).context("cannot read `cargo metadata`")?;
        let package = metadata
            .packages
            .iter()
            .find(|package| package.manifest_path == manifest)
            .map(|package| package.id.clone());
        Ok(package.map(|package| Project { manifest, metadata, package }))
    }

    pub fn edition(&self) -> &str {
        self.metadata[&self.package].edition.as_str()
    }

    /// Whether a compiler's log names one of the crates that the source may use.
    pub fn has_crate_in(&self, log: &str) -> bool {
        self.links_of_program().iter().any(|(name, _)| log.contains(&format!("`{name}")))
    }

    /// Builds the libraries, and gives the flags that let rustc find them. A bundle gets only foreign ones.
    pub fn flags(&self, build: &Build, dir: &mut BuildDir) -> Result<Result<Vec<OsString>, String>> {
        let mut links = self.links_of_program();
        if build.recipe.bundle_of.is_some() {
            links.extend(self.own_libraries().flat_map(|(package, _)| self.links(&package.id)));
            links.retain(|(_, package)| !is_own(package));
        }
        let libraries = match self.build(&links, build, dir)? {
            Ok(libraries) => libraries,
            Err(log) => return Ok(Err(log)),
        };
        self.inputs().iter().for_each(|file| dir.consult(file));
        let mut flags = vec![format!("-Ldependency={}/release/deps", self.target_folder(build))];
        let linked: HashMap<_, _> = links
            .iter()
            .rev()
            .filter_map(|(name, package)| Some((name, libraries.get(&package.id)?)))
            .collect();
        flags.extend(linked.iter().map(|(name, file)| format!("--extern={name}={file}")));
        flags.extend(self.features(&self.package).iter().map(|name| format!("--cfg=feature=\"{name}\"")));
        Ok(Ok(flags.into_iter().map(OsString::from).collect()))
    }

    /// The program's crate, and then each library that is the user's own.
    pub fn crates(&self, source: &Path) -> Vec<Crate> {
        let describe = |package: &Package, name: &str, root: &Path, links: Vec<Extern>| {
            let (own, foreign): (Vec<_>, Vec<_>) =
                links.into_iter().partition(|(_, package)| is_own(package));
            Crate {
                name: name.to_owned(),
                root: root.to_owned(),
                features: self.features(&package.id),
                libraries: own
                    .into_iter()
                    .filter_map(|(alias, package)| Some((alias, crate_name(library(package)?))))
                    .collect(),
                foreign: foreign.into_iter().map(|(alias, _)| alias).collect(),
            }
        };
        let program = describe(&self.metadata[&self.package], "", source, self.links_of_program());
        let libraries = self.own_libraries().map(|(package, target)| {
            describe(package, &crate_name(target), target.src_path.as_ref(), self.links(&package.id))
        });
        [program].into_iter().chain(libraries).collect()
    }

    fn build(
        &self,
        links: &[Extern],
        build: &Build,
        dir: &mut BuildDir,
    ) -> Result<Result<HashMap<PackageId, String>, String>> {
        if links.is_empty() {
            return Ok(Ok(HashMap::new()));
        }
        let mut arguments = words("build --release --lib --quiet --message-format=json-render-diagnostics");
        arguments.push(format!("--target-dir={}", self.target_folder(build)));
        // rustc must be able to link what they give, and checks reach into them too.
        let profile = [
            "lto=false".into(),
            "panic='unwind'".into(),
            format!("debug={}", u8::from(build.recipe.is_instrumented())),
            format!("debug-assertions={}", build.recipe.debug),
            format!("overflow-checks={}", build.recipe.is_instrumented()),
        ];
        arguments.extend(profile.iter().map(|setting| format!("--config=profile.release.{setting}")));
        arguments.extend(
            links.iter().map(|(_, package)| format!("--package={}@{}", package.name, package.version)),
        );
        let run = cargo(&self.manifest, build, dir, &arguments)?;
        let log = String::from_utf8_lossy(&run.stderr).into_owned();
        if self.own_libraries().any(|(package, _)| log.contains(&format!("{FAILED} `{}`", package.name))) {
            return Ok(Err(log));
        }
        if !run.succeeded() {
            bail!("cargo cannot build the crates of {}\n{}", self.manifest.display(), log.trim_end());
        }
        let built =
            Message::parse_stream(run.stdout.reader()).flatten().filter_map(|message| match message {
                Message::CompilerArtifact(own) if !own.target.is_custom_build() => {
                    let file = own.filenames.iter().find(|file| file.extension() != Some("rmeta"))?;
                    Some((own.package_id, own.profile.opt_level != "0", file.to_string()))
                }
                _ => None,
            });
        // A crate that a procedural macro also uses is built twice, and not optimised for that.
        let mut built: Vec<_> = built.collect();
        built.sort_by_key(|&(_, is_optimised, _)| is_optimised);
        Ok(Ok(built.into_iter().map(|(id, _, file)| (id, file)).collect()))
    }

    /// Apart from the user's own builds, and from ours with other settings, so that neither undoes the other.
    fn target_folder(&self, build: &Build) -> String {
        let kind = match build.recipe {
            recipe if recipe.debug => "-debug",
            recipe if recipe.checked.is_some() => "-checked",
            _ => "",
        };
        let symbol = build.recipe.symbol().unwrap_or("plain");
        format!("{}/judge/{}{kind}", self.metadata.target_directory, symbol.to_lowercase())
    }

    /// The files whose change calls for a new build of the libraries.
    fn inputs(&self) -> Vec<PathBuf> {
        let root = self.metadata.workspace_root.as_std_path();
        let mut files = vec![root.join("Cargo.toml"), root.join("Cargo.lock")];
        for package in self.metadata.packages.iter().filter(|package| package.source.is_none()) {
            let built = package
                .targets
                .iter()
                .filter(|target| target.is_custom_build() || Some(*target) == library(package));
            files.extend(
                built.flat_map(|target| bundle::sources(target.src_path.as_ref(), Syntax::Rust, &[])),
            );
            files.push(package.manifest_path.clone().into());
        }
        files
    }

    fn own_libraries(&self) -> impl Iterator<Item = (&Package, &Target)> {
        self.metadata
            .packages
            .iter()
            .filter(|package| is_own(package))
            .filter_map(|package| Some((package, library(package)?)))
    }

    fn links_of_program(&self) -> Vec<Extern<'_>> {
        let package = &self.metadata[&self.package];
        let own = library(package).map(|target| (crate_name(target), package));
        own.into_iter().chain(self.links(&self.package)).collect()
    }

    fn links(&self, package: &PackageId) -> Vec<Extern<'_>> {
        let dependencies = self.node(package).into_iter().flat_map(|node| &node.deps);
        let ordinary = dependencies
            .filter(|dependency| dependency.dep_kinds.iter().any(|role| role.kind == DependencyKind::Normal));
        ordinary.map(|dependency| (dependency.name.clone(), &self.metadata[&dependency.pkg])).collect()
    }

    fn features(&self, package: &PackageId) -> Vec<String> {
        self.node(package).into_iter().flat_map(|node| &node.features).map(ToString::to_string).collect()
    }

    fn node(&self, package: &PackageId) -> Option<&Node> {
        self.metadata.resolve.as_ref()?.nodes.iter().find(|node| node.id == *package)
    }
}

/// Whether its text can go into a bundle: it lies on a path, and is no procedural macro.
fn is_own(package: &Package) -> bool {
    package.source.is_none() && !package.targets.iter().any(Target::is_proc_macro)
}

fn library(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib() || target.is_proc_macro())
}

fn crate_name(target: &Target) -> String {
    target.name.replace('-', "_")
}

/// Runs where rustc will, so that a version manager gives both the same toolchain. So the project's settings are named.
fn cargo(manifest: &Path, build: &Build, dir: &mut BuildDir, arguments: &[String]) -> Result<Run> {
    let mut argv = vec![tool::locate("cargo".as_ref(), build.language)?.into_os_string()];
    argv.extend(arguments.iter().map(OsString::from));
    argv.extend(["--color=never".into(), "--manifest-path".into(), manifest.into()]);
    let settings: Vec<_> = manifest.ancestors().map(|folder| folder.join(".cargo/config.toml")).collect();
    for file in settings.into_iter().rev().filter(|file| file.is_file()) {
        argv.extend(["--config".into(), file.into()]);
    }
    let mut environment = build.environment.clone();
    environment.set("RUSTC", &build.tool.command[0]);
    let define = build.recipe.symbol().map(|symbol| format!("--cfg={symbol}"));
    environment.set("CARGO_ENCODED_RUSTFLAGS", define.unwrap_or_default());
    dir.run_tool(&environment.launch(argv))
}
