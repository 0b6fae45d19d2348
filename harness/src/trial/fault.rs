//! The failure of a program other than the solution. It is never a verdict.

use std::fmt;

use super::explain;
use crate::exec::{Limits, Run};
use crate::support::blob::Blob;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Reference,
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the {role} {name} {cause}")]
pub struct Fault {
    pub role: Role,
    pub name: String,
    pub cause: String,
    pub input: Option<Blob>,
    pub stderr: Vec<u8>,
}

impl Fault {
    pub fn of_build(role: Role, name: String, log: String) -> Fault {
        let first_lines: Vec<&str> = log.lines().take(20).collect();
        let cause = format!("does not compile\n{}", first_lines.join("\n"));
        Fault { role, name, cause, input: None, stderr: Vec::new() }
    }

    pub fn of_run(role: Role, name: &str, run: &Run, limits: Limits, input: Option<&Blob>) -> Fault {
        let cause = match (run.exit_code(), explain::mishap(run, limits)) {
            (None, Some((_, how))) => format!("failed: {how}"),
            (code, _) => format!("failed with exit code {}", code.unwrap_or_default()),
        };
        Fault { role, name: name.to_owned(), cause, input: input.cloned(), stderr: run.stderr.clone() }
    }
}
