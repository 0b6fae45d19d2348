//! Inputs on which a standard library's hash table or sort is at its slowest.

use crate::description::model::Interval;
use crate::description::walk::Turn;

/// The sizes through which libstdc++'s hash tables grow.
const BUCKETS: [u32; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061, 712_697,
    1_447_153,
];

/// The size of a libstdc++ hash table while most of `count` keys go into it. Its multiples collide.
pub fn buckets_for(count: u64) -> i128 {
    BUCKETS.into_iter().find(|&size| u64::from(size) * 3 > count * 2).unwrap_or(BUCKETS[16]).into()
}

/// Java folds a key in half by xor, a `Long` twice, so the multiples of this share a bucket.
pub fn java_fold(range: Interval) -> i128 {
    if range.hi >> 48 > 0 { (1 << 32) + 1 } else { (1 << 16) + 1 }
}

/// CPython's hash tables, in which an integer is its own hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PythonTable {
    Dict,
    Set,
}

impl PythonTable {
    /// First keys that take each slot which the table tries for the lowest number, and then that number again
    /// and again. The result may lie outside the range.
    pub fn colliding(self, range: Interval, turn: Turn) -> i128 {
        let victim = range.nearest(0).max(0);
        // At this load a table has grown to its size, and not yet beyond.
        let filling = |size: u64| size * 11 / 20;
        let Some(size) = self.sizes().take_while(|&size| filling(size) <= turn.count * 2 / 3).last() else {
            return victim;
        };
        if turn.position >= filling(size) {
            return victim;
        }
        let slots_in_a_row = if self == Self::Set { 10 } else { 1 };
        let slot = probe(victim as u64, turn.position / slots_in_a_row) + turn.position % slots_in_a_row;
        let (slot, size) = (i128::from(slot % size), i128::from(size));
        victim.saturating_add(1 + (slot - victim % size - 1).rem_euclid(size))
    }

    fn sizes(self) -> impl Iterator<Item = u64> {
        let grown =
            move |&size: &u64| Some(if self == Self::Set && size < 1 << 17 { size * 4 } else { size * 2 });
        std::iter::successors(Some(8), grown)
    }
}

/// The slot of a key's try number `tries`, in the low 32 bits.
fn probe(hash: u64, mut tries: u64) -> u64 {
    let (mut slot, mut perturbation) = (hash as u32, hash >> 5);
    while perturbation > 0 && tries > 0 {
        slot = slot.wrapping_mul(5).wrapping_add(1).wrapping_add(perturbation as u32);
        (perturbation, tries) = (perturbation >> 5, tries - 1);
    }
    // The rest is `slot * 5 + 1` over and over, which is done by squaring.
    let (mut factor, mut addend) = (5u32, 1u32);
    while tries > 0 {
        if tries % 2 == 1 {
            slot = slot.wrapping_mul(factor).wrapping_add(addend);
        }
        (factor, addend, tries) =
            (factor.wrapping_mul(factor), addend.wrapping_mul(factor.wrapping_add(1)), tries / 2);
    }
    slot.into()
}

/// The rank of each position, such that the dual-pivot quicksort of Java 7 to 13 splits off only four values
/// at a time. It takes its pivots from five fixed places, and those are given the lowest ranks that are left.
pub fn ranks_against_java_sort(count: u64) -> Vec<u32> {
    const LEFT_TO_INSERTION_SORT: usize = 47;
    let count = count as usize;
    let mut origins: Vec<usize> = (0..count).collect();
    let mut left = 0;
    while count - left >= LEFT_TO_INSERTION_SORT {
        let (length, right) = (count - left, count - 1);
        let (middle, seventh) = (left.midpoint(right), length / 8 + length / 64 + 1);
        // These are the moves of one partition.
        let places = [middle - 2 * seventh, middle - seventh, middle, middle + seventh];
        let lowest = places.map(|place| origins[place]);
        for (place, from) in places.into_iter().zip([left + 2, left, left + 1, right]) {
            origins[place] = origins[from];
        }
        origins[right] = origins[left + 3];
        origins[left..left + 4].copy_from_slice(&lowest);
        left += 4;
    }
    let mut ranks = vec![0; count];
    (0..).zip(origins).for_each(|(rank, origin)| ranks[origin] = rank);
    ranks
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_table_of_libstdcxx_has_a_known_size() {
        assert_eq!([100_000, 200_000].map(buckets_for), [85_229, 172_933]);
    }

    #[test]
    fn the_keys_take_every_slot_that_a_dict_tries_for_the_last_one() {
        let (count, size) = (3000, 2048);
        for range in [Interval::new(-9, 1_000_000), Interval::new(1, 3000), Interval::new(77_777, 1_000_000)]
        {
            let key = |position| PythonTable::Dict.colliding(range, Turn { position, count });
            let victim = key(count - 1);
            let others: Vec<i128> = (0..count).map(key).filter(|&key| key != victim).collect();
            assert!(others.iter().all(|&key| range.contains(key)));
            let taken: HashSet<i128> = others.iter().map(|key| key % size).collect();
            let (mut slot, mut perturbation, mut tries) = (victim % size, victim, 0);
            while taken.contains(&slot) {
                perturbation >>= 5;
                (slot, tries) = ((slot * 5 + 1 + perturbation) % size, tries + 1);
            }
            assert!(tries > 1000, "{tries} tries from {}", range.lo);
        }
    }
}
