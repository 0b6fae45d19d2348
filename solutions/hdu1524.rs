//! HDU 1524, "A Chess Game": tokens move along the edges of an acyclic graph.
//!
//! Each token is a game of its own, worth the mex of the vertices that it can move to.
//! O(vertices + edges) a graph, then O(tokens) a query.

mod fastio;
mod grundy;

fn grundy_value(vertex: usize, successors: &[Vec<usize>], known: &mut [Option<usize>]) -> usize {
    if let Some(value) = known[vertex] {
        return value;
    }
    let value = grundy::mex(successors[vertex].iter().map(|&next| grundy_value(next, successors, known)));
    known[vertex] = Some(value);
    value
}

fn grundy_table(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut known = vec![None; successors.len()];
    (0..successors.len()).map(|vertex| grundy_value(vertex, successors, &mut known)).collect()
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    while let Some(vertices @ 1..) = input.try_int::<usize>() {
        let successors: Vec<_> = (0..vertices).map(|_| input.list()).collect();
        let table = grundy_table(&successors);
        while let Some(tokens @ 1..) = input.try_int() {
            output.line(if grundy::sum(&table, &input.ints(tokens)) != 0 { "WIN" } else { "LOSE" });
        }
    }
}
