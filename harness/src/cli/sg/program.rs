//! Explores a game whose moves a program lists.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::campaign::{Event, Stage};
use crate::cli::report::Progress;
use crate::exec::os;
use crate::exec::{MB, Runner, WorkerPool};
use crate::games::graph::{MoveGraph, Parts, Position};
use crate::problem::Problem;
use crate::problem::catalog::{Place, Target};
use crate::problem::settings::Settings;
use crate::support::blob::Blob;
use crate::toolchain::Toolchain;
use crate::trial::{HelperProgram, Role};

/// Positions that one worker asks about at once.
const HAND: usize = 32;
/// A game that leads ever further away, one position at a time, would take minutes to reach the other limits.
const MOST_ROUNDS: usize = 10_000;

pub fn explore(file: &Path, graph: &mut MoveGraph) -> Result<()> {
    os::catch_interrupts()?;
    let target = Target { word: file.into(), id: "moves".into(), place: Place::Source(file.into()) };
    let problem = Problem::load(target, &Settings::default())?;
    let pool = WorkerPool::new(None, false)?;
    let mut program = HelperProgram::new(Role::MoveProgram, file, &problem, &Toolchain::open()?)?;
    program.limits.output = 4 * MB;
    let progress = Progress::new(true);
    progress.observe(Event::Stage { stage: Stage::Positions, total: None });
    for _ in 0..MOST_ROUNDS {
        let round: Vec<Position> = graph.unexplored().take(4 * HAND * pool.size()).cloned().collect();
        if round.is_empty() {
            return Ok(());
        }
        let hands: Vec<&[Position]> = round.chunks(HAND).collect();
        for hand in pool.map(&hands, |runner, hand| ask(runner, &program, hand)) {
            for (position, output) in hand? {
                let name = &program.name;
                graph
                    .explore(options(&output).with_context(|| {
                        format!("at position `{position}`, {name} printed no position")
                    })?)?;
                progress.observe(Event::Step);
            }
        }
    }
    match graph.unexplored().next() {
        Some(far) => bail!(
            "the game is too large: position `{far}` is about {MOST_ROUNDS} moves away, and play goes on"
        ),
        None => Ok(()),
    }
}

fn ask(runner: &mut Runner, program: &HelperProgram, hand: &[Position]) -> Result<Vec<(Position, Blob)>> {
    let inputs: Vec<Blob> = hand.iter().map(|position| format!("{position}\n").as_bytes().into()).collect();
    runner.expect(&inputs.iter().map(|input| program.job(input)).collect::<Vec<_>>());
    let answer = |(position, input): (&Position, &Blob)| {
        let output = runner.quickly(|runner| match program.run(runner, program.job(input))? {
            run if run.succeeded() => Ok(run.stdout),
            run => Err(anyhow!(program.fault(&run, None)).context(format!("at position `{position}`"))),
        });
        Ok((position.clone(), output?))
    };
    hand.iter().zip(&inputs).map(answer).collect()
}

fn options(output: &Blob) -> Result<Vec<Parts>> {
    let bytes = output.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| line.parse().map_err(|why| anyhow!("line {number}: {why}"))).collect()
}
