//! `judge gen`: the inputs that a run would use, printed or written as tests.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::flags::GenOptions;
use super::report;
use super::report::style::{self, FAINT, count, paint};
use crate::campaign::{Candidate, HuntOptions, InputSource, Inputs, Made, Oracle, Reply, Wait};
use crate::exec::WorkerPool;
use crate::problem::Problem;
use crate::support::{interrupt, paths};
use crate::toolchain::Toolchain;

/// So many invalid inputs in a row mean that the validator will accept none.
const HOPELESS: u64 = 1000;

/// Guards a disk against `--exhaustive` on real bounds.
const MOST_FILES_UNASKED: u64 = 100_000;

pub fn run(problem: &Problem, flags: &GenOptions) -> Result<()> {
    let options = &flags.inputs.options();
    let toolchain = &Toolchain::open()?;
    let pool = &WorkerPool::new(flags.inputs.workers.jobs, false)?;
    let out = || {
        flags
            .out
            .as_deref()
            .map(|folder| Oracle::new(problem, toolchain).map(|oracle| (folder, oracle)))
            .transpose()
    };
    let (inputs, out) = pool.threads.join(|| Inputs::new(problem, options, toolchain), out);
    let inputs = inputs?;
    let from = |first: u64| (first..).map(|place| options.shard.index(place));
    let (wanted, indices) = match (flags.count, flags.case) {
        (_, Some(case)) => (1, from(case.get() - 1).take(1)),
        (Some(total), _) => (options.shard.share_of(total.get()), from(0).take(usize::MAX)),
        (None, None) if options.exhaustive => (u64::MAX, from(0).take(usize::MAX)),
        // A seed's first cases are the very smallest, so one of those would be a poor sample.
        (None, None) => (1, from(30 + options.seed % 70).take(usize::MAX)),
    };
    let made = valid_inputs(inputs.source(options.shard), pool, indices);
    if let Some((folder, oracle)) = out? {
        return write_tests((&oracle, &inputs), pool, options, made, folder, wanted);
    }
    for input in made.take(wanted as usize) {
        input?.text.write_to(io::stdout().lock())?;
    }
    if flags.inputs.seed.is_none() && io::stderr().is_terminal() {
        writeln!(anstream::stderr(), "{}", paint(FAINT, format!("seed {}", options.seed)))?;
    }
    Ok(())
}

fn valid_inputs(
    source: impl InputSource,
    pool: &WorkerPool,
    mut indices: impl Iterator<Item = u64>,
) -> impl Iterator<Item = Result<Candidate>> {
    let mut next = move || {
        for _ in 0..HOPELESS {
            interrupt::check()?;
            match indices.next().map_or(Ok(Made::End), |index| source.make(&mut pool.one(), index))? {
                Made::Input(input) => return Ok(Some(input)),
                Made::End => return Ok(None),
                Made::Invalid(_) => {}
            }
        }
        bail!("{HOPELESS} inputs in a row were rejected as invalid")
    };
    std::iter::from_fn(move || next().transpose())
}

fn write_tests(
    (oracle, supply): (&Oracle, &Inputs),
    pool: &WorkerPool,
    HuntOptions { shard, seed, .. }: &HuntOptions,
    mut inputs: impl Iterator<Item = Result<Candidate>>,
    folder: &Path,
    wanted: u64,
) -> Result<()> {
    // Shards number their files apart, so that they can share a folder.
    let number = |position: u64| shard.index(position) + 1;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for file in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let taken = file.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok()?.checked_sub(1));
        if taken.is_some_and(|index| shard.owns(index) && shard.share_of(index) < wanted) {
            bail!("{} already exists, and gen overwrites nothing; name another folder", file.display());
        }
    }

    let mut written = 0;
    let mut answered = 0;
    let mut rejected = 0;
    loop {
        let size = (wanted - written).min(pool.size() as u64 * 4);
        let batch = inputs.by_ref().take(size as usize).collect::<Result<Vec<_>>>()?;
        if batch.is_empty() {
            break;
        }
        if wanted == u64::MAX && written >= MOST_FILES_UNASKED {
            bail!(
                "stopped after {}; narrow the input with --set, or ask for more with --count",
                count(written, "file")
            );
        }
        let replies = pool.map(&batch, |runner, input| {
            oracle.ask_for_keeps(runner, Some(supply), input, Wait::LongIfPromising)
        });
        if let Some(fault) = oracle.unexcused_crash(&mut pool.one())? {
            bail!(fault);
        }
        for (input, reply) in batch.iter().zip(replies) {
            let reply = reply?;
            if matches!(reply, Reply::Rejected(_)) {
                rejected += 1;
                ensure!(
                    rejected < HOPELESS * (written + 1),
                    "the reference rejected {rejected} inputs as invalid"
                );
                continue;
            }
            input.text.save(&folder.join(format!("{}.in", number(written))))?;
            if let Reply::Answer(answer) = reply {
                answer.text.save(&folder.join(format!("{}.ans", number(written))))?;
                answered += 1;
            }
            written += 1;
        }
    }
    oracle.warnings().iter().for_each(|warning| report::print_warning(&report::warning_in_words(warning)));
    let inputs = count(written, "input");
    let answers = count(answered, "answer");
    let place = style::path(&paths::tidy(folder));
    Ok(writeln!(io::stdout(), "wrote {inputs} and {answers} of seed {seed} to {place}")?)
}
