//! `judge gen`: the inputs that a run would use, printed or written as tests.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use crate::campaign::{Campaign, Candidate, Patience, Supply, Ticket};
use crate::cli::flags::GenOptions;
use crate::cli::report::style::{self, FAINT, count, paint};
use crate::problem::Problem;
use crate::support::{interrupt, paths};
use crate::toolchain::Toolchain;
use crate::trial::Role;

/// So many invalid inputs in a row mean that the validator will accept none.
const HOPELESS: u64 = 1000;

/// Guards a disk against `--exhaustive` on real bounds.
const MOST_FILES_UNASKED: u64 = 100_000;

pub fn run(problem: &Problem, options: &GenOptions) -> Result<()> {
    let plan = options.inputs.plan(&[])?;
    let mut roles = vec![Role::Generator, Role::Validator];
    if options.out.is_some() {
        roles.extend([Role::Reference, Role::Interactor]);
    }
    let (campaign, _) = Campaign::assemble(problem, &plan, &Toolchain::open()?, &drop, &roles, &[])?;
    let supply = Supply::new(&campaign, plan.shard)?;

    let (wanted, tickets): (u64, Box<dyn Iterator<Item = Ticket>>) = match (options.count, options.case) {
        (_, Some(case)) => (1, Box::new([Ticket::at(case.get() - 1)].into_iter())),
        (Some(total), _) => {
            (plan.shard.share_of(total.get()), Box::new(std::iter::from_fn(|| supply.take())))
        }
        (None, None) if plan.exhaustive => (u64::MAX, Box::new(std::iter::from_fn(|| supply.take()))),
        // A seed's first cases are the very smallest, so one of those would be a poor sample.
        (None, None) => (1, Box::new((20 + plan.seed % 80..).map(|own| Ticket::at(plan.shard.index(own))))),
    };
    let inputs = valid_inputs(&campaign, &supply, tickets).take(wanted as usize);
    match &options.out {
        Some(folder) => write_tests(&campaign, inputs, folder, wanted),
        None => {
            for input in inputs {
                input?.text.write_to(io::stdout().lock())?;
            }
            if options.inputs.seed.is_none() && io::stderr().is_terminal() {
                writeln!(anstream::stderr(), "{}", paint(FAINT, format!("seed {}", plan.seed)))?;
            }
            Ok(())
        }
    }
}

fn valid_inputs(
    campaign: &Campaign,
    supply: &Supply,
    tickets: impl Iterator<Item = Ticket>,
) -> impl Iterator<Item = Result<Candidate>> {
    let mut dropped_in_a_row = 0;
    let mut make = move |ticket| {
        interrupt::check()?;
        let input = supply.make(&mut campaign.crew.one(), ticket)?;
        dropped_in_a_row = if input.is_some() { 0 } else { dropped_in_a_row + 1 };
        if dropped_in_a_row == HOPELESS {
            bail!("{HOPELESS} inputs in a row were rejected as invalid");
        }
        Ok(input)
    };
    tickets.filter_map(move |ticket| make(ticket).transpose())
}

fn write_tests(
    campaign: &Campaign,
    inputs: impl Iterator<Item = Result<Candidate>>,
    folder: &Path,
    wanted: u64,
) -> Result<()> {
    // Shards number their files apart, so that they can share a folder.
    let number = |position: u64| campaign.plan.shard.index(position) + 1;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for file in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let taken = file.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok()?.checked_sub(1));
        if taken.is_some_and(|index| {
            campaign.plan.shard.owns(index) && campaign.plan.shard.share_of(index) < wanted
        }) {
            bail!("{} already exists, and gen overwrites nothing; name another folder", file.display());
        }
    }

    let (mut inputs, mut written, answered) = ((0..).zip(inputs), 0, AtomicU64::new(0));
    loop {
        let batch = inputs
            .by_ref()
            .take(campaign.plan.workers * 4)
            .map(|(position, input)| Ok((number(position), input?)));
        let batch = batch.collect::<Result<Vec<_>>>()?;
        if batch.is_empty() {
            break;
        }
        if wanted == u64::MAX && written >= MOST_FILES_UNASKED {
            bail!(
                "stopped after {}; narrow the input with --set, or ask for more with --count",
                count(written, "file")
            );
        }
        let saved = campaign.crew.map(&batch, |worker, (number, input)| {
            input.text.save(&folder.join(format!("{number}.in")))?;
            if let Some(answer) = campaign.answer(worker, input, Patience::Generous)? {
                answer.save(&folder.join(format!("{number}.ans")))?;
                answered.fetch_add(1, Relaxed);
            }
            Ok(())
        });
        saved.into_iter().collect::<Result<()>>()?;
        written += batch.len() as u64;
    }
    let (inputs, answers) = (count(written, "input"), count(answered.into_inner(), "answer"));
    let place = style::path(&paths::tidy(folder));
    Ok(writeln!(io::stdout(), "wrote {inputs} and {answers} of seed {} to {place}", campaign.plan.seed)?)
}
