//! The failure of a program other than the solution. It is never a verdict.

use crate::support::blob::Blob;

#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Reference,
    Generator,
    Validator,
    Checker,
    Interactor,
    #[strum(serialize = "program")]
    MoveProgram,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("the {role} {name} {cause}")]
pub struct Fault {
    pub role: Role,
    pub name: String,
    pub cause: String,
    pub input: Option<Blob>,
    pub stderr: Vec<u8>,
    /// What a checker or an interactor had from the solution.
    pub exhibit: Option<Exhibit>,
}

#[derive(Clone, Debug)]
pub enum Exhibit {
    Output(Blob),
    Dialogue(Vec<u8>),
}
