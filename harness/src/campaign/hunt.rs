//! Runs generated cases on all workers until one fails or the budget ends.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::examine::Examined;
use super::oracle::Patience;
use super::supply::{Candidate, Supply, Ticket};
use super::{Campaign, Event, Shard, Tally};
use crate::support::interrupt::{self, Interrupted};
use crate::toolchain::Program;
use crate::trial::{Start, Worker};

pub struct Catch {
    pub index: u64,
    pub input: Candidate,
    pub examined: Examined,
    /// This case alone. It counts only once the catch is known to stand.
    pub tally: Tally,
}

enum Finding {
    Catch(Box<Catch>),
    Error(Error),
}

/// Can be resumed after a catch, from the first case that nobody has taken.
pub struct Hunt<'a> {
    campaign: &'a Campaign<'a>,
    solution: &'a Program,
    pub supply: Supply<'a>,
    quota: Option<u64>,
    deadline: Option<Instant>,
    /// Cases that count toward the quota or are under way, and cases that did not count.
    claimed: AtomicU64,
    missed: AtomicU64,
    /// The lowest index at which a worker found something.
    stop_at: AtomicU64,
    ran_dry: AtomicBool,
}

impl<'a> Hunt<'a> {
    pub fn new(
        campaign: &'a Campaign<'a>,
        solution: &'a Program,
        shard: Shard,
        time: Option<Duration>,
    ) -> Result<Hunt<'a>> {
        Ok(Hunt {
            campaign,
            solution,
            supply: Supply::new(campaign, shard)?,
            quota: campaign.plan.cases.map(|cases| shard.share_of(cases)),
            deadline: time.map(|time| Instant::now() + time),
            claimed: AtomicU64::new(0),
            missed: AtomicU64::new(0),
            stop_at: AtomicU64::new(u64::MAX),
            ran_dry: AtomicBool::new(false),
        })
    }

    /// Every case below a finding is finished too, so the lowest one wins at any number of workers.
    pub fn run(&self, tally: &mut Tally) -> Result<Option<Catch>> {
        self.campaign.emit(Event::Stage { doing: "generated cases", total: self.quota });
        self.stop_at.store(u64::MAX, Relaxed);
        let mut findings = Vec::new();
        for (own, finding) in self.campaign.crew.all(|worker| self.work(worker)) {
            *tally = std::mem::take(tally).merge(own);
            findings.extend(finding);
        }
        match findings.into_iter().min_by_key(|(index, _)| *index) {
            Some((_, Finding::Catch(catch))) => Ok(Some(*catch)),
            Some((_, Finding::Error(error))) => Err(error),
            None => {
                interrupt::check()?;
                let ran_dry = self.ran_dry.load(Relaxed) || self.supply.take().is_none();
                tally.exhausted = ran_dry && tally.skipped == 0;
                if self.campaign.plan.exhaustive && !ran_dry {
                    self.campaign.warn(
                        "the budget ended before the inputs did; raise --time, or narrow them with --set"
                            .into(),
                    );
                }
                Ok(None)
            }
        }
    }

    fn work(&self, worker: &mut Worker) -> (Tally, Option<(u64, Finding)>) {
        let mut tally = Tally::default();
        while self.claim() {
            let Some(ticket) = self.supply.take() else {
                self.ran_dry.store(true, Relaxed);
                break;
            };
            let (index, counted_before) = (ticket.index, tally.passed());
            let finding = match self.try_case(worker, ticket, &mut tally) {
                Ok(catch) => catch.map(|catch| Finding::Catch(Box::new(catch))),
                Err(error) if error.is::<Interrupted>() => break,
                Err(error) => Some(Finding::Error(error)),
            };
            if let Some(finding) = finding {
                self.stop_at.fetch_min(index, Relaxed);
                return (tally, Some((index, finding)));
            }
            if tally.passed() == counted_before {
                self.claimed.fetch_sub(1, Relaxed);
                self.missed.fetch_add(1, Relaxed);
            } else {
                self.campaign.emit(Event::Step);
            }
        }
        (tally, None)
    }

    fn claim(&self) -> bool {
        let (claimed, missed) = (self.claimed.load(Relaxed), self.missed.load(Relaxed));
        // With no deadline, a quota that skipped cases never fill must not keep us here for ever.
        let hopeless =
            self.deadline.is_none() && !self.campaign.plan.exhaustive && missed > 300 + 100 * claimed;
        let late = claimed + missed > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let within_quota = |claimed| self.quota.is_none_or(|quota| claimed < quota).then_some(claimed + 1);
        !(hopeless || late || interrupt::requested())
            && self.stop_at.load(Relaxed) == u64::MAX
            && self.claimed.fetch_update(Relaxed, Relaxed, within_quota).is_ok()
    }

    fn try_case(&self, worker: &mut Worker, ticket: Ticket, tally: &mut Tally) -> Result<Option<Catch>> {
        let (campaign, index) = (self.campaign, ticket.index);
        let Some(input) = self.supply.make(worker, ticket)? else {
            tally.dropped += 1;
            return Ok(None);
        };
        // The first case shows what a real start costs, in time and memory.
        let start = if index == 0 { Start::Fresh } else { campaign.start_for(&input.text) };
        let patience = if campaign.plan.exhaustive { Patience::Brief } else { Patience::Thrifty };
        let mut examined = campaign.examine(worker, self.solution, &input, patience, start)?;
        if !examined.trial.passed() || examined.trial.close {
            if index > self.stop_at.load(Relaxed) {
                return Ok(None);
            }
            examined = campaign.confirm(worker, self.solution, &input, examined)?;
        }
        if examined.trial.passed() {
            self.count(&input, &examined, tally);
            return Ok(None);
        }
        let mut tally = Tally::default();
        self.count(&input, &examined, &mut tally);
        Ok(Some(Catch { index, input, examined, tally }))
    }

    fn count(&self, input: &Candidate, Examined { trial, answer, .. }: &Examined, tally: &mut Tally) {
        if trial.checked || answer.is_some() {
            tally.cases += 1;
            tally.subcases += input.subcases();
        } else if self.campaign.oracle.references.is_empty() {
            tally.unchecked += 1;
        } else {
            tally.skipped += 1;
        }
        tally.close += u64::from(trial.close);
        tally.peak = tally.peak.max(trial.run.usage);
        if let (Some(answer), None) = (answer, &self.campaign.rules.interactor) {
            tally.note_answer(&answer.text, input.subcases());
        }
        if self.campaign.generator.is_some() {
            tally.note_input(&input.text);
        }
    }
}
