//! A bundle that is known to compile alone.

use std::path::Path;

use anyhow::{Result, bail};

use super::bundle::{self, Bundle, LocalOnly};
use super::cache::{Entry, Key};
use super::languages::Row;
use super::tool::MissingTool;
use super::{Builder, CompileError, Recipe, Site, Toolchain, make, own_files};
use crate::support::blob::Blob;
use crate::support::{paths, text};

const COMPILER_LINES: usize = 20;

impl Toolchain {
    pub fn bundle(&self, source: &Path, recipe: &Recipe, minify: bool) -> Result<Bundle> {
        let mut bundle = self.unchecked_bundle(source, recipe, minify)?;
        let Some(row) = recipe.languages.of(source) else { return Ok(bundle) };
        let (row, warning) = row.on(recipe.site);
        bundle.warnings.extend(warning);
        match self.compile_alone(&bundle.text, &row, source, recipe) {
            Err(error) if error.is::<MissingTool>() => {
                bundle.warnings.push(format!("the bundle was not compiled, and may be incomplete: {error}"));
            }
            result => result?,
        }
        Ok(bundle)
    }

    pub fn unchecked_bundle(&self, source: &Path, recipe: &Recipe, minify: bool) -> Result<Bundle> {
        let row = recipe.languages.of(source);
        let syntax = row.and_then(|row| row.language.syntax);
        let by_driver = match row.filter(|row| self.tool(row).is_ok()) {
            Some(row) => row.driver.bundle(&self.begin(row, source, recipe)?, minify)?,
            None => None,
        };
        let can_minify = syntax.is_some() || by_driver.is_some();
        let mut bundle = match (by_driver, row.zip(syntax)) {
            (Some(bundle), _) => bundle,
            (None, Some((row, syntax))) => {
                let folders = own_files::header_folders(&row.language, &recipe.include);
                Bundle::of(bundle::splice(source, syntax, &folders, LocalOnly::LeftOut)?)
            }
            (None, None) => Bundle::of(text::read(source)?),
        };
        if let Some(syntax) = syntax.filter(|_| minify) {
            bundle.text = bundle::minify(&bundle.text, syntax);
        }
        if minify && !can_minify {
            bundle.warnings.push("--minify cannot tell this file's comments, so they stay".into());
        }
        Ok(bundle)
    }

    fn compile_alone(&self, text: &str, row: &Row, source: &Path, recipe: &Recipe) -> Result<()> {
        let name = Path::new(source.file_name().unwrap_or_default());
        let entry = self.store(name, text)?;
        let file = entry.path.join(name);
        let mut row = row.clone();
        own_files::strip_options(&mut row.language);
        let alone =
            Recipe { include: Vec::new(), bundle_of: Some(std::path::absolute(source)?), ..recipe.clone() };
        let mut build = self.begin(&row, &file, &alone)?;
        own_files::strip_search_paths(&mut build.environment);
        if let Some(stray) = build.source.files.iter().find(|read| **read != file && !self.cache.owns(read)) {
            bail!("the bundle would still read {}; name that file in a plain `#include`", stray.display());
        }
        let Err(CompileError { log }) = make::program(build, row.driver)? else { return Ok(()) };
        // An error of the source's own is better shown at its own line.
        let (subject, log) = match self.build(source, recipe)? {
            Err(error) if recipe.site == Site::None => {
                (format!("{} does not compile", source.display()), error.log)
            }
            Err(error) => (
                format!("{} does not compile with the settings of {}", source.display(), recipe.site),
                error.log,
            ),
            Ok(_) => (
                format!("{} compiles here, but its bundle does not compile alone", source.display()),
                log.replace(&*paths::tidy(&file).to_string_lossy(), "(the bundle)"),
            ),
        };
        bail!("{subject}\n{}", log.lines().take(COMPILER_LINES).collect::<Vec<_>>().join("\n"))
    }

    /// Alone in a folder that is the same for the same text, so that its build is found again.
    fn store(&self, name: &Path, text: &str) -> Result<Entry> {
        let key = Key::default().with("bundle").with(name.as_os_str().as_encoded_bytes()).with(text);
        self.cache.find_or_make(&key, |folder| Blob::from(text.as_bytes()).save(&folder.join(name)))
    }
}
