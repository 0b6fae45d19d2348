//! Pictures of an input. Each has a caption that sums it up, which is all that a large graph gets.

mod bars;
mod graph;
mod grid;
mod points;

use std::io;

use maud::{Markup, html};

use crate::description::{Figure, Values};
use crate::problem::Problem;
use crate::support::blob::Blob;

const MOST_FIGURES: usize = 6;
/// Reading one takes many times its size in memory.
const LARGEST_INPUT: u64 = 16 << 20;

pub fn all(problem: &Problem, input: &Blob) -> io::Result<Markup> {
    let figures = match &problem.description {
        Some(description) if input.len() <= LARGEST_INPUT => {
            description.figures(&input.bytes()?, MOST_FIGURES)
        }
        _ => Vec::new(),
    };
    Ok(html! { @if !figures.is_empty() { div.figures { @for figure in &figures { (draw(figure)) } } } })
}

fn draw(figure: &Figure) -> Markup {
    match figure {
        Figure::Graph(graph) => graph::draw(graph),
        Figure::Grid { cells, row_lengths } => grid::draw(cells, row_lengths),
        Figure::Points { x, y, is_polygon } => points::draw(x, y, *is_polygon),
        Figure::Bars(values) => bars::draw(values),
    }
}

/// As in `from 1 to 9`.
fn extent(values: &Values) -> String {
    match values.range() {
        (least, most) if least == most => format!("all {}", values.spell(least)),
        (least, most) => format!("from {} to {}", values.spell(least), values.spell(most)),
    }
}

/// How far `value` is from `least` towards `most`. Any two may be too far apart for their own type.
fn share(value: i128, (least, most): (i128, i128)) -> f64 {
    value.abs_diff(least) as f64 / most.abs_diff(least).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::{Description, Sizes};

    #[test]
    fn every_generated_input_is_drawn_with_finite_places() {
        for source in [
            "n: 1..7, m: 0..12; graph n m directed loops multi { u v, w: -9..9 }",
            "n: 1..9, m: 0..14; c[n]: 0..9; graph n m multi { u v }",
            "n: 1..70; tree n directed { u v }",
            "n: 1..8; dag n { k, to[k] }",
            "n: 0..300; a[n]: -1e37..1e37; s: [ab]{1..200}",
            "h: 1..50; repeat h { k: 0..50, a[k]: 0..1 }",
            "n: 1..9; repeat n { x y: -1.0..1.0 }",
        ] {
            let description = Description::parse(source, "test").unwrap();
            let inputs = (0..60).map(|case| description.generate(1, case, Sizes::Mixed).unwrap());
            let figures = inputs.flat_map(|input| description.figures(input.text(), MOST_FIGURES));
            let drawn: String = figures.map(|figure| draw(&figure).into_string()).collect();
            assert!(drawn.matches("<svg").count() >= 30, "{source}");
            assert!(!drawn.contains("NaN") && !drawn.contains("inf"), "{source}");
        }
    }
}
