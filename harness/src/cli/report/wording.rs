//! The words for all that a campaign has to say: its stages, warnings and notes, and why it has no verdict.

use indicatif::HumanCount;

use super::style::{self, count};
use crate::campaign::policy::ENOUGH_INPUTS;
use crate::campaign::{
    BadOutput, BrokenPromise, Dispute, Failure, Hint, Judgement, Note, Origin, Reason, Shortage, Stage,
    Subcase, Warning,
};
use crate::exec::os;
use crate::problem::{Problem, Verdict};
use crate::support::shell::Shell;
use crate::support::{paths, units};

const STATE_ITS_SIZES: &str = "state its sizes with --set, or with its `set` in problem.toml";

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Building => "building",
        Stage::BuildingWithChecks => "building with checks",
        Stage::MakingTests => "making tests",
        Stage::MakingAnswers => "making answers",
        Stage::Calibrating => "trying the helpers on the stored tests",
        Stage::StoredTests => "stored tests",
        Stage::GeneratedCases => "generated cases",
        Stage::Shrinking => "shrinking",
        Stage::LinesReached => "lines reached",
        Stage::SlowInputs => "slow inputs",
        Stage::OtherSizes => "other sizes",
        Stage::SurveyingInputs => "surveying inputs",
        Stage::VariedTests => "varied tests",
        Stage::CatchingWrongSolutions => "catching wrong solutions",
        Stage::Positions => "positions",
    }
}

/// Without the input that it is about.
pub fn warning(warning: &Warning) -> String {
    let of = |subtask: &Option<String>| {
        subtask.iter().map(|name| format!(" of subtask {name}")).collect::<String>()
    };
    match warning {
        Warning::Quoted(text) => text.clone(),
        Warning::StoredTestsUnread { cause } => format!("no stored test was run: {cause}"),
        Warning::NothingGenerated { cause } => format!("no cases were generated: {cause}"),
        Warning::NoTimeLimit { assumed } => format!(
            "the package states no time limit, and no submission here gives one; it is {} without --time-limit",
            units::time(*assumed)
        ),
        Warning::SubtaskWithoutTests { subtask } => {
            format!("no stored test counts in subtask {subtask}, so it gives no points")
        }
        Warning::CheckerAccepts { checker, output, case } => format!(
            "the checker {checker} accepts {} on {case}, so a wrong solution may pass",
            bad_output(*output)
        ),
        Warning::CheckerFails { fault, output, case } => {
            format!("{fault}, given {} on {case}; it should reject that", bad_output(*output))
        }
        Warning::ExecutorAtFault { reference, .. } => format!(
            "{} behaves differently as a resident or a fork than in a new process, every time; \
             so that difference was not counted, and it now gets only new processes",
            reference.as_ref().map_or("the solution".into(), |name| format!("the reference {name}"))
        ),
        Warning::ReferenceOverflows { reference, finding, .. } => format!(
            "the reference {reference} overflows on large inputs, so its answers to those were not used; \
             {STATE_ITS_SIZES}\n{finding}"
        ),
        Warning::ReferenceFails(fault) => fault.to_string(),
        Warning::Overflows(finding) => format!(
            "{finding}\nthe output was right all the same{}",
            finding.cure.map(|cure| format!("; {cure}")).unwrap_or_default()
        ),
        Warning::NoSanitizers => {
            "the compiler has no sanitizers, so only the library's assertions and traps were checked".into()
        }
        Warning::NoCheckedBuild => {
            "the solution does not build with run-time checks, so none were made; --debug shows why".into()
        }
        Warning::MostlySkipped { compared } => format!(
            "only {compared} of the generated cases could be compared, which proves little; \
             narrow the input with --set or --size small"
        ),
        Warning::InputsRepeat { different, made } => format!(
            "the inputs repeat: {different} different in {made}; does the generator use its argument as its seed?"
        ),
        Warning::SameAnswers => {
            "every answer was the same, so these cases prove little; try other ranges with --set".into()
        }
        Warning::NotExhausted => {
            "the budget ended before the inputs did; raise --time, or narrow them with --set".into()
        }
        Warning::OnlyJustCaught { solution, subtask } => {
            format!("the tests{} only just catch {solution}, and may not on another machine", of(subtask))
        }
        Warning::AnswersUnseconded { solution } => {
            format!("there is no reference, so the answers rest on {solution} alone")
        }
        Warning::TestInNoSubtask { origin } => format!("{origin} counts in no subtask, and is left out"),
        Warning::NoRoomForStoredTests { count } => {
            format!("there is no room for {count} of the stored tests; raise --count")
        }
        Warning::AnswersHardlyVary { subtask, alike, all } => {
            format!("the answers{} hardly vary: {alike} of {all} tests have the same one", of(subtask))
        }
    }
}

fn bad_output(output: BadOutput) -> &'static str {
    match output {
        BadOutput::Empty => "an empty output",
        BadOutput::Truncated => "the first half of the answer",
        BadOutput::Garbage => "garbage for an output",
    }
}

pub fn note(problem: &Problem, note: &Note) -> String {
    match note {
        Note::Flaky => "it does not fail every time on this input: it depends on chance, the clock, \
                        a hash seed or uninitialised memory"
            .into(),
        Note::Quoted(text) => text.clone(),
        Note::AnswerLooksWrapped { reference } => format!(
            "the expected number is the solution's cut to 32 or 64 bits, so {reference} may itself have overflowed"
        ),
        Note::ChecksAlwaysTrip { reference } => format!(
            "{reference} could not be audited: run-time checks find fault with it on the smallest inputs too"
        ),
        Note::NotAudited => "the reference was not audited".into(),
        Note::PromisesUnchecked => {
            "shrinking keeps to the description, but cannot vouch for what else the generator \
                                    promises; a --validator can"
                .into()
        }
        Note::ValidityUnknown => {
            "the reference rejects some inputs, and was too slow to vouch for this one".into()
        }
        Note::ReferenceWrongToo { reference } => {
            format!("the reference {reference} is wrong on this test too")
        }
        Note::CheckerRejectsAnswer => "the checker rejects this test's stored answer too".into(),
        Note::CasesDepend => {
            "`expected` is what the solution itself prints for these cases apart, so one case \
                              leaves something behind for the next, such as an array that is not cleared\n\
                              if several answers are right, name a --checker"
                .into()
        }
        Note::Hint(cure) => hint(problem, cure),
    }
}

fn hint(problem: &Problem, hint: &Hint) -> String {
    match hint {
        Hint::OnlySpacingDiffers => {
            "only the spacing differs; if the judge ignores it, use --checker tokens".into()
        }
        Hint::OnlyCaseDiffers => {
            "only the letter case differs; if the judge ignores it, use --checker nocase".into()
        }
        Hint::NumbersAreClose { checker } => {
            format!("the numbers are close; if the statement allows such an error, use --checker {checker}")
        }
        Hint::UsesFiles { input, output } => {
            let stem = input.strip_suffix(".in").filter(|stem| *output == format!("{stem}.out"));
            let setting = stem.map_or(format!("{input},{output}"), str::to_owned);
            let [input, output] = [(input, "stdin"), (output, "stdout")]
                .map(|(name, stream)| if name.is_empty() { stream } else { name });
            format!(
                "it reads {input} and writes {output}; if the problem says so, use --file-io {}",
                shell_word(&setting)
            )
        }
        Hint::WroteFile { name } => {
            format!(
                "it wrote the file {name}; if the problem uses files, name both with --file-io INPUT,OUTPUT"
            )
        }
        Hint::LookedForFile => {
            "it looked for a file; if the problem uses files, name both with --file-io INPUT,OUTPUT".into()
        }
        Hint::NeedsInteractor => {
            format!("this looks like a dialogue; an interactive problem {}", needs_an_interactor(problem))
        }
    }
}

fn needs_an_interactor(problem: &Problem) -> String {
    let folder = problem.target.folder();
    format!(
        "needs an --interactor, which `judge new {} --interactor` begins",
        shell_word(&paths::or_here(&folder).to_string_lossy())
    )
}

/// In a POSIX shell a comma needs no quotes, though `shlex` would give it some.
fn shell_word(text: &str) -> String {
    let shell = os::users_shell();
    let part = |part: &str| if part.is_empty() { String::new() } else { shell.word(part) };
    if shell == Shell::Posix {
        text.split(',').map(part).collect::<Vec<_>>().join(",")
    } else {
        shell.word(text)
    }
}

/// In words that follow the solution's name.
pub fn broken_promise(promise: BrokenPromise) -> String {
    match promise {
        BrokenPromise::OnTests { name, expected, got } => {
            format!("should get {expected} on {name}, but got {got}")
        }
        BrokenPromise::Score { expected, got } => format!("should score {expected}, but scored {got}"),
    }
}

/// The cause and the cure, without the input that it is about.
pub fn reason(problem: &Problem, solution: &str, reason: &Reason) -> String {
    match reason {
        Reason::Interrupted => "the run was interrupted".into(),
        Reason::SettingInDoubt { verdict, message, doubt } => {
            format!("{solution} would get {verdict} ({message}), but {doubt}")
        }
        Reason::InputInDoubt { verdict, message, sentences, .. } => format!(
            "{solution} would get {verdict} ({message}), but the input may break a promise that the draft lacks:\n\
             {}\
             to settle it, save the draft with `judge describe`, add a rule for that, and give it as --input @FILE;\n\
             or have a reference exit with 77 on an input that breaks it",
            sentences.iter().map(|sentence| format!("    {sentence}\n")).collect::<String>()
        ),
        Reason::NeedsChecker { .. } => format!(
            "{solution} gives another output than the expected one, and it needs a checker to tell if that is right:\n    {}\n\
             put a testlib-style checker.cpp or checker.py beside it, or name one with --checker",
            problem.stated.latitude.as_deref().unwrap_or_default()
        ),
        Reason::Disputed { reference, dispute: Dispute::ReferenceSlips { finding }, .. } => format!(
            "{solution} and the reference {reference} differ, and nothing shows which is wrong\n\
             the reference overflows on this input, but that need not be the cause: {finding}\n\
             mend the overflow, or {STATE_ITS_SIZES}"
        ),
        Reason::Disputed { reference, dispute: Dispute::ReferenceVaries, .. } => format!(
            "{solution} and the reference {reference} differed, but the reference did not give that answer again\n\
             it may depend on chance or on uninitialised memory"
        ),
        Reason::ReferenceFails(fault) => fault.to_string(),
        Reason::BothCrash(fault) => format!(
            "{fault}\n{solution} crashes on this input too; if the statement rules it out, narrow the description"
        ),
        Reason::TooFewInputs { checked: 0, shortage } => {
            format!("nothing was checked: {}", lack(problem, *shortage))
        }
        Reason::TooFewInputs { checked, shortage } => format!(
            "only {} could be checked, and a pass needs {ENOUGH_INPUTS}: {}",
            count(*checked, "different generated input"),
            lack(problem, *shortage)
        ),
        Reason::OnlyEmptyOutputs => format!(
            "nothing was compared: {solution} printed nothing on any generated input, and nothing was expected\n\
             if the programs write to a file, say so with --file-io; if they do so only locally, check their #ifdef"
        ),
        Reason::GivenInputUnanswered { name, shortage } => {
            let cause = match shortage {
                Shortage::NoReference => "there is no --reference",
                Shortage::ReferenceOverflows => "the reference overflows on it",
                _ => "the reference is too slow for it",
            };
            format!("the solution runs {name} within its limits, and its output cannot be checked: {cause}")
        }
    }
}

fn lack(problem: &Problem, shortage: Shortage) -> String {
    const NARROW: &str = "narrow the input with --set or --size small";
    let id = &problem.target.id;
    match shortage {
        Shortage::NoTests => format!("{id} has no tests\n{}", how_to_get_tests(problem)),
        Shortage::NoReference => {
            format!(
                "{id} has no stored tests and no reference\nadd one, or hunt for crashes with `judge stress`"
            )
        }
        Shortage::EmptyShard => "this shard's share is empty\nuse fewer shards".into(),
        Shortage::NoBudget => "the budget allows no case\nraise --cases".into(),
        Shortage::BeyondReference { skipped } => {
            format!(
                "the reference could not do {}, which the solution ran within its limits\n{NARROW}",
                count(skipped, "case")
            )
        }
        Shortage::ReferenceOverflows => format!("the reference overflows on the larger inputs\n{NARROW}"),
        Shortage::Rejected { dropped } => format!(
            "{} rejected as invalid\ndescribe the input more closely, or name a --generator; \
             if there are only a few valid ones, use --exhaustive",
            count(dropped, "generated case") + if dropped == 1 { " was" } else { " were" }
        ),
        Shortage::Copies { made, by_generator: true } => format!(
            "the generator gave the same ones again and again in {}\nhave it use its argument as its seed; \
             if there are no others, describe them with --input, or ask for fewer with --cases",
            count(made, "case")
        ),
        Shortage::Copies { made, by_generator: false } => format!(
            "the rest of the {} were copies\nwiden the input, raise --cases, or ask for fewer than {ENOUGH_INPUTS}",
            count(made, "case")
        ),
        Shortage::Time => format!("the time ran out\nraise --time, or {NARROW}"),
    }
}

fn how_to_get_tests(problem: &Problem) -> String {
    match problem.target.folder().join("dialogues").is_dir() {
        true if problem.interactor.is_none() => {
            format!("it is interactive, and {}", needs_an_interactor(problem))
        }
        true => "put the interactor's inputs in tests/, or generate them with --input".into(),
        false => "add some with `judge add` or --tests, or generate them with --input and --reference".into(),
    }
}

pub fn origin(judgement: &Judgement, failure: &Failure) -> String {
    let mut text = match &failure.origin {
        Origin::Stored(name) => format!("test {}", style::name(name)),
        Origin::Given(name) => style::name(name),
        Origin::Guided => format!("a guided case of seed {}", judgement.seed),
        Origin::SlowSearch => "from the search for slow inputs".to_owned(),
        Origin::Generated { case } => format!("case {case} of seed {}", judgement.seed),
    };
    if let Some(Subcase { number, of, .. }) = failure.subcase {
        text += &format!(" (subcase {number} of {of})");
    }
    if let Some((before, after)) = failure.shrunk.filter(|(before, after)| after < before) {
        text += &format!(", shrunk from {} to {}", count(before, "value"), HumanCount(after));
    }
    text
}

/// In words that follow the solution's name, if it is not as it was promised to be.
pub fn unmet_promise(judgement: &Judgement) -> Option<String> {
    let submission = &judgement.submission;
    let got = match judgement.verdict().filter(|_| !judgement.evidence.is_interrupted)? {
        Verdict::Ac => "was not caught".into(),
        verdict => format!("got {verdict}"),
    };
    let of_the_verdict =
        (!submission.is_meant_to_pass()).then(|| format!("should get {}, but {got}", submission.expectation));
    judgement.broken_promise().map(broken_promise).or(of_the_verdict)
}

pub const MAY_BE_INVALID: &str =
    "the input may be invalid, since the draft does not use all of the statement";

/// A generated input on which a program fails may only break a promise that the draft lacks.
pub fn unused_promises(problem: &Problem, judgement: &Judgement) -> Vec<String> {
    let Some(drafted) = &problem.stated.drafted else { return Vec::new() };
    let is_generated =
        judgement.failure().is_some_and(|failure| !matches!(failure.origin, Origin::Stored(_)));
    let has_reference_failed =
        matches!(judgement.reason(), Some(Reason::ReferenceFails(_) | Reason::BothCrash(_)));
    // A verdict that stands in spite of the doubts has had them settled.
    let is_open = |sentence: &&String| has_reference_failed || !drafted.doubts.contains(sentence);
    let is_due = !judgement.is_as_expected() && (is_generated || has_reference_failed);
    drafted.unused.iter().filter(is_open).filter(|_| is_due).cloned().collect()
}

pub fn weak_tests(caught: &str, is_saving: bool) -> String {
    let cure = if is_saving { "" } else { "; --save stores that case" };
    format!("the stored tests are weak: only a generated case caught {caught}{cure}")
}
