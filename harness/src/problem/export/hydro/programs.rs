//! Checkers, interactors and validators, named so that Hydro compiles them and ruling in words that it reads.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::compare::Comparison;
use crate::problem::export::draft::PackageDraft;
use crate::problem::{Helper, Problem, Protocol};
use crate::support::shapes::Words;
use crate::toolchain::{Builder, LanguageSettings, Languages, Recipe};

const TOKENS: &str = include_str!("tokens.cpp");
const WORDS: &str = include_str!("words.c");
/// Hydro tells a language by an extension that is its own name for it.
const EXTENSIONS: [(&str, &str); 8] = [
    ("c", "c"),
    ("cpp", "cc"),
    ("python", "py"),
    ("rust", "rs"),
    ("go", "go"),
    ("java", "java"),
    ("kotlin", "kt"),
    ("javascript", "js"),
];
/// From its usual C++ to its newest.
const STANDARDS: [(&str, Option<&str>); 3] =
    [("c++14", None), ("c++17", Some("cc.cc17")), ("c++20", Some("cc.cc20"))];

pub struct Programs<'d, 'a> {
    pub problem: &'a Problem,
    pub draft: &'d mut PackageDraft<'a>,
    /// What they need in their working directory.
    pub extra_files: Vec<String>,
}

impl Programs<'_, '_> {
    /// Gives `checker_type` and `checker`. Hydro itself compares only lines or bytes.
    pub fn comparing(&mut self, comparison: &Comparison) -> Result<(&'static str, Option<Value>)> {
        match &*comparison.to_string() {
            "lines" => return Ok(("default", None)),
            "exact" => return Ok(("strict", None)),
            name => ensure!(
                !comparison.minds_all_spacing(),
                "Hydro has no checker like `{name}`; choose another --format"
            ),
        }
        if comparison.minds_some_spacing() {
            self.draft.warnings.push(format!(
                "Hydro has no checker like `{comparison}`, so the package ignores all spacing"
            ));
        }
        let (absolute, relative) = comparison.errors().unwrap_or((-1.0, -1.0));
        let text = TOKENS
            .replace("IGNORE_CASE = false", &format!("IGNORE_CASE = {}", comparison.ignores_case()))
            .replace(
                "ABSOLUTE = -1, RELATIVE = -1",
                &format!("ABSOLUTE = {absolute:e}, RELATIVE = {relative:e}"),
            );
        self.draft.text("checker.cc", text);
        Ok(("testlib", Some(json!("checker.cc"))))
    }

    /// Adds one whose exit code is all that Hydro wants, and gives the setting that names it.
    pub fn as_it_is(&mut self, role: &str, helper: &Helper) -> Result<Value> {
        let text = self.draft.bundle(&helper.source)?;
        self.add(role, helper, text)
    }

    /// The same, for one whose ruling must be put into testlib's words.
    pub fn in_words(&mut self, role: &str, helper: &Helper) -> Result<Value> {
        let text = self.draft.bundle(&helper.source)?;
        let is_cms = u8::from(helper.protocol == Protocol::Cms);
        let words = WORDS.replace("HYDRO_HEEDS_CMS 0", &format!("HYDRO_HEEDS_CMS {is_cms}"));
        let (script, interpreter) = match self.problem.recipe.language_name(&helper.source) {
            "c" | "cpp" => return self.add(role, helper, words + &text),
            "python" => (format!("{role}.py"), "python3"),
            "javascript" => (format!("{role}.js"), "node"),
            "executable" if text.starts_with("#!") => {
                (format!("{role}.sh"), text[2..].lines().next().unwrap_or_default())
            }
            other => bail!(
                "a {role} in {other} cannot be made to rule in Hydro's words; write it in C, C++ or Python"
            ),
        };
        let command: String =
            interpreter.split_whitespace().chain([&*script]).map(|word| format!("{word:?}, ")).collect();
        let main = format!(
            "int main(int count, char **paths) {{\n    \
             const char *command[] = {{{command}paths[1], paths[2], paths[3], 0}};\n    \
             hydro_execvp(command[0], command);\n    return HYDRO_FAILED;\n}}\n"
        );
        self.draft.text(format!("{role}.cc"), words + &main);
        self.draft.text(&script, &text);
        self.extra_files.push(script);
        self.add_files_of(helper)?;
        Ok(json!(format!("{role}.cc")))
    }

    fn add(&mut self, role: &str, helper: &Helper, text: String) -> Result<Value> {
        let language = self.problem.recipe.language_name(&helper.source);
        let extension =
            EXTENSIONS.iter().find_map(|&(known, extension)| (known == language).then_some(extension));
        let extension = extension.or(helper.source.extension().and_then(|extension| extension.to_str()));
        let file = format!(
            "{role}.{}",
            extension
                .with_context(|| format!("Hydro tells a {role}'s language by its extension; give it one"))?
        );
        self.draft.text(&file, text);
        self.add_files_of(helper)?;
        let newer = if language == "cpp" { self.standard_for(&helper.source)? } else { None };
        Ok(newer.map_or(json!(file), |language| json!({ "file": file, "lang": language })))
    }

    fn add_files_of(&mut self, helper: &Helper) -> Result<()> {
        self.extra_files.extend(helper.files.iter().map(|(name, _)| name.clone()));
        self.draft.files_of("", helper)
    }

    /// Hydro's name for the oldest C++ that compiles it, unless that is its usual one.
    fn standard_for(&self, source: &Path) -> Result<Option<&'static str>> {
        let mut log = String::new();
        for (standard, language) in STANDARDS {
            let flags = LanguageSettings {
                flags: Some(Words(vec![format!("-std={standard}")])),
                ..LanguageSettings::default()
            };
            let usual = self.problem.language_settings.get("cpp").cloned().unwrap_or_default();
            let languages = Languages::new(&BTreeMap::from([("cpp".into(), flags.over(usual))]))?;
            let recipe = Recipe {
                include: self.problem.recipe.include.clone(),
                ..Recipe::new(languages, self.problem.recipe.memory)
            };
            match self.draft.toolchain.build(source, &recipe)? {
                Ok(_) => return Ok(language),
                Err(error) => log = error.log,
            }
        }
        let gist: Vec<&str> = log.lines().take(10).collect();
        bail!(
            "{} does not compile as C++20, the newest that Hydro has\n{}",
            source.display(),
            gist.join("\n")
        )
    }
}
