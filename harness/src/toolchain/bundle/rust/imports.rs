//! Finds the places where a Rust file pulls in another, by rustc's rules for paths.

use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, ItemMod, Lit, Meta};

use super::syntax::{SyntaxError, Token, declared_modules, lex, parsed, span_of, tokens};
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

/// In the order of the text.
pub fn imports(text: &str, file: &Path, scope: &Scope) -> Result<Vec<Import>, SyntaxError> {
    let tokens = tokens(text);
    if tokens.is_empty() {
        lex(text)?;
    }
    let mut imports: Vec<Import> = (0..tokens.len()).filter_map(|at| inclusion(&tokens, at, file)).collect();
    // What `include!` reads may be an expression, which does not parse as a file.
    if !declared_modules(&tokens).is_empty() {
        imports.extend(parsed(text, |tree| {
            let mut finder = ModuleFinder { scope: scope.clone(), found: Vec::new() };
            finder.scope.optional |= Attributes::read(&tree.attrs).conditional;
            finder.visit_file(tree);
            finder.found
        })?);
    }
    imports.sort_by_key(|import| import.span.start);
    Ok(imports)
}

struct ModuleFinder {
    scope: Scope,
    found: Vec<Import>,
}

impl ModuleFinder {
    fn within(&mut self, scope: Scope, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        visit(self);
        self.scope = outer;
    }

    fn optionally(&mut self, visit: impl FnOnce(&mut Self)) {
        self.within(Scope { optional: true, ..self.scope.clone() }, visit);
    }

    /// Macros such as `cfg_if!` hold items, in brackets of their own syntax.
    fn visit_arguments(&mut self, arguments: TokenStream) {
        if let Ok(items) = syn::parse2::<syn::File>(arguments.clone()) {
            return self.visit_file(&items);
        }
        for tree in arguments {
            if let TokenTree::Group(group) = tree {
                self.visit_arguments(group.stream());
            }
        }
    }
}

impl Visit<'_> for ModuleFinder {
    fn visit_item_mod(&mut self, node: &ItemMod) {
        let (name, attributes) = (node.ident.to_string(), Attributes::read(&node.attrs));
        if node.content.is_some() {
            let inner = inline_module(&name, attributes, &self.scope);
            self.within(inner, |finder| visit::visit_item_mod(finder, node));
        } else {
            let span = span_of(&node.mod_token).start..span_of(node).end;
            self.found.push(module(&name, span, attributes, &self.scope));
        }
    }

    fn visit_block(&mut self, node: &syn::Block) {
        self.optionally(|finder| visit::visit_block(finder, node));
    }

    fn visit_macro(&mut self, node: &syn::Macro) {
        self.optionally(|finder| finder.visit_arguments(node.tokens.clone()));
    }
}

impl Attributes {
    fn read(all: &[Attribute]) -> Attributes {
        let mut attributes = Attributes::default();
        for attribute in all {
            let arguments = attribute.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated);
            let arguments = arguments.unwrap_or_default();
            if attribute.path().is_ident("cfg") {
                attributes.conditional = true;
                attributes.needs_local |=
                    arguments.iter().any(|condition| condition.path().is_ident("LOCAL"));
            } else if attribute.path().is_ident("cfg_attr") {
                attributes.configured_paths.extend(arguments.iter().filter_map(path_in));
            } else if let Some(path) = path_in(&attribute.meta) {
                attributes.path = Some((path, span_of(attribute)));
            }
        }
        attributes
    }
}

/// The value of `path = "…"`.
fn path_in(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok().filter(|pair| pair.path.is_ident("path"))?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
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

/// These macros may stand anywhere, in other macros and in attributes too. A file that is missing is left for
/// the compiler to report.
fn inclusion(tokens: &[Token], at: usize, file: &Path) -> Option<Import> {
    let [name, bang, open, argument, close, ..] = &tokens[at..] else { return None };
    let is_call = matches!(name.text, "include" | "include_str" | "include_bytes")
        && (bang.text, open.text, close.text) == ("!", "(", ")");
    let target = folder_of(file).join(is_call.then(|| argument.string())??);
    let qualifiers = tokens[..at].iter().rev().take_while(|t| matches!(t.text, ":" | "std" | "core")).count();
    let first = if qualifiers >= 3 { at - 3 } else { at };
    let opens_statement = first == 0 || matches!(tokens[first - 1].text, ";" | "{" | "}" | "]");
    let semicolon = tokens.get(at + 5).filter(|token| opens_statement && token.text == ";");
    let pulled = match tokens[at].text {
        "include_str" => Pulled::Text,
        "include_bytes" => Pulled::Bytes,
        _ => Pulled::Code { statement_end: semicolon.map(|token| token.span.end) },
    };
    let scope = Scope::beside(&target, true);
    Some(Import {
        span: tokens[first].span.start..tokens[at + 4].span.end,
        pulled,
        candidates: vec![(target, scope)],
    })
}
