//! A small tree, drawn as one.

use termtree::{GlyphPalette, Tree};

use crate::cli::report::style::{FAINT, paint};
use crate::description::{Figure, Graph, Visit};
use crate::problem::Problem;
use crate::support::blob::Blob;

/// A smaller one is plain from its edges, and a larger one would push the verdict off the screen.
const VERTICES: std::ops::RangeInclusive<u64> = 3..=20;
const LARGEST_INPUT: usize = 4096;
/// A tree may come after a few arrays.
const FIGURES_TRIED: usize = 8;

const GLYPHS: GlyphPalette = GlyphPalette { item_indent: "─ ", skip_indent: "  ", ..GlyphPalette::new() };

/// No lines unless the input holds just one tree.
pub fn drawn(problem: &Problem, input: &Blob) -> Vec<String> {
    let text = input.in_memory().filter(|text| text.len() <= LARGEST_INPUT);
    let figures =
        problem.description.as_ref().zip(text).map(|(known, text)| known.figures(text, FIGURES_TRIED));
    let trees: Vec<&Graph> = (figures.iter().flatten())
        .filter_map(
            |figure| if let Figure::Graph(graph) = figure { graph.is_tree.then_some(graph) } else { None },
        )
        .collect();
    match trees[..] {
        [tree] if VERTICES.contains(&tree.vertices) => {
            subtree(tree, &tree.search(), 0).to_string().lines().map(String::from).collect()
        }
        _ => Vec::new(),
    }
}

fn subtree(tree: &Graph, visits: &[Visit], position: usize) -> Tree<String> {
    let is_child = |&other: &usize| visits[other].from.is_some_and(|(parent, _)| parent == position);
    let children = (0..visits.len()).filter(is_child).map(|child| subtree(tree, visits, child));
    Tree::new(label(tree, &visits[position])).with_glyphs(GLYPHS).with_leaves(children)
}

/// The vertex, with its own value and those of the edge above it.
fn label(tree: &Graph, &Visit { vertex, from, .. }: &Visit) -> String {
    let edge = from.map(|(_, edge)| edge);
    let arrow = match edge.filter(|_| tree.is_directed) {
        Some(edge) if tree.edges[edge][1] == vertex => "→ ",
        Some(_) => "← ",
        None => "",
    };
    let own = tree.vertex_values.iter().filter_map(|field| Some((&field.name, tree.value_of(vertex)?)));
    let of_edge = edge.iter().flat_map(|&edge| {
        tree.edge_values.iter().map(move |field| (&field.name, field.spell(field.values[edge])))
    });
    let values: String =
        own.chain(of_edge).map(|(name, value)| paint(FAINT, format!("  {name}={value}"))).collect();
    format!("{arrow}{}{values}", tree.name_of(vertex))
}
