//! JavaScript, by Node.js. Its build is only a check of the syntax.

use super::prelude::*;

pub fn row() -> Row {
    let language = Language {
        build: words("{command} --check {source}"),
        run: words("{command} --stack-size={stack}000 {flags} {source}"),
        ..Language::new("javascript", "js mjs cjs", "node", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Verbatim }
}

pub const VARIABLES: Variables =
    Variables { hidden: "NODE_* UV_THREADPOOL_SIZE FORCE_COLOR", search_paths: "NODE_PATH", fixed: &[] };

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*heap out of memory"),
        (Symptom::TooDeep, "*Maximum call stack"),
        (Symptom::FailedAssertion, "AssertionError"),
        (Symptom::MissingFile, "Error: ENOENT"),
        (Symptom::Uncaught, "Node.js v"),
    ],
    causes: &[("AssertionError", signs::ASSERTION), ("*Maximum call stack", signs::STACK_OVERFLOW)],
    gist: |_| None,
};
