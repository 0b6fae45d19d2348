//! A Rust file's items, with as much of each as bundling needs.

use std::ops::Range;

use syn::{Attribute, TraitItem, UseTree, Visibility};

use super::syntax::{parsed, span_of};

pub struct Item {
    /// With its attributes and its documentation.
    pub span: Range<usize>,
    /// Empty if it has none.
    pub name: String,
    pub kind: Kind,
    /// The name and the span of each, inner ones too.
    attributes: Vec<(String, Range<usize>)>,
}

pub enum Kind {
    Module(Vec<Item>),
    Macro {
        name_span: Range<usize>,
    },
    MacroCall,
    ExternCrate {
        alias: Option<String>,
    },
    Use(Use),
    Type,
    Trait {
        members: Vec<String>,
    },
    /// The spans of its trait and its type.
    Impl {
        header: Vec<Range<usize>>,
    },
    Other,
}

#[derive(Default)]
pub struct Use {
    pub is_public: bool,
    /// What it imports by name, and each `as` name.
    pub names: Vec<String>,
    /// The last segment before each `*`.
    pub globs: Vec<String>,
}

impl Item {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| name == attribute)
    }

    /// Its `cfg` attributes, each followed by a space.
    pub fn conditions(&self, text: &str) -> String {
        let conditions = self.attributes.iter().filter(|(name, _)| name == "cfg");
        conditions.map(|(_, span)| format!("{} ", &text[span.clone()])).collect()
    }

    pub fn children(&self) -> &[Item] {
        if let Kind::Module(items) = &self.kind { items } else { &[] }
    }
}

/// Text that does not parse has none, and is left for the compiler to report.
pub fn items(text: &str) -> Vec<Item> {
    parsed(text, |file| file.items.iter().map(item).collect()).unwrap_or_default()
}

/// The items, and those of their modules at any depth.
pub fn flattened(items: &[Item]) -> Vec<&Item> {
    items.iter().flat_map(|item| [vec![item], flattened(item.children())].concat()).collect()
}

fn item(node: &syn::Item) -> Item {
    let (name, attributes, kind): (_, &[Attribute], _) = match node {
        syn::Item::Mod(module) => {
            let inside = module.content.iter().flat_map(|(_, items)| items);
            (Some(&module.ident), &module.attrs, Kind::Module(inside.map(item).collect()))
        }
        syn::Item::Macro(call) => match &call.ident {
            Some(name) => (Some(name), &call.attrs, Kind::Macro { name_span: span_of(name) }),
            None => (None, &[], Kind::MacroCall),
        },
        syn::Item::ExternCrate(link) => {
            let alias = link.rename.as_ref().map(|(_, alias)| alias.to_string());
            (Some(&link.ident), &link.attrs, Kind::ExternCrate { alias })
        }
        syn::Item::Use(import) => {
            let mut summary =
                Use { is_public: !matches!(import.vis, Visibility::Inherited), ..Use::default() };
            summary.add(&import.tree, "");
            (None, &[], Kind::Use(summary))
        }
        syn::Item::Trait(definition) => {
            let members = definition.items.iter().filter_map(member).collect();
            (Some(&definition.ident), &[], Kind::Trait { members })
        }
        syn::Item::Impl(block) => {
            let header = block.trait_.iter().map(|(path, _)| span_of(path)).chain([span_of(&block.self_ty)]);
            (None, &[], Kind::Impl { header: header.collect() })
        }
        syn::Item::Struct(definition) => (Some(&definition.ident), &[], Kind::Type),
        syn::Item::Enum(definition) => (Some(&definition.ident), &[], Kind::Type),
        syn::Item::Union(definition) => (Some(&definition.ident), &[], Kind::Type),
        syn::Item::Type(alias) => (Some(&alias.ident), &[], Kind::Other),
        syn::Item::Fn(function) => (Some(&function.sig.ident), &[], Kind::Other),
        syn::Item::Const(constant) => (Some(&constant.ident), &[], Kind::Other),
        syn::Item::Static(variable) => (Some(&variable.ident), &[], Kind::Other),
        _ => (None, &[], Kind::Other),
    };
    let named = |attribute: &Attribute| Some((attribute.path().get_ident()?.to_string(), span_of(attribute)));
    Item {
        span: span_of(node),
        name: name.map(ToString::to_string).unwrap_or_default(),
        kind,
        attributes: attributes.iter().filter_map(named).collect(),
    }
}

fn member(node: &TraitItem) -> Option<String> {
    match node {
        TraitItem::Fn(method) => Some(method.sig.ident.to_string()),
        TraitItem::Const(constant) => Some(constant.ident.to_string()),
        _ => None,
    }
}

impl Use {
    fn add(&mut self, tree: &UseTree, parent: &str) {
        match tree {
            UseTree::Path(path) => self.add(&path.tree, &path.ident.to_string()),
            UseTree::Group(group) => group.items.iter().for_each(|branch| self.add(branch, parent)),
            UseTree::Name(leaf) if leaf.ident == "self" => self.names.push(parent.to_owned()),
            UseTree::Name(leaf) => self.names.push(leaf.ident.to_string()),
            UseTree::Rename(leaf) => self.names.extend([leaf.ident.to_string(), leaf.rename.to_string()]),
            UseTree::Glob(_) => self.globs.push(parent.to_owned()),
        }
    }
}
