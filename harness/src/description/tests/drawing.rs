//! What is found to draw in an input.

use crate::description::{Description, Figure, Values};

/// Each figure as a line.
fn figures(description: &str, input: &str) -> Vec<String> {
    let spell = |field: &Values| {
        let values: Vec<String> = field.values.iter().map(|&value| field.spell(value)).collect();
        format!("{}={}", field.name, values.join(","))
    };
    let line = |figure: &Figure| match figure {
        Figure::Graph(graph) => {
            let joint = if graph.is_directed { '>' } else { '-' };
            let edge =
                |&[tail, head]: &[u64; 2]| format!("{}{joint}{}", graph.name_of(tail), graph.name_of(head));
            let values = graph.edge_values.iter().chain(&graph.vertex_values).map(spell);
            let parts: Vec<String> = graph.edges.iter().map(edge).chain(values).collect();
            format!(
                "{} of {}: {}",
                if graph.is_tree { "tree" } else { "graph" },
                graph.vertices,
                parts.join(" ")
            )
        }
        Figure::Grid { cells, row_lengths } => format!("grid {row_lengths:?} {}", spell(cells)),
        Figure::Points { x, y, is_polygon } => {
            format!("{} {} {}", if *is_polygon { "polygon" } else { "points" }, spell(x), spell(y))
        }
        Figure::Bars(bars) => format!("bars {}", spell(bars)),
    };
    Description::parse(description, "test").unwrap().figures(input.as_bytes(), 9).iter().map(line).collect()
}

#[test]
fn each_shape_of_input_has_its_figure() {
    let cases: [(&str, &str, &[&str]); 16] = [
        ("n: 1..9; a[n]: -1.0..9.0", "2 -0.5 3", &["bars a=-0.5,3.0"]),
        ("n: 1..9; repeat n { w v: 1..9 }", "2 1 2 3 4", &["bars w=1,3", "bars v=2,4"]),
        ("n: 1..9; repeat n { X Y: 1..9, r: 1..9 }", "1 1 2 3", &["points X=1 Y=2", "bars r=3"]),
        ("n: 3..9; polygon n convex { a b: 0..9 }", "3 0 0 2 0 0 2", &["polygon a=0,2,0 b=0,0,2"]),
        ("s: [ab]{1..9}", "ba", &["grid [2] s=b,a"]),
        ("h w: 1..9; repeat h { row: [.#]{w} }", "2 1 . #", &["grid [1, 1] row=.,#"]),
        ("n: 1..9; rows[n]: [.#]{2}", "2 .# ##", &["grid [2, 2] rows=.,#,#,#"]),
        ("n: 1..9; repeat n { k: 0..9, a[k]: 1..9 }", "2 0 2 5 6", &["grid [0, 2] a=5,6"]),
        ("n: 2..9; tree n { u v, w: 1..9 }", "3 1 2 7 3 2 8", &["tree of 3: 1-2 3-2 w=7,8"]),
        ("n: 2..9; c: [RB]{n}; tree n { u v }", "2 BR 2 1", &["grid [2] c=B,R", "tree of 2: 2-1 c=B,R"]),
        ("n: 2..9; p[n-1]: 1..index", "4 1 1 3", &["tree of 4: 1-2 1-3 3-4"]),
        ("n: 2..9; repeat n-1 { p: 0..index-1, w: 1..9 }", "2 0 5", &["tree of 2: 0-1 w=5"]),
        ("n: 1..9, m: 0..9; graph n m directed from 0 { u v }", "4 1 2 0", &["graph of 4: 2>0"]),
        ("n: 1..9; dag n { k, to[k] }", "3 2 2 3 0 1 2", &["graph of 3: 1>2 1>3 3>2"]),
        ("t: 1..9; cases t { n: 1..9; a[n]: 1..9 }", "2 1 5 2 6 7", &["bars a=5", "bars a=6,7"]),
        ("t: 1..9; repeat t { n: 2..9; tree n { u v } }", "1 2 1 2", &["tree of 2: 1-2", "bars n=2"]),
    ];
    for (description, input, wanted) in cases {
        assert_eq!(figures(description, input), wanted, "{description}");
    }
}

#[test]
fn queries_of_several_kinds_and_invalid_inputs_have_none() {
    assert_eq!(figures(r#"q: 1..9; repeat q { "1", x: 1..9 | "2" }"#, "2 1 5 2"), [""; 0]);
    assert_eq!(figures("n: 1..9; a[n]: 1..9", "2 1 10"), [""; 0]);
}
