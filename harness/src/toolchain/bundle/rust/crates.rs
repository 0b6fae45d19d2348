//! Makes a program's libraries into modules at its end, and mends the paths that this changes.
//!
//! An exported macro lands at the program's root, where its name may be taken. So it gets a name of
//! its own there, and its library offers it under the old one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::edit::{INDENT, Replacement, apply, indent};
use super::items::{closing, item_start, top_modules};
use super::lexer::{RustToken, code};

#[derive(Debug)]
pub struct Crate {
    pub name: String,
    pub root: PathBuf,
    /// Those that are turned on.
    pub features: Vec<String>,
    /// The user's own libraries that it may use: what it calls each, and that one's `name`.
    pub libraries: Vec<(String, String)>,
    /// What it calls the other crates that it may use.
    pub foreign: Vec<String>,
}

/// `all` begins with the program's own crate.
pub fn merge(all: &[Crate], program: String, expand: impl Fn(&Crate) -> Result<String>) -> Result<Merged> {
    let mut parts = vec![(&all[0], with_features(&program, &all[0].features))];
    for next in 0.. {
        let Some((user, text)) = parts.get(next) else { break };
        let named = |(alias, name): &(String, String)| {
            all[1..].iter().find(|own| own.name == *name && names(text, alias))
        };
        for library in user.libraries.iter().filter_map(named).collect::<Vec<_>>() {
            if parts[1..].iter().all(|(known, _)| known.name != library.name) {
                parts.push((library, with_features(&expand(library)?, &library.features)));
            }
        }
    }
    let mut merged =
        Merged { text: Rewrite::new(&all[0], &parts[0].1, false, &parts).run(), ..Merged::default() };
    for (library, text) in &parts[1..] {
        let body =
            Rewrite::new(library, text, true, &parts).run() + &macro_imports("pub use", &library.name, text);
        merged.text += &format!("\n#[allow(unused)]\nmod {} {{\n{}}}\n", library.name, indent(&body, INDENT));
    }
    for (part, text) in parts {
        merged.roots.push(part.root.clone());
        merged.foreign.extend(part.foreign.iter().filter(|name| names(&text, name)).cloned());
    }
    Ok(merged)
}

#[derive(Default)]
pub struct Merged {
    pub text: String,
    /// Of the crates that went in.
    pub roots: Vec<PathBuf>,
    /// The other crates that they name.
    pub foreign: BTreeSet<String>,
}

/// Whether a path in the text starts with this crate.
fn names(text: &str, name: &str) -> bool {
    let tokens = code(text);
    top_modules(text).iter().all(|module| module.name != name)
        && (0..tokens.len()).any(|at| tokens[at].text == name && path_start(&tokens, at).is_some())
}

/// If the word at `at` is the first of a path, where that path begins, with any leading `::`.
fn path_start(tokens: &[RustToken], at: usize) -> Option<usize> {
    let word = |offset: isize| {
        at.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or("", |own| own.text)
    };
    let follows_colons = (word(-2), word(-1)) == (":", ":");
    let ends_segment = word(-3) == ">" && tokens[at - 3].span.end == tokens[at - 2].span.start
        || word(-3).starts_with(char::is_alphabetic) && !BEFORE_A_PATH.contains(&word(-3));
    let is_path = (word(1), word(2)) == (":", ":") || matches!(word(-1), "use" | "crate");
    match follows_colons {
        _ if !is_path || word(-1) == "." && word(-2) != "." || word(-1) == "$" && word(0) != "crate" => None,
        true if ends_segment => None,
        true => Some(at - 2),
        false => Some(at),
    }
}

/// Keywords, after which `::` begins a path rather than goes on with one.
const BEFORE_A_PATH: [&str; 13] =
    ["use", "as", "in", "for", "impl", "dyn", "let", "mut", "if", "while", "match", "return", "const"];

/// The position of each exported macro's name.
fn exported_macros(tokens: &[RustToken]) -> Vec<usize> {
    let is_exported = |&at: &usize| {
        tokens[at].text == "macro_rules"
            && tokens[item_start(tokens, at)..at].iter().any(|own| own.text == "macro_export")
    };
    (0..tokens.len().saturating_sub(3)).filter(is_exported).map(|at| at + 2).collect()
}

fn exported_name(library: &str, name: &str) -> String {
    format!("__{library}_{}", name.trim_start_matches("r#"))
}

/// Brings a library's exported macros into scope under their old names.
fn macro_imports(keyword: &str, library: &str, text: &str) -> String {
    let tokens = code(text);
    let mut imports = BTreeSet::new();
    for name in exported_macros(&tokens) {
        let (attributes, name) = (conditions_of(text, &tokens, name - 2), tokens[name].text);
        imports.insert(format!("{attributes}{keyword} crate::{} as {name};\n", exported_name(library, name)));
    }
    imports.into_iter().collect()
}

/// The `cfg` attributes of the item whose keyword is at `keyword`.
fn conditions_of(text: &str, tokens: &[RustToken], keyword: usize) -> String {
    let conditions = (item_start(tokens, keyword)..keyword)
        .filter(|&at| tokens[at].text == "#" && tokens[at + 2].text == "cfg");
    conditions
        .map(|at| format!("{} ", &text[tokens[at].span.start..tokens[closing(tokens, at + 1)].span.end]))
        .collect()
}

struct Rewrite<'a> {
    own: &'a Crate,
    text: &'a str,
    tokens: Vec<RustToken<'a>>,
    is_library: bool,
    parts: &'a [(&'a Crate, String)],
}

impl<'a> Rewrite<'a> {
    fn new(own: &'a Crate, text: &'a str, is_library: bool, parts: &'a [(&'a Crate, String)]) -> Self {
        Self { own, text, tokens: code(text), is_library, parts }
    }

    fn run(&self) -> String {
        let mut changes: Vec<Replacement> = (0..self.tokens.len()).filter_map(|at| self.path(at)).collect();
        if self.is_library {
            changes
                .extend(exported_macros(&self.tokens).into_iter().flat_map(|name| self.exported_macro(name)));
        }
        apply(self.text, changes)
    }

    fn path(&self, at: usize) -> Option<Replacement> {
        let (tokens, word) = (&self.tokens, &self.tokens[at]);
        let start = path_start(tokens, at)?;
        if word.text == "crate" && self.is_library {
            return Some((word.span.clone(), format!("crate::{}", self.own.name)));
        }
        let (_, name) = self.own.libraries.iter().find(|(alias, _)| alias == word.text)?;
        let (_, library) = self.parts[1..].iter().find(|(part, _)| part.name == *name)?;
        if at < 2 || (tokens[at - 2].text, tokens[at - 1].text) != ("extern", "crate") {
            return Some((tokens[start].span.start..word.span.end, format!("crate::{name}")));
        }
        let (first, end) =
            (item_start(tokens, at - 2), at + tokens[at..].iter().position(|own| own.text == ";")?);
        let mut imports = match tokens[first..at].iter().any(|own| own.text == "macro_use") {
            true => macro_imports("#[allow(unused)] use", name, library),
            false => String::new(),
        };
        if end > at + 1 {
            imports += &format!("use crate::{name} as {};", tokens[end - 1].text);
        }
        Some((tokens[first].span.start..tokens[end].span.end, imports))
    }

    /// Renames it. The library's own code finds it by a macro of the old name, which passes everything on.
    fn exported_macro(&self, name: usize) -> [Replacement; 2] {
        let (tokens, old) = (&self.tokens, &self.tokens[name]);
        let (new, start) =
            (exported_name(&self.own.name, old.text), tokens[item_start(tokens, name - 2)].span.start);
        let conditions = conditions_of(self.text, tokens, name - 2);
        let relay = format!(
            "{conditions}macro_rules! {} {{ ($($all:tt)*) => {{ $crate::{new}! {{ $($all)* }} }} }}\n",
            old.text
        );
        [(start..start, relay), (old.span.clone(), new)]
    }
}

/// A bundle is compiled with no features, so each test for one is settled here.
fn with_features(text: &str, features: &[String]) -> String {
    let tokens = code(text);
    let conditions =
        (0..tokens.len().saturating_sub(2)).filter(|&at| matches!(tokens[at].text, "cfg" | "cfg_attr"));
    let inside = conditions.flat_map(|at| {
        let open = at + 1 + usize::from(tokens[at + 1].text == "!");
        tokens[open..=closing(&tokens, open)].windows(3)
    });
    let settle = |test: &[RustToken]| {
        let name = test[2].path().filter(|_| (test[0].text, test[1].text) == ("feature", "="))?;
        Some((
            test[0].span.start..test[2].span.end,
            if features.contains(&name) { "all()" } else { "any()" }.into(),
        ))
    };
    apply(text, inside.filter_map(settle).collect())
}
