//! What a result should not be read without. `cli/report/wording.rs` puts these into words.

use std::time::Duration;

use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::Finding;
use crate::trial::Fault;

/// About a run as a whole.
#[derive(Clone, Debug)]
pub enum Warning {
    /// In the words of the layer that knows: the description, the toolchain, or the reader of the tests.
    Quoted(String),
    StoredTestsUnread {
        cause: String,
    },
    /// The statement that was found gives no description.
    NothingGenerated {
        cause: String,
    },
    NoTimeLimit {
        assumed: Duration,
    },
    SubtaskWithoutTests {
        subtask: String,
    },
    /// `case` says which, as in `test 1`.
    CheckerAccepts {
        checker: String,
        output: BadOutput,
        case: String,
    },
    CheckerFails {
        fault: Box<Fault>,
        output: BadOutput,
        case: String,
    },
    /// A failure that came on every replay in a resident or a fork, and in no new process.
    /// It was the solution's, unless a `reference` is named.
    ExecutorAtFault {
        reference: Option<String>,
        input: Blob,
    },
    /// `finding` is what its run-time checks said.
    ReferenceOverflows {
        reference: String,
        finding: String,
        input: Blob,
    },
    /// It would have left the run inconclusive, had the solution not failed elsewhere.
    ReferenceFails(Box<Fault>),
    /// Only on inputs where the solution's output was confirmed.
    Overflows(Box<Finding>),
    NoSanitizers,
    NoCheckedBuild,
    MostlySkipped {
        compared: u64,
    },
    InputsRepeat {
        different: u64,
        made: u64,
    },
    SameAnswers,
    NotExhausted,
    OnlyJustCaught {
        solution: String,
        subtask: Option<String>,
    },
    AnswersUnseconded {
        solution: String,
    },
    TestInNoSubtask {
        origin: String,
    },
    NoRoomForStoredTests {
        count: usize,
    },
    AnswersHardlyVary {
        subtask: Option<String>,
        alike: usize,
        all: usize,
    },
}

/// What a checker is tried on.
#[derive(Clone, Copy, Debug)]
pub enum BadOutput {
    Empty,
    Truncated,
    Garbage,
}

/// About one failure. None changes its verdict.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Flaky,
    /// The toolchain's advice, in its own words.
    Quoted(String),
    /// The answer is the solution's number cut to 32 or 64 bits.
    AnswerLooksWrapped {
        reference: String,
    },
    ChecksAlwaysTrip {
        reference: String,
    },
    NotAudited,
    /// The input was shrunk, and only the generator knows what else makes one valid.
    PromisesUnchecked,
    /// The reference rejects some inputs, and did not get through this one.
    ValidityUnknown,
    ReferenceWrongToo {
        reference: String,
    },
    CheckerRejectsAnswer,
    /// The expected output is the solution's own, for the cases apart.
    CasesDepend,
    Hint(Hint),
}

/// A setting that would cure a failure which is not the algorithm's.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    OnlySpacingDiffers,
    OnlyCaseDiffers,
    NumbersAreClose {
        checker: &'static str,
    },
    /// Seen in runs with those files in place. An empty name is the standard stream.
    UsesFiles {
        input: String,
        output: String,
    },
    /// What it reads was not found out.
    WroteFile {
        name: String,
    },
    LookedForFile,
    NeedsInteractor,
}

/// Why a difference is neither the solution's fault nor the reference's, as far as anyone can tell.
#[derive(Clone, Debug)]
pub enum Dispute {
    /// It overflows here, but that may not be why the outputs differ.
    ReferenceSlips { finding: String },
    /// It gave another answer when it was run again, or none.
    ReferenceVaries,
}

/// Why a run has no verdict.
#[derive(Clone, Debug)]
pub enum Reason {
    Interrupted,
    /// A package's setting could not be read, and might have spared the solution this verdict.
    SettingInDoubt {
        verdict: Verdict,
        message: String,
        doubt: String,
    },
    /// It failed on a generated input, which may break these sentences of the statement.
    InputInDoubt {
        verdict: Verdict,
        message: String,
        sentences: Vec<String>,
        input: Blob,
        answer: Option<Blob>,
        output: Blob,
    },
    /// The output differs from the answer, and the statement allows more than one.
    NeedsChecker {
        input: Blob,
        answer: Blob,
        output: Blob,
    },
    Disputed {
        reference: String,
        dispute: Dispute,
        input: Blob,
        answer: Blob,
        output: Blob,
    },
    /// It crashes or hangs on an input that size does not excuse.
    ReferenceFails(Box<Fault>),
    /// The same, and the solution crashes there too.
    BothCrash(Box<Fault>),
    TooFewInputs {
        checked: u64,
        shortage: Shortage,
    },
    OnlyEmptyOutputs,
    /// `shrink` was given an input on which the solution ends well, and that nothing answers.
    GivenInputUnanswered {
        name: String,
        shortage: Shortage,
    },
}

impl Reason {
    pub fn input(&self) -> Option<&Blob> {
        match self {
            Reason::Disputed { input, .. }
            | Reason::InputInDoubt { input, .. }
            | Reason::NeedsChecker { input, .. } => Some(input),
            Reason::ReferenceFails(fault) | Reason::BothCrash(fault) => fault.input.as_ref(),
            _ => None,
        }
    }
}

/// Why too little was checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortage {
    NoTests,
    NoReference,
    EmptyShard,
    NoBudget,
    BeyondReference { skipped: u64 },
    ReferenceOverflows,
    Rejected { dropped: u64 },
    Copies { made: u64, by_generator: bool },
    Time,
}
