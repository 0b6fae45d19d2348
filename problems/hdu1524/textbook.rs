//! The xor of Grundy values, found from the sinks backward: a vertex waits for all its successors.

#[path = "../plain.rs"]
mod plain;

fn grundy_values(successors: &[Vec<usize>]) -> Vec<usize> {
    let vertices = successors.len();
    let mut predecessors = vec![Vec::new(); vertices];
    for (vertex, targets) in successors.iter().enumerate() {
        for &target in targets {
            predecessors[target].push(vertex);
        }
    }
    let mut waiting: Vec<_> = successors.iter().map(Vec::len).collect();
    let mut ready: Vec<_> = (0..vertices).filter(|&vertex| waiting[vertex] == 0).collect();
    let mut grundy = vec![0; vertices];
    while let Some(vertex) = ready.pop() {
        let mut reachable = vec![false; vertices];
        for &target in &successors[vertex] {
            reachable[grundy[target]] = true;
        }
        grundy[vertex] = reachable.iter().position(|&reached| !reached).unwrap();
        for &source in &predecessors[vertex] {
            waiting[source] -= 1;
            if waiting[source] == 0 {
                ready.push(source);
            }
        }
    }
    grundy
}

fn main() {
    let mut input = plain::Input::read();
    let mut sums = Vec::new();
    while let Some(vertices) = input.unless_zero() {
        let grundy = grundy_values(&(0..vertices).map(|_| input.list()).collect::<Vec<_>>());
        for tokens in input.lists_until_zero() {
            sums.push(tokens.iter().fold(0, |sum, &vertex| sum ^ grundy[vertex]));
        }
    }
    plain::print_outcomes(sums.into_iter().map(|sum| sum != 0), ["WIN", "LOSE"]);
}
