//! A bundle that is known to compile alone.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};

use super::bundle::{self, Bundle, LocalOnly, Syntax};
use super::cache::{Entry, Key};
use super::languages::Row;
use super::tool::MissingTool;
use super::{Builder, CompileError, Program, Recipe, Site, Toolchain, make, own_files};
use crate::support::blob::Blob;
use crate::support::{paths, text};

const COMPILER_LINES: usize = 20;

/// A bundle, and what its compiler made of it.
struct Attempt {
    bundle: Bundle,
    built: Result<Program, CompileError>,
}

impl Toolchain {
    /// The leanest bundle that compiles, and its program if there is a compiler.
    pub fn bundle(&self, source: &Path, recipe: &Recipe, minify: bool) -> Result<(Bundle, Option<Program>)> {
        let mut whole = self.unchecked_bundle(source, recipe, minify)?;
        let Some(row) = recipe.languages.of(source) else { return Ok((whole, None)) };
        let (row, warning) = row.on(recipe.site);
        match self.leanest(&whole, &row, source, recipe, minify) {
            Ok(Attempt { mut bundle, built: Ok(program) }) => {
                bundle.warnings.extend(warning);
                Ok((bundle, Some(program)))
            }
            Ok(Attempt { bundle, built: Err(error) }) => Err(self.refusal(&bundle, error, source, recipe)?),
            Err(error) if error.is::<MissingTool>() => {
                whole.warnings.push(format!("the bundle was not compiled, and may be incomplete: {error}"));
                Ok((whole, None))
            }
            Err(error) => Err(error),
        }
    }

    pub fn unchecked_bundle(&self, source: &Path, recipe: &Recipe, minify: bool) -> Result<Bundle> {
        self.assemble(source, recipe, minify, &[])
    }

    fn assemble(&self, source: &Path, recipe: &Recipe, minify: bool, spared: &[PathBuf]) -> Result<Bundle> {
        let row = recipe.languages.of(source);
        let syntax = row.and_then(|row| row.language.syntax);
        let by_driver = match row.filter(|row| self.tool(row).is_ok()) {
            Some(row) => row.driver.bundle(&self.begin(row, source, recipe)?, minify)?,
            None => None,
        };
        let mut bundle = match (by_driver, row.zip(syntax)) {
            (Some(bundle), _) => bundle,
            (None, Some((row, syntax))) => {
                let folders =
                    own_files::header_folders(&row.language, &recipe.header_folders(&row.language.name));
                bundle::splice_sparing(source, syntax, &folders, LocalOnly::LeftOut, spared)?
            }
            (None, None) => Bundle::of(text::read(source)?).with_comments(minify),
        };
        if let Some(syntax) = syntax.filter(|_| minify) {
            bundle.text = bundle::minify(&bundle.text, syntax);
        }
        Ok(bundle)
    }

    /// Only the compiler knows what a program can do without.
    fn leanest(
        &self,
        whole: &Bundle,
        row: &Row,
        source: &Path,
        recipe: &Recipe,
        minify: bool,
    ) -> Result<Attempt> {
        let attempt = |bundle: Bundle| {
            let built = self.compile_alone(&bundle.text, row, source, recipe)?;
            anyhow::Ok(Attempt { bundle, built })
        };
        let mut best = None;
        if row.language.syntax == Some(Syntax::Rust) {
            let own = String::from_utf8_lossy(&text::read_bytes(source)?).into_owned();
            if let Some(text) = bundle::without_unused_modules(&whole.text, &own) {
                best = Some(attempt(Bundle { text, ..whole.clone() })?).filter(|lean| lean.built.is_ok());
            }
        }
        let mut spared = Vec::new();
        // The last first, since a header may need an earlier one.
        for header in whole.optional.iter().rev() {
            spared.push(header.clone());
            match attempt(self.assemble(source, recipe, minify, &spared)?)? {
                lean @ Attempt { built: Ok(_), .. } => best = Some(lean),
                _ => drop(spared.pop()),
            }
        }
        best.map_or_else(|| attempt(whole.clone()), Ok)
    }

    fn compile_alone(
        &self,
        text: &str,
        row: &Row,
        source: &Path,
        recipe: &Recipe,
    ) -> Result<Result<Program, CompileError>> {
        let name = Path::new(source.file_name().unwrap_or_default());
        let entry = self.store(name, text)?;
        let file = entry.path.join(name);
        let mut row = row.clone();
        own_files::strip_options(&mut row.language);
        let alone =
            Recipe { include: Vec::new(), bundle_of: Some(std::path::absolute(source)?), ..recipe.clone() };
        let mut build = self.begin(&row, &file, &alone)?;
        own_files::strip_search_paths(&mut build.environment);
        // The judge has the grader, and whatever that reads.
        let supplied =
            build.source.grader.iter().flat_map(|grader| alone.files_of(grader)).collect::<Vec<_>>();
        let is_stray = |read: &&PathBuf| **read != file && !self.cache.owns(read) && !supplied.contains(read);
        if let Some(stray) = build.source.files.iter().find(is_stray) {
            bail!("the bundle would still read {}; name that file in a plain `#include`", stray.display());
        }
        Ok(match make::program(build, row.driver)? {
            Ok(mut program) => {
                program.entries.push(entry);
                Ok(program)
            }
            Err(CompileError { log }) => {
                Err(CompileError { log: log.replace(&*paths::tidy(&file).to_string_lossy(), "(the bundle)") })
            }
        })
    }

    fn refusal(&self, bundle: &Bundle, error: CompileError, source: &Path, recipe: &Recipe) -> Result<Error> {
        // An error of the source's own is better shown at its own line.
        let (subject, log) = match self.build(source, recipe)? {
            Err(error) if recipe.site == Site::None => {
                (format!("{} does not compile", source.display()), error.log)
            }
            Err(error) => (
                format!("{} does not compile with the settings of {}", source.display(), recipe.site),
                error.log,
            ),
            Ok(_) => {
                let subject =
                    format!("{} compiles here, but its bundle does not compile alone", source.display());
                ([subject].into_iter().chain(bundle.omissions()).collect::<Vec<_>>().join("\n"), error.log)
            }
        };
        Ok(anyhow!("{subject}\n{}", log.lines().take(COMPILER_LINES).collect::<Vec<_>>().join("\n")))
    }

    /// Alone in a folder that is the same for the same text, so that its build is found again.
    fn store(&self, name: &Path, text: &str) -> Result<Entry> {
        let key = Key::default().with("bundle").with(name.as_os_str().as_encoded_bytes()).with(text);
        self.cache.find_or_make(&key, |folder| Blob::from(text.as_bytes()).save(&folder.join(name)))
    }
}
