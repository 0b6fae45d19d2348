//! Checks rules against the values seen so far. Reading and making inputs both rely on it.

use xxhash_rust::xxh3::xxh3_128;

use super::expr::{Env, Expr, Part};
use super::interval::Interval;
use super::key_set::KeySet;
use super::model::{Field, Graph, Kind, Rule, RuleId, RuleKind, Schema, Term};
use super::topology::{DisjointSets, check_graph};
use super::violation::{Cause, Violation};

/// A text can claim any number of vertices; past this, memory waits until it has shown the edges.
const TRACKED_VERTICES: i128 = 1 << 22;

/// The state of every rule.
pub struct RuleStates<'a> {
    rules: &'a [Rule],
    tallies: Vec<RuleState>,
}

#[derive(Default)]
struct RuleState {
    state: State,
    /// The state that a failed pass goes back to.
    checkpoint: State,
    /// What the value in hand will add.
    pending: i128,
    seen: KeySet,
    /// The keys that `seen` has gained since the checkpoint.
    recent: Vec<i128>,
    edges: Vec<(u64, u64)>,
    /// The components of a graph that must be connected.
    components: DisjointSets,
}

#[derive(Clone, Copy, Default)]
struct State {
    total: i128,
    last: Option<i128>,
    edges: usize,
    /// Edges that joined two components, and the leader that the last one demoted.
    joins: usize,
    demoted: usize,
}

impl<'a> RuleStates<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self { rules: &schema.rules, tallies: schema.rules.iter().map(|_| RuleState::default()).collect() }
    }

    pub fn total(&self, rule: RuleId) -> i128 {
        self.tallies[rule].state.total
    }

    pub fn last(&self, rule: RuleId) -> Option<i128> {
        self.tallies[rule].state.last
    }

    /// `passes` is only a hint.
    pub fn open(&mut self, rules: &[RuleId], passes: i128) {
        for &id in rules {
            let tally = &mut self.tallies[id];
            tally.seen.reset(passes);
            tally.recent.clear();
            tally.edges.clear();
            tally.components = DisjointSets::default();
            tally.state = State::default();
        }
    }

    /// Takes in the field's value from `env` (and a string's `letters`), or changes nothing.
    pub fn admit(&mut self, field: &Field, env: &Env, letters: &[u8]) -> Result<(), Violation> {
        for &id in &field.feeds {
            self.tallies[id].pending = self.tallies[id].check(&self.rules[id], field, env, letters)?;
        }
        for &id in &field.feeds {
            self.tallies[id].record(&self.rules[id]);
        }
        Ok(())
    }

    /// Checks what only the whole can show.
    pub fn close(&self, rules: &[RuleId], env: &Env) -> Result<(), Violation> {
        rules.iter().try_for_each(|&id| {
            let (rule, tally) = (&self.rules[id], &self.tallies[id]);
            match &rule.kind {
                RuleKind::Total(total) => {
                    let goal = Interval::new(total.least.eval(env)?, total.most.eval(env)?);
                    if goal.contains(tally.state.total) { Ok(()) } else { Err(Cause::Total) }
                }
                RuleKind::Graph(graph) => {
                    check_graph(graph.shape, graph.vertices.eval(env)?, &tally.edges, tally.state.joins)
                }
                RuleKind::Distinct(_) | RuleKind::Chain { .. } => Ok(()),
            }
            .map_err(|cause| cause.at(rule.span))
        })
    }

    pub fn checkpoint(&mut self, rules: &[RuleId]) {
        for &id in rules {
            let tally = &mut self.tallies[id];
            tally.checkpoint = tally.state;
            tally.recent.clear();
        }
    }

    pub fn roll_back(&mut self, rules: &[RuleId]) {
        for &id in rules {
            let tally = &mut self.tallies[id];
            if tally.state.joins > tally.checkpoint.joins {
                tally.components.detach(tally.state.demoted);
            }
            tally.state = tally.checkpoint;
            tally.edges.truncate(tally.state.edges);
            for key in tally.recent.drain(..) {
                tally.seen.remove(key);
            }
        }
    }
}

impl RuleState {
    /// Returns what [`Self::record`] needs: a key, a value, a new total or a packed edge.
    fn check(&mut self, rule: &Rule, field: &Field, env: &Env, letters: &[u8]) -> Result<i128, Violation> {
        let value = env.value(field.slot(Part::Value));
        let unless =
            |broken: bool, cause: Cause, entry| if broken { Err(cause.at(rule.span)) } else { Ok(entry) };
        match &rule.kind {
            RuleKind::Distinct(parts) => {
                let key = key(parts, env)?;
                unless(self.seen.contains(key), Cause::Repeated, key)
            }
            RuleKind::Chain { gap } => {
                let falls = self.state.last.is_some_and(|last| value.saturating_sub(last) < *gap);
                unless(falls, Cause::OutOfOrder, value)
            }
            RuleKind::Total(total) => {
                let addend = match (&total.term, &field.kind) {
                    (Term::Sum(term), _) => term.eval(env)?,
                    (Term::Count(wanted), Kind::Letters(_)) => {
                        let wanted = wanted.eval(env)?;
                        letters.iter().filter(|&&letter| i128::from(letter) == wanted).count() as i128
                    }
                    (Term::Count(wanted), _) => i128::from(wanted.eval(env)? == value),
                };
                self.state.total.checked_add(addend).ok_or(Cause::Overflow.at(rule.span))
            }
            RuleKind::Graph(graph @ Graph { tail, shape, .. }) => {
                let vertex = |label: i128| {
                    u64::try_from(label - shape.first_vertex).map_err(|_| Cause::Overflow.at(rule.span))
                };
                let (tail, head) = (vertex(tail.eval(env)?)?, vertex(value)?);
                let (a, b) = if shape.directed { (tail, head) } else { (tail.min(head), tail.max(head)) };
                let edge = i128::from(a) << 64 | i128::from(b);
                unless(tail == head && !shape.loops, Cause::SelfLoop, edge)?;
                unless(tail > head && shape.ordered, Cause::HigherEndFirst, edge)?;
                unless(!shape.multi && self.seen.contains(edge), Cause::RepeatedEdge, edge)?;
                unless(shape.connected && self.is_wasted(graph, a, b, env)?, Cause::WastedEdge, edge)
            }
        }
    }

    /// Whether the edge closes a cycle when the rest are needed to connect the graph. Catching that here
    /// names the line, and spares the enumerator every way to go on.
    fn is_wasted(&mut self, graph: &Graph, a: u64, b: u64, env: &Env) -> Result<bool, Violation> {
        let vertices = graph.vertices.eval(env)?;
        if graph.shape.as_lists || vertices > TRACKED_VERTICES {
            return Ok(false);
        }
        if self.components.len() == 0 {
            self.components = DisjointSets::new(vertices as usize);
        }
        let (left, needed) =
            (graph.lines.eval(env)? - self.state.edges as i128, vertices - 1 - self.state.joins as i128);
        Ok(left <= needed && self.components.leader(a as usize) == self.components.leader(b as usize))
    }

    fn record(&mut self, rule: &Rule) {
        let entry = self.pending;
        match &rule.kind {
            RuleKind::Distinct(_) => self.remember(entry),
            RuleKind::Chain { .. } => self.state.last = Some(entry),
            RuleKind::Total(_) => self.state.total = entry,
            RuleKind::Graph(graph) => {
                let (a, b) = ((entry >> 64) as u64, entry as u64);
                self.edges.push((a, b));
                self.state.edges += 1;
                if self.state.joins + 1 < self.components.len() {
                    // Always favouring the higher label keeps the sets shallow, as sizes would.
                    let (a, b) = (self.components.leader(a as usize), self.components.leader(b as usize));
                    self.state.demoted = a.min(b);
                    self.state.joins += usize::from(self.components.join(a.min(b), a.max(b)));
                }
                // In a tree, a repeated edge is a wasted one.
                if !graph.shape.multi && !graph.shape.is_tree {
                    self.remember(entry);
                }
            }
        }
    }

    fn remember(&mut self, key: i128) {
        self.seen.insert(key);
        self.recent.push(key);
    }
}

/// One value is its own key, and a tuple's is a 128-bit hash.
fn key(parts: &[Expr], env: &Env) -> Result<i128, Violation> {
    parts[1..].iter().try_fold(parts[0].eval(env)?, |key, part| {
        let pair = [key.to_le_bytes(), part.eval(env)?.to_le_bytes()];
        Ok(xxh3_128(pair.as_flattened()) as i128)
    })
}
