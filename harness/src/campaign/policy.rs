//! Every threshold that a campaign goes by, with its reason. The rules that use them are in `docs/verdicts.md`.

use std::time::Duration;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

// Budgets, where the user gives none.

/// `test` is run after every save, so it stops soon. Its time only ends the cases of programs that start slowly.
pub const TEST_CASES: u64 = 2000;
pub const TEST_TIME: Duration = millis(15_000);
/// Nearly every bug that a hunt finds at all, it finds in this time.
pub const STRESS_TIME: Duration = millis(10_000);
/// Room for a few full-size runs that go well past a usual time limit.
pub const WORST_TIME: Duration = millis(30_000);
/// Most failures shrink in under a second, and nobody waits much longer for a smaller input.
pub const SHRINK_TIME: Duration = millis(8000);
/// For a search that only adds detail to a result, such as which subcase fails.
pub const SIDE_SEARCH_TIME: Duration = millis(3000);
/// Before `pack` believes the first solution's answers, it is compared on so many cases.
pub const PACK_TRIAL_CASES: u64 = 500;
/// A checker is given bad outputs on so many tests. One whose answer is a bare `NO` shows little.
pub const CHECKER_PROBES: usize = 3;
/// For each run of a package's submission while its time limit is worked out. No contest allows more.
pub const UNTIMED: Duration = millis(60_000);

// What makes a pass.

/// Fewer different inputs than this say little: a bug on one input in ten would escape one run in 25.
pub const ENOUGH_INPUTS: u64 = 30;
/// A hunt with no time limit ends once so many cases in a row have not counted. Nothing else would end it.
/// It is also how many numbered cases are looked through to find some of a wanted size.
pub const CASES_SURVEYED: u64 = 300;

// Confirming a failure.

/// Our executor is blamed for a failure if so many replays there fail, and as many new processes pass.
/// A solution that fails by the toss of a coin does that once in 65,000 times.
pub const REPLAYS: u32 = 8;
/// A busy machine can make a run take this many times as long, but no more. So a slow solution is run for
/// that many limits to show that it is slow anywhere, and a TLE whose repeat is that close is put down to noise.
pub const TIME_MARGIN: u32 = 2;
/// An overflow of a reference is looked for on so many of the latest inputs on which it was right.
pub const CONTROLS: usize = 16;

// Looking further into a run that passed.

/// A checked build may be this many times as slow, since it is instrumented and not optimised.
pub const CHECKED_SLOWDOWN: u32 = 20;
/// An input of more cases than this is split into so many stretches, and not into single cases.
pub const MOST_PARTS: u64 = 6;

// Sizes of inputs.

/// Within both of these, no brute force has yet filled an array, a mask or an `int`.
pub const FEW_VALUES: u64 = 10;
pub const SMALL_NUMBER: u128 = 15;
/// From about here on, size can exhaust a program: 64 items overflow any mask, and Python's recursion ends.
pub const MODEST_VALUES: u64 = 300;
/// No exponential method does this many values, and a TLE on fewer is likelier an endless loop than slowness.
pub const MANY_VALUES: u64 = 1000;
/// A larger input is too costly to mutate, and one changed value would hardly show in it.
pub const MOST_MUTATED_VALUES: u64 = 4096;
pub const LARGEST_MUTATED_BYTES: u64 = 6 * MOST_MUTATED_VALUES;

// Waiting for a reference.

/// A run that takes no longer than this, beyond its start, has done next to no work.
pub const AT_ONCE: Duration = millis(20);
/// A brute force that needs longer for a case is better spent on many smaller ones.
pub const BASE_WAIT: Duration = millis(100);
/// Added for each value. It is enough for a linear solution in a slow language.
pub const WAIT_PER_VALUE: Duration = Duration::from_micros(5);
/// For a reference of which nothing is known yet, not even how long it takes to start.
pub const LONG_WAIT: Duration = millis(3000);
/// Where the solution itself is slow, a reference may take this many times as long.
pub const PEER_SLOWDOWN: u32 = 3;
/// One timeout may be a hang. This many say something about size.
pub const STRIKES: usize = 2;
/// A reference that is not exponential is asked about inputs up to so many times its largest yet.
pub const STRIDE: u64 = 6;
/// Most bugs show within this many cases, so nothing waits for a huge input before then.
pub const OPENING_ANSWERS: u64 = 100;
/// So many of the largest inputs that were skipped get a long wait, later in the hunt.
pub const LONG_WAITS: usize = 4;

// Shares of a hunt's time, each as one part in so many. What is left goes to small inputs, which find most bugs.

/// Inputs that take long, for the solution and the reference together.
pub const COSTLY_SHARE: u32 = 3;
/// They may go on to this much for a small input's champion at full size, or numbered cases would leave it none.
pub const CHAMPIONS_SHARE: u32 = 2;
/// Waiting for a reference on inputs that may be beyond it.
pub const WAITING_SHARE: u32 = 5;
/// Checked runs of small inputs, and again of large ones. Where there is no reference they are all the
/// evidence that there is, and each gets [`COSTLY_SHARE`].
pub const CHECKED_SHARE: u32 = 16;
/// The search for slow inputs that ends a stress test.
pub const SLOW_SEARCH_SHARE: u32 = 10;
/// It ends sooner once it has tried an input for each so much of its share. Those that run faster hide no slow one.
pub const SLOW_SEARCH_PACE: Duration = millis(2);
/// Cases in a new process, for what a resident cannot renew: hash seeds, addresses and process ids.
pub const NEW_PROCESS_SHARE: u32 = 20;
/// That many new processes meet a bug on one seed in 25 all but surely. Where only `--cases` bounds the hunt
/// they are its last cases, and at most one part in [`COSTLY_SHARE`] of all.
pub const NEW_PROCESS_CASES: u64 = 200;
/// Shares hold only after this long, so that quick programs never meet them. Background builds wait as long,
/// so that a bug which the first cases find has the machine to itself.
pub const GRACE: Duration = millis(400);

// Handing out cases.

/// A worker takes as many cases at once as it can do in this long, which pays for waking a resident.
pub const BATCH_TIME: Duration = millis(5);
/// Numbered and guided cases take turns in stretches of this many. No batch is longer.
pub const STRETCH: u64 = 128;
/// Tries at a random input that is new, before something else takes its place.
pub const TRIES: usize = 8;
/// What a campaign keeps of each kind: inputs to mutate, and cases with their answers for the next solution.
pub const MEMORY_BYTES: u64 = 64 << 20;

// Tracing.

/// The work that tracing may add to the average case.
pub const TRACING_PER_CASE: Duration = Duration::from_micros(400);
/// Each round in which traces show something new earns them this long. Beyond that they get one part in so many.
pub const TRACING_PER_GAIN: Duration = millis(100);
pub const TRACING_SHARE: u32 = 32;
/// A run that must be repeatable starts tracing in this round, by when the builds are mostly ready.
pub const FIRST_TRACED_ROUND: u64 = 3;
/// While some line is unreached, each round up to the last gain earns so many more in which one case in
/// `PROMISING_STRIDE` is traced, within [`COSTLY_SHARE`]. Each rare condition takes longer to meet than the one before it.
pub const PATIENCE_PER_ROUND: u64 = 16;
pub const PROMISING_STRIDE: u64 = 4;
/// However little traces show, one case in so many is traced.
pub const WIDEST_TRACING_STRIDE: u64 = 128;

// The search for extreme and rare answers.

/// Inputs compete for them at about this many values: enough for a pattern to show, and quick to run.
pub const CONTEST_VALUES: u64 = 128;
/// One guided case in so many takes part.
pub const CHALLENGE_EVERY: u64 = 4;
/// The inputs that `pack` tries for each subtask, in rounds of so many.
pub const PACK_CHALLENGES: u64 = 400;
pub const PACK_ROUND: u64 = 16;

// The search for slow inputs.

/// The values in the sizes below the full one. A quadratic cost shows in the first, and one with a small
/// factor in the second.
pub const TIER_VALUES: [u64; 2] = [6000, 40_000];
/// So many of the slowest designs at each size are varied further.
pub const LEADERS: usize = 16;
/// `worst` lets a run take so many time limits, so that its input is too slow by a margin.
pub const OVERRUN: u32 = 3;
/// Shorter times are mostly the program's start, and say nothing of how its time grows.
pub const MEASURABLE: Duration = millis(2);

/// After a failure on a doubtful input, a reference is shown up to this many small inputs, for this long, to see
/// if it rejects any. A promise that random inputs break less often than that has seldom caused the failure.
pub const REJECTION_PROBES: u64 = 300;
pub const REJECTION_PROBE_TIME: Duration = Duration::from_secs(1);
