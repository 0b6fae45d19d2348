//! A tree or a graph in layers, as `dagre` lays it out.

use std::collections::{BTreeMap, HashMap};

use dagre::graph::GraphOptions;
use dagre::layout::types::{GraphLabel, LabelPos};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use indicatif::HumanCount;
use maud::{Markup, html};

use super::extent;
use crate::cli::report::page::svg::{self, px};
use crate::cli::report::style::count;
use crate::description::{Graph, Visit};

/// Beyond these a drawing shows nothing, and takes long.
const MOST_VERTICES: u64 = 60;
const MOST_EDGES: usize = 90;
const RADIUS: f64 = 14.0;
const ARROW: f64 = 9.0;
/// How far a loop stands out.
const LOOP: f64 = 22.0;

type Place = [f64; 2];
type Layout = dagre::graph::Graph<NodeLabel, EdgeLabel>;

pub fn draw(graph: &Graph) -> Markup {
    let visits = graph.search();
    let is_small = (1..=MOST_VERTICES).contains(&graph.vertices) && graph.edges.len() <= MOST_EDGES;
    is_small.then(|| picture(graph, &visits)).flatten().unwrap_or_else(|| summary(graph, &visits))
}

fn caption(graph: &Graph) -> String {
    let directed = if graph.is_directed { "directed " } else { "" };
    let vertices =
        format!("{} {}", HumanCount(graph.vertices), if graph.vertices == 1 { "vertex" } else { "vertices" });
    match graph.is_tree {
        true => format!("a {directed}tree of {vertices}"),
        false => format!("a {directed}graph of {vertices} and {}", count(graph.edges.len() as u64, "edge")),
    }
}

fn summary(graph: &Graph, visits: &[Visit]) -> Markup {
    let isolated = graph.vertices.saturating_sub(visits.len() as u64);
    let components = isolated + visits.iter().filter(|visit| visit.from.is_none()).count() as u64;
    let leaves = visits.iter().filter(|visit| visit.degree == 1).count() as u64;
    let most =
        |measure: fn(&Visit) -> usize| HumanCount(visits.iter().map(measure).max().unwrap_or(0) as u64);
    html! {
        figure {
            figcaption { (caption(graph)) }
            ul {
                @if !graph.is_tree { li { (count(components, "component")) } }
                li { "depth " (most(|visit| visit.depth)) ", breadth first from the lowest vertex" }
                li { "highest degree " (most(|visit| visit.degree)) ", and " (HumanCount(leaves)) " of degree 1" }
                @for field in graph.edge_values.iter().filter(|field| field.are_numbers()) {
                    li { (field.name) " " (extent(field)) }
                }
            }
        }
    }
}

/// The edges between one pair of vertices, which are drawn as one.
struct Strand {
    upper: u64,
    lower: u64,
    /// It leads from the lower to the upper.
    is_turned: bool,
    label: String,
}

/// They go away from the root, unless their directions are the point.
fn strands(graph: &Graph, visits: &[Visit]) -> Vec<Strand> {
    let order: HashMap<u64, usize> = visits.iter().map(|visit| visit.vertex).zip(0..).collect();
    let mut parallel = BTreeMap::<_, Vec<usize>>::new();
    for (edge, &[tail, head]) in graph.edges.iter().enumerate() {
        let is_turned = (graph.is_tree || !graph.is_directed) && order[&tail] > order[&head];
        let ends = if is_turned { (head, tail) } else { (tail, head) };
        parallel.entry((ends, is_turned && graph.is_directed)).or_default().push(edge);
    }
    let label = |edges: &[usize]| match edges.len() {
        times @ 2.. if graph.edge_values.is_empty() => format!("×{times}"),
        _ => edges.iter().map(|&edge| graph.label_of(edge)).collect::<Vec<_>>().join(" | "),
    };
    let strand = |(((upper, lower), is_turned), edges): (_, Vec<usize>)| Strand {
        upper,
        lower,
        is_turned,
        label: label(&edges),
    };
    parallel.into_iter().map(strand).collect()
}

fn picture(graph: &Graph, visits: &[Visit]) -> Option<Markup> {
    let strands = strands(graph, visits);
    let layout = lay_out(graph, &strands);
    let centre = |vertex: u64| layout.node(&vertex.to_string()).and_then(|node| Some([node.x?, node.y?]));

    let mut shapes = Vec::new();
    let mut labels = Vec::new();
    for Strand { upper, lower, is_turned, label } in &strands {
        let laid = layout.edge(&upper.to_string(), &lower.to_string(), None)?;
        let [from, to] = [centre(*upper)?, centre(*lower)?];
        let bends = laid.points.get(1..laid.points.len().saturating_sub(1)).unwrap_or_default();
        let (mut route, label_at) = if upper == lower {
            let far = from[0] + vertex_width(graph, *upper) / 2.0 + LOOP;
            (loop_beside(from, far), [far + 4.0 + svg::width_of(label) / 2.0, from[1]])
        } else if graph.is_tree {
            (vec![from, to], between(from, to, 0.58))
        } else {
            let route = [from].into_iter().chain(bends.iter().map(|bend| [bend.x, bend.y])).chain([to]);
            (route.collect(), [laid.x?, laid.y?])
        };
        if *is_turned {
            route.reverse();
        }
        shapes.push(draw_edge(route, graph.is_directed));
        labels.extend((!label.is_empty()).then(|| svg::label(label_at, "halo weight", label)));
    }
    for vertex in 0..graph.vertices {
        let [x, y] = centre(vertex)?;
        shapes.push(html! { circle.vertex cx=(px(x)) cy=(px(y)) r=(RADIUS) {} });
        labels.push(svg::label([x, y], "", &graph.name_of(vertex).to_string()));
        labels.extend(
            graph.value_of(vertex).map(|value| svg::label([x + RADIUS + 3.0, y], "halo start own", &value)),
        );
    }

    let names: Vec<&str> = graph.edge_values.iter().map(|field| &*field.name).collect();
    let mut caption = caption(graph);
    caption.extend((!names.is_empty()).then(|| format!(", with {} on each edge", names.join(", "))));
    caption.extend(
        graph.vertex_values.iter().map(|field| format!(", with {}[v] beside each vertex v", field.name)),
    );
    let whole = layout.graph_label::<GraphLabel>()?;
    Some(svg::figure(
        &caption,
        [whole.width, whole.height],
        html! { @for part in shapes.iter().chain(&labels) { (part) } },
    ))
}

/// With room for its value on both sides, since it is laid out by its centre.
fn vertex_width(graph: &Graph, vertex: u64) -> f64 {
    2.0 * (RADIUS + graph.value_of(vertex).map_or(0.0, |value| svg::width_of(&value)))
}

fn lay_out(graph: &Graph, strands: &[Strand]) -> Layout {
    let mut layout = Layout::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for vertex in 0..graph.vertices {
        let size =
            NodeLabel { width: vertex_width(graph, vertex), height: 2.0 * RADIUS, ..NodeLabel::default() };
        layout.set_node(vertex.to_string(), Some(size));
    }
    for Strand { upper, lower, label, .. } in strands {
        let width = svg::width_of(label) + if upper == lower { LOOP } else { 1.0 };
        let height = if label.is_empty() { 1.0 } else { 12.0 };
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        layout.set_edge(upper.to_string(), lower.to_string(), Some(label), None);
    }
    let spacing = LayoutOptions {
        nodesep: 22.0,
        edgesep: 16.0,
        ranksep: if graph.is_tree && graph.edge_values.is_empty() { 20.0 } else { 40.0 },
        marginx: 8.0,
        marginy: 8.0,
        // Children then stay in the order of their numbers.
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut layout, Some(spacing));
    layout
}

/// From a vertex out to `far` on its right, and back.
fn loop_beside([x, y]: Place, far: f64) -> Vec<Place> {
    let shoulder = x + (far - x) * 0.75;
    vec![[x, y], [shoulder, y - RADIUS * 0.8], [far, y], [shoulder, y + RADIUS * 0.8], [x, y]]
}

/// A smooth line through the route, whose ends are the centres of two vertices.
fn draw_edge(mut route: Vec<Place>, is_directed: bool) -> Markup {
    let last = route.len() - 1;
    let (centre, before) = (route[last], route[last - 1]);
    let back = |length: f64| between(centre, before, length / distance(centre, before));
    let (tip, base) = (back(RADIUS), back(RADIUS + ARROW));
    route[last] = if is_directed { base } else { tip };

    // At each bend the curve is parallel to the line between that bend's neighbours.
    let handle = |at: usize, towards: usize, away: usize| {
        let reach = distance(route[at], route[towards]) / distance(route[away], route[towards]) / 3.0;
        [0, 1].map(|axis| route[at][axis] + (route[towards][axis] - route[away][axis]) * reach)
    };
    let stretch = |from: usize| {
        let handles =
            [handle(from, from + 1, from.saturating_sub(1)), handle(from + 1, from, (from + 2).min(last))];
        format!("C{}", svg::points(handles.into_iter().chain([route[from + 1]])))
    };
    let side = [(tip[1] - base[1]) * 0.45, (base[0] - tip[0]) * 0.45];
    let corners = [tip, [base[0] + side[0], base[1] + side[1]], [base[0] - side[0], base[1] - side[1]]];
    html! {
        path.edge d={ "M" (svg::points([route[0]])) @for from in 0..last { (stretch(from)) } } {}
        @if is_directed { polygon.arrow points=(svg::points(corners)) {} }
    }
}

fn between(from: Place, to: Place, share: f64) -> Place {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// Never so little that it cannot be divided by.
fn distance(from: Place, to: Place) -> f64 {
    f64::hypot(to[0] - from[0], to[1] - from[1]).max(1.0)
}
