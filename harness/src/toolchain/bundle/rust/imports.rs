//! Finds the places where a Rust file pulls in another, by rustc's rules for paths.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::lexer::{RustLexeme, RustToken, code};
use crate::toolchain::bundle::folder_of;

/// Where the modules declared at some place are looked for.
#[derive(Clone)]
pub struct Scope {
    /// The base of `mod x;`.
    modules: PathBuf,
    /// The base of `#[path]`.
    paths: PathBuf,
    /// A `cfg` or a macro may discard this code, so its files need not exist.
    pub optional: bool,
}

impl Scope {
    /// For a file whose modules lie beside it: a crate's root, a `mod.rs`, or one named by a path.
    pub fn beside(file: &Path, optional: bool) -> Self {
        Self::folder(folder_of(file).into(), optional)
    }

    fn folder(folder: PathBuf, optional: bool) -> Self {
        Self { modules: folder.clone(), paths: folder, optional }
    }
}

pub struct Import {
    /// `mod x;`, or the call of the macro.
    pub span: Range<usize>,
    pub pulled: Pulled,
    /// The files that it may mean, each with the scope of that file's own modules.
    pub candidates: Vec<(PathBuf, Scope)>,
}

pub enum Pulled {
    Module {
        path_attribute: Option<Range<usize>>,
        needs_local: bool,
    },
    /// A module whose file depends on a `cfg_attr`.
    ConfiguredModule,
    /// `include!`; as a statement or an item, with the offset past its semicolon.
    Code {
        statement_end: Option<usize>,
    },
    Text,
    Bytes,
}

/// What the attributes before an item say.
#[derive(Default)]
struct Attributes {
    conditional: bool,
    needs_local: bool,
    path: Option<(String, Range<usize>)>,
    configured_paths: Vec<String>,
}

pub fn imports(text: &str, file: &Path, scope: &Scope) -> Vec<Import> {
    let tokens = code(text);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    let (mut scope, mut outer_scopes) = (scope.clone(), Vec::new());
    let mut attributes = Attributes::default();
    let mut imports = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        at += match words[at..] {
            ["#", "!", "[", "cfg", ..] => {
                scope.optional = true;
                1
            }
            ["#", "[", ..] => attributes.read(&tokens[at..]),
            ["mod", name, ";", ..] if tokens[at + 1].kind == RustLexeme::Word => {
                let span = tokens[at].span.start..tokens[at + 2].span.end;
                imports.push(module(name, span, std::mem::take(&mut attributes), &scope));
                3
            }
            ["mod", name, "{", ..] => {
                let inner = inline_module(name, std::mem::take(&mut attributes), &scope);
                outer_scopes.push(std::mem::replace(&mut scope, inner));
                3
            }
            ["include" | "include_str" | "include_bytes", "!", "(", _, ")", ..] => {
                imports.extend(inclusion(&tokens, at, file, scope.optional || attributes.conditional));
                5
            }
            [word @ ("{" | "}" | ";"), ..] => {
                attributes = Attributes::default();
                if word == "{" {
                    outer_scopes.push(scope.clone());
                    scope.optional = true;
                } else if word == "}" {
                    scope = outer_scopes.pop().unwrap_or(scope);
                }
                1
            }
            _ => 1,
        };
    }
    imports
}

impl Attributes {
    /// Takes note of the attribute that opens `tokens`, and returns how many tokens to pass.
    fn read(&mut self, tokens: &[RustToken]) -> usize {
        let end = tokens.iter().position(|token| token.text == "]").unwrap_or(1);
        let mut paths = tokens[..end].windows(3).filter(|w| w[0].text == "path").filter_map(|w| w[2].path());
        match tokens.get(2).map(|token| token.text) {
            Some("cfg") => {
                self.conditional = true;
                self.needs_local |= tokens.get(4).is_some_and(|token| token.text == "LOCAL");
            }
            Some("cfg_attr") => self.configured_paths.extend(paths),
            Some("path") => self.path = paths.next().zip(Some(tokens[0].span.start..tokens[end].span.end)),
            _ => {}
        }
        // The rest is read as code, since `#[doc = include_str!(…)]` pulls in a file too.
        2
    }
}

fn module(name: &str, span: Range<usize>, attributes: Attributes, scope: &Scope) -> Import {
    let optional = scope.optional || attributes.conditional;
    let with_siblings = |file: PathBuf| (file.clone(), Scope::beside(&file, optional));
    let (path, path_attribute) = attributes.path.unzip();
    let mut candidates = if let Some(path) = path {
        vec![with_siblings(scope.paths.join(path))]
    } else {
        let folder = scope.modules.join(name.trim_start_matches("r#"));
        let flat = Scope { modules: folder.clone(), paths: scope.modules.clone(), optional };
        vec![(folder.with_extension("rs"), flat), with_siblings(folder.join("mod.rs"))]
    };
    candidates.extend(attributes.configured_paths.iter().map(|path| with_siblings(scope.paths.join(path))));
    let is_plain = attributes.configured_paths.is_empty();
    Import {
        span,
        pulled: if is_plain {
            Pulled::Module { path_attribute, needs_local: attributes.needs_local }
        } else {
            Pulled::ConfiguredModule
        },
        candidates,
    }
}

fn inline_module(name: &str, attributes: Attributes, scope: &Scope) -> Scope {
    let folder = match attributes.path {
        Some((path, _)) => scope.paths.join(path),
        None => scope.modules.join(name.trim_start_matches("r#")),
    };
    Scope::folder(folder, scope.optional || attributes.conditional)
}

fn inclusion(tokens: &[RustToken], at: usize, file: &Path, optional: bool) -> Option<Import> {
    let target = folder_of(file).join(tokens[at + 3].path()?);
    let qualifiers = tokens[..at].iter().rev().take_while(|t| matches!(t.text, ":" | "std" | "core")).count();
    let first = if qualifiers >= 3 { at - 3 } else { at };
    let opens_statement = first == 0 || matches!(tokens[first - 1].text, ";" | "{" | "}" | "]");
    let semicolon = tokens.get(at + 5).filter(|token| opens_statement && token.text == ";");
    let pulled = match tokens[at].text {
        "include_str" => Pulled::Text,
        "include_bytes" => Pulled::Bytes,
        _ => Pulled::Code { statement_end: semicolon.map(|token| token.span.end) },
    };
    let scope = Scope::beside(&target, optional);
    Some(Import {
        span: tokens[first].span.start..tokens[at + 4].span.end,
        pulled,
        candidates: vec![(target, scope)],
    })
}
