//! Says in words how a run went wrong.

use crate::exec::os;
use crate::exec::{Limit, Limits, Run, Termination};
use crate::problem::Verdict;
use crate::support::units::{size, time};
use crate::toolchain::{Signs, Symptom};

pub const DEAD_THREAD: &str = "one of its threads died";

/// The verdict and its reason, unless the program ended well.
pub fn mishap(run: &Run, limits: Limits, signs: Signs) -> Option<(Verdict, String)> {
    let cause = |usual| signs.cause(&run.stderr).unwrap_or(usual);
    Some(match run.termination {
        Termination::Exited(0) => return None,
        Termination::Exceeded(Limit::Cpu) => {
            (Verdict::Tle, format!("used more than {} of CPU time", time(limits.cpu)))
        }
        Termination::Exceeded(Limit::Wall) => {
            (Verdict::Tle, format!("was still asleep or waiting after {}", time(limits.wall)))
        }
        Termination::Exceeded(Limit::Memory) => {
            (Verdict::Mle, format!("used more than {} of memory, its stack included", size(limits.memory)))
        }
        Termination::Exceeded(Limit::Output) => {
            (Verdict::Ole, format!("wrote more than {}", size(limits.output)))
        }
        _ if signs.shows(&run.stderr, Symptom::OutOfMemory) => (
            Verdict::Mle,
            format!("could not get the memory that it asked for; the limit is {}", size(limits.memory)),
        ),
        Termination::Exited(code) => {
            (Verdict::Re, format!("exited with code {code}: {}", cause("judges accept only exit code 0")))
        }
        Termination::Killed(crash) => {
            let cap = os::stack_cap().filter(|&cap| cap < limits.stack && crash.may_be_stack_overflow());
            let remark = cap
                .map(|cap| format!("; here `ulimit -Hs` caps the stack at {}, below a judge's", size(cap)));
            (
                Verdict::Re,
                format!("killed by {crash}: {}{}", cause(crash.usual_cause()), remark.unwrap_or_default()),
            )
        }
    })
}

/// Whether it ran out of memory, depth or bits, as a brute force may on a large input.
pub fn ran_out_of_room(run: &Run, signs: Signs) -> bool {
    let symptoms = [Symptom::OutOfMemory, Symptom::TooDeep, Symptom::TooLarge];
    run.termination == Termination::Exceeded(Limit::Memory)
        || symptoms.into_iter().any(|symptom| signs.shows(&run.stderr, symptom))
}
