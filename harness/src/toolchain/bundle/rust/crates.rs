//! Makes a program's libraries into modules at its end, and mends the paths that this changes.
//!
//! An exported macro lands at the program's root, where its name may be taken. So it gets a name of
//! its own there, and its library offers it under the old one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;

use super::edit::{INDENT, Replacement, apply, indent};
use super::outline::{self, Item, Kind};
use super::syntax::{Token, tokens};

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
    let tokens = tokens(text);
    let is_that_module = |item: &Item| matches!(item.kind, Kind::Module(_)) && item.name == name;
    (0..tokens.len()).any(|at| tokens[at].text == name && path_start(&tokens, at).is_some())
        && !outline::items(text).iter().any(is_that_module)
}

/// If the word at `at` is the first of a path, where that path begins, with any leading `::`.
fn path_start(tokens: &[Token], at: usize) -> Option<usize> {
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

fn exported_name(library: &str, name: &str) -> String {
    format!("__{library}_{}", name.trim_start_matches("r#"))
}

/// Brings a library's exported macros into scope under their old names.
fn macro_imports(keyword: &str, library: &str, text: &str) -> String {
    let items = outline::items(text);
    let exported = outline::flattened(&items).into_iter().filter(|item| item.has("macro_export"));
    let import = |item: &Item| {
        let (conditions, name) = (item.conditions(text), &item.name);
        format!("{conditions}{keyword} crate::{} as {name};\n", exported_name(library, name))
    };
    exported.map(import).collect::<BTreeSet<_>>().into_iter().collect()
}

struct Rewrite<'a> {
    own: &'a Crate,
    text: &'a str,
    tokens: Vec<Token<'a>>,
    is_library: bool,
    parts: &'a [(&'a Crate, String)],
}

impl<'a> Rewrite<'a> {
    fn new(own: &'a Crate, text: &'a str, is_library: bool, parts: &'a [(&'a Crate, String)]) -> Self {
        Self { own, text, tokens: tokens(text), is_library, parts }
    }

    fn run(&self) -> String {
        let mut changes: Vec<Replacement> = (0..self.tokens.len()).filter_map(|at| self.path(at)).collect();
        for item in outline::flattened(&outline::items(self.text)) {
            match &item.kind {
                Kind::ExternCrate { alias } => changes.extend(self.extern_crate(item, alias.as_deref())),
                Kind::Macro { name_span } if self.is_library && item.has("macro_export") => {
                    changes.extend(self.exported_macro(item, name_span.clone()));
                }
                _ => {}
            }
        }
        apply(self.text, changes)
    }

    /// The real name and the text of the library that this crate calls `alias`, if it went in.
    fn library(&self, alias: &str) -> Option<(&str, &str)> {
        let (_, name) = self.own.libraries.iter().find(|(known, _)| known == alias)?;
        let (_, text) = self.parts[1..].iter().find(|(part, _)| part.name == *name)?;
        Some((name, text))
    }

    fn path(&self, at: usize) -> Option<Replacement> {
        let (tokens, word) = (&self.tokens, &self.tokens[at]);
        let start = path_start(tokens, at)?;
        if word.text == "crate" && self.is_library {
            return Some((word.span.clone(), format!("crate::{}", self.own.name)));
        }
        let (name, _) = self.library(word.text)?;
        let is_extern_crate = at >= 2 && (tokens[at - 2].text, tokens[at - 1].text) == ("extern", "crate");
        (!is_extern_crate).then(|| (tokens[start].span.start..word.span.end, format!("crate::{name}")))
    }

    fn extern_crate(&self, item: &Item, alias: Option<&str>) -> Option<Replacement> {
        let (name, library) = self.library(&item.name)?;
        let macros = item.has("macro_use").then(|| macro_imports("#[allow(unused)] use", name, library));
        let renaming = alias.map(|alias| format!("use crate::{name} as {alias};"));
        Some((item.span.clone(), macros.into_iter().chain(renaming).collect()))
    }

    /// Renames it. The library's own code finds it by a macro of the old name, which passes everything on.
    fn exported_macro(&self, item: &Item, name_span: Range<usize>) -> [Replacement; 2] {
        let (old, new) = (&item.name, exported_name(&self.own.name, &item.name));
        let conditions = item.conditions(self.text);
        let relay = format!(
            "{conditions}macro_rules! {old} {{ ($($all:tt)*) => {{ $crate::{new}! {{ $($all)* }} }} }}\n"
        );
        [(item.span.start..item.span.start, relay), (name_span, new)]
    }
}

/// A bundle is compiled with no features, so each test for one is settled here.
fn with_features(text: &str, features: &[String]) -> String {
    let tokens = tokens(text);
    let conditions =
        (0..tokens.len().saturating_sub(2)).filter(|&at| matches!(tokens[at].text, "cfg" | "cfg_attr"));
    let inside = conditions.flat_map(|at| {
        let rest = &tokens[at + 2 + usize::from(tokens[at + 1].text == "!")..];
        rest[..rest.iter().take_while(|token| token.depth > tokens[at].depth).count()].windows(3)
    });
    let settle = |test: &[Token]| {
        let name = test[2].string().filter(|_| (test[0].text, test[1].text) == ("feature", "="))?;
        Some((
            test[0].span.start..test[2].span.end,
            if features.contains(&name) { "all()" } else { "any()" }.into(),
        ))
    };
    apply(text, inside.filter_map(settle).collect())
}
