//! Exact Grundy values up to 10^6 in seconds, by the sparse-space method.
//!
//! Call a value rare if it has an even number of ones under `MASK`, and common otherwise. A split is
//! then common only if exactly one of its parts is rare, so the few rare heaps yield every common value
//! in reach. The mask decides the speed alone: any other gives the same values.

#[path = "../plain.rs"]
mod plain;

const MASK: usize = !1;
/// A power of two, so that it bounds the xors as well. A value that reached it would panic.
const VALUES: usize = 512;

fn is_rare(value: usize) -> bool {
    (value & MASK).count_ones() & 1 == 0
}

fn next_value(grundy: &[u16], rare_heaps: &[usize]) -> usize {
    let heap = grundy.len();
    let split = |part: usize| usize::from(grundy[part] ^ grundy[heap - part]);
    let mut reached = [false; VALUES];
    for &part in rare_heaps.iter().filter(|&&part| 2 * part != heap) {
        reached[split(part)] = true;
    }
    let common = (0..VALUES).find(|&value| !is_rare(value) && !reached[value]).unwrap();
    // That is the mex, unless a rare value below it is out of reach. Most turn up early.
    let mut missing = reached[..common].iter().filter(|&&reached| !reached).count();
    for value in (1..heap.div_ceil(2)).map(split) {
        if missing == 0 {
            break;
        }
        missing -= usize::from(!reached[value] & (value < common));
        reached[value] = true;
    }
    reached.iter().position(|&reached| !reached).unwrap()
}

fn main() {
    let heaps = plain::Input::read().list();
    let (mut grundy, mut rare_heaps) = (vec![0], Vec::new());
    for heap in 1..=*heaps.iter().max().unwrap() {
        let value = next_value(&grundy, &rare_heaps);
        grundy.push(value as u16);
        if is_rare(value) {
            rare_heaps.push(heap);
        }
    }
    plain::print_outcomes(heaps.iter().map(|&heap| grundy[heap] != 0), ["first", "second"]);
}
