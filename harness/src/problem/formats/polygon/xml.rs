//! Finding things in `problem.xml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use crate::problem::formats::files;

/// The elements at a path such as `assets/checker` below `node`.
pub fn select<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn attribute<'a>(node: Node<'a, 'a>, path: &str, name: &str) -> Option<&'a str> {
    select(node, path).first()?.attribute(name)
}

pub fn field<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    let text = select(node, name).first().and_then(Node::text);
    text.map(str::trim).with_context(|| format!("{} has no <{name}>", place(node)))
}

pub fn place(node: Node) -> String {
    format!("<{}> on line {}", node.tag_name().name(), node.document().text_pos_at(node.range().start).row)
}

pub fn source(root: &Path, node: Node) -> Result<PathBuf> {
    let name = attribute(node, "source", "path").with_context(|| format!("{} has no source", place(node)))?;
    let language = attribute(node, "source", "type").unwrap_or_default();
    ensure!(!matches!(language, "python.2" | "python.pypy2"), "`{name}` is Python 2, which is not supported");
    files::named(root, name)
}
