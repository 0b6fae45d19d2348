//! The numbered sequence of generated inputs: random, exhaustive, or from the user's own program.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail};

use super::reach::Load;
use super::{Campaign, Shard};
use crate::description::{Bulk, Description, Input, Sizes, Spacing};
use crate::support::blob::{Blob, EMPTY};
use crate::support::diagnostic::Diagnostic;
use crate::toolchain::Program;
use crate::trial::{Call, Fault, Role, Ruling, Start, Worker};

/// An input, and what is known of it.
pub struct Candidate {
    pub text: Blob,
    /// Its structure, where there is a description.
    pub parsed: Option<Input>,
    pub load: Load,
    /// The reference within whose `set` it was generated.
    pub made_for: Option<usize>,
}

impl Candidate {
    pub fn described(input: Input) -> Candidate {
        let load = Load { bulk: input.bulk(), values: input.values(), is_full_size: input.is_full_size() };
        Candidate { text: input.text().into(), parsed: Some(input), load, made_for: None }
    }

    pub fn opaque(text: Blob) -> Candidate {
        let words = |bytes: &[u8]| {
            bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count() as u64
        };
        let values = text.in_memory().map_or(text.len() / 4, words);
        // Length stands in for magnitude, which only a description could tell.
        let bulk = Bulk { values, bits: (text.len() + 1).ilog2() };
        Candidate { text, parsed: None, load: Load { bulk, values, is_full_size: false }, made_for: None }
    }

    pub fn subcases(&self) -> u64 {
        self.parsed.as_ref().map_or(1, Input::subcases)
    }
}

pub struct GeneratorProgram {
    pub name: String,
    pub program: Program,
    pub arguments: Vec<String>,
}

/// A place in the sequence, taken by one worker.
pub struct Ticket {
    pub index: u64,
    enumerated: Option<Result<Input, Diagnostic>>,
}

impl Ticket {
    pub fn at(index: u64) -> Ticket {
        Ticket { index, enumerated: None }
    }
}

type Enumeration<'a> = Box<dyn Iterator<Item = (u64, Result<Input, Diagnostic>)> + Send + 'a>;

pub struct Supply<'a> {
    campaign: &'a Campaign<'a>,
    shard: Shard,
    taken: AtomicU64,
    enumeration: Option<Mutex<Enumeration<'a>>>,
}

impl<'a> Supply<'a> {
    pub fn new(campaign: &'a Campaign<'a>, shard: Shard) -> Result<Supply<'a>> {
        if !campaign.problem.can_generate() {
            bail!(
                "{} has no way to make inputs\n\
                 describe them, as in --input 'n: 1..2e5; a[n]: 1..1e9', or name a --generator",
                campaign.problem.target.id
            );
        }
        let enumeration = match (&campaign.description, campaign.plan.exhaustive) {
            (_, false) => None,
            (None, true) => bail!("--exhaustive needs a description of the input; give one with --input"),
            (Some(description), true) => {
                let ours = (0..).zip(description.enumerate()).filter(move |(index, _)| shard.owns(*index));
                Some(Mutex::new(Box::new(ours.fuse()) as Enumeration))
            }
        };
        Ok(Supply { campaign, shard, taken: AtomicU64::new(0), enumeration })
    }

    /// Tickets come in order. Only an exhaustive supply runs out.
    pub fn take(&self) -> Option<Ticket> {
        match &self.enumeration {
            Some(inputs) => {
                inputs.lock().unwrap().next().map(|(index, input)| Ticket { index, enumerated: Some(input) })
            }
            None => Some(Ticket::at(self.shard.index(self.taken.fetch_add(1, Ordering::Relaxed)))),
        }
    }

    /// `None` if the input is dropped as invalid.
    pub fn make(&self, worker: &mut Worker, ticket: Ticket) -> Result<Option<Candidate>> {
        let candidate = match (ticket.enumerated, &self.campaign.generator, &self.campaign.description) {
            (Some(input), ..) => Some(Candidate::described(input?)),
            (None, Some(generator), _) => self.run_generator(worker, generator, ticket.index)?,
            (None, None, Some(description)) => Some(self.generate(description, ticket.index)?),
            (None, None, None) => unreachable!("checked in `new`"),
        };
        match candidate {
            Some(candidate) if self.campaign.objection(worker, &candidate.text)?.is_none() => {
                Ok(Some(candidate))
            }
            _ => Ok(None),
        }
    }

    /// The cases take turns among the references' own ranges and the whole description.
    fn generate(&self, whole: &Description, index: u64) -> Result<Candidate> {
        let plan = self.campaign.plan;
        let narrow = if plan.sizes == Sizes::Max { &[][..] } else { &self.campaign.narrowings };
        let turns = narrow.len() as u64 + 1;
        let (round, turn) = (index / turns, index % turns);
        // Shifting each round keeps a shard from getting the same turn every time.
        let turn = (turn + scramble(round)) % turns;
        let (made_for, description) =
            narrow.get(turn as usize).map_or((None, whole), |(of, own)| (Some(*of), own));
        let input = description.generate(plan.seed ^ scramble(turn) << 32, round, plan.sizes)?;
        Ok(Candidate { made_for, ..Candidate::described(input) })
    }

    fn run_generator(
        &self,
        worker: &mut Worker,
        generator: &GeneratorProgram,
        index: u64,
    ) -> Result<Option<Candidate>> {
        // Small enough for `atoi`, and different for every case.
        let seed = ((scramble(self.campaign.plan.seed) + index + 1) % (1 << 31)).to_string();
        let mut words: Vec<String> =
            generator.arguments.iter().map(|word| word.replace("{seed}", &seed)).collect();
        if words == generator.arguments {
            words.push(seed);
        }
        let arguments = |_: &Path| words.iter().map(OsString::from).collect();
        let limits = self.campaign.oracle.limits;
        let call = Call { arguments: &arguments, ..Call::new(&generator.program, limits, &EMPTY) };
        let start = self.campaign.start_for(&EMPTY);
        let mut run = worker.run(call, start)?.0;
        if start == Start::Forked && !(run.succeeded() && run.stdout.len() > 0) {
            run = worker.run(call, Start::Fresh)?.0;
        }
        let fault = |input| {
            Fault::of_run(
                Role::Generator,
                &format!("{} {}", generator.name, words.join(" ")),
                &run,
                limits,
                input,
            )
        };
        if !run.succeeded() {
            return Err(fault(None).into());
        }
        if run.stdout.len() == 0 {
            return Err(Fault { cause: "printed nothing".into(), ..fault(None) }.into());
        }
        let (Some(whole), Some(narrowed)) = (&self.campaign.problem.description, &self.campaign.description)
        else {
            return Ok(Some(Candidate::opaque(run.stdout)));
        };
        let text = run.stdout.bytes()?;
        if let Err(invalid) = whole.read(&text, Spacing::Lenient) {
            let cause = format!(
                "printed an input that breaks the description: line {}: {}",
                invalid.line, invalid.message
            );
            return Err(Fault { cause, ..fault(Some(&run.stdout)) }.into());
        }
        let within_set = narrowed.read(&text, Spacing::Lenient).ok();
        Ok(within_set.map(|input| Candidate { text: run.stdout.clone(), ..Candidate::described(input) }))
    }
}

/// Spreads neighbouring numbers over 31 bits, and leaves 0 alone.
fn scramble(number: u64) -> u64 {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33
}

impl Campaign<'_> {
    /// What a validator program has against an input, if anything.
    pub fn objection(&self, worker: &mut Worker, input: &Blob) -> Result<Option<String>> {
        for validator in &self.validators {
            if let Ruling::Rejected(reason) = validator.validate(worker, input, self.start_for(input))? {
                return Ok(Some(format!("{} rejects it: {reason}", validator.name)));
            }
        }
        Ok(None)
    }
}
