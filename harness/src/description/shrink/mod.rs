//! Makes a failing input small.

use foldhash::HashSet;

use super::generate::generate_tiny;
use super::input::Input;
use super::model::Program;

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Fails,
    Passes,
    /// End the search.
    Stop,
}

pub fn shrink(
    program: &Program,
    mut best: Input,
    seed: u64,
    probe: &mut dyn FnMut(&Input) -> Probe,
) -> Input {
    let mut probed = HashSet::default();
    for candidate in (0..300).filter_map(|case| generate_tiny(program, seed, case, 6)) {
        if candidate.compare(&best).is_lt() && probed.insert(candidate.text().to_vec()) {
            match probe(&candidate) {
                Probe::Fails => best = candidate,
                Probe::Passes => {}
                Probe::Stop => break,
            }
        }
    }
    best
}

/// Knows only the pack of one, so far.
pub fn locate(program: &Program, original: &Input, _probe: &mut dyn FnMut(&Input) -> Probe) -> Option<u64> {
    (program.pack().is_some() && original.subcases() == 1).then_some(1)
}
