//! Asks the compiler where a program reads what it never set.
//!
//! Its warnings are often false, so they only name the line once two fills have shown that there is one.

use std::ffi::OsString;
use std::path::Path;

use super::{is_clang, kind, pattern, without_inputs};
use crate::toolchain::languages::prelude::*;
use crate::toolchain::{Finding, FindingKind};

pub fn suspect(build: &Build) -> Result<Option<Finding>> {
    let doubts = if is_clang(build) { "-Wconditional-uninitialized" } else { "-Wmaybe-uninitialized" };
    // GCC follows values only when it optimises.
    let template = words(&format!(
        "{{command}} {{flags}} -O2 -Wno-error -Wuninitialized {doubts} -Wreturn-type -x {} {{source}} -S -o main.s",
        kind(build)
    ));
    let mut flags = without_inputs(&build.flags());
    flags.retain(|flag| flag != "-w");
    flags.extend(super::include_flags(build)?);
    let mut dir = BuildDir::open(build.cache, &build.environment)?;
    let dialects = build.dialects();
    for index in 0..dialects.len().max(1) {
        let flags: Vec<_> = flags.iter().cloned().chain(dialects.get(index).map(OsString::from)).collect();
        if let Ok(log) = build.run_step(&mut dir, &template, &flags)? {
            return Ok(first_warning(build, &log));
        }
    }
    Ok(None)
}

/// A read inside the library, as in `max`, is put at the declaration that the warning's note gives.
fn first_warning(build: &Build, log: &str) -> Option<Finding> {
    let message = pattern(r"(?m)^(.+?):(\d+):\d+: (?:warning|note): (.*)$");
    let variable = pattern(r"^(?:variable )?['‘]([^'’]+)['’] (?:.*uninitialized|was declared here)");
    // In C++ a missing `return` is caught as it happens.
    let is_missing_return =
        |words: &str| kind(build) == "c" && words.ends_with("[-Wreturn-type]") && words.contains("non-void");
    message.captures_iter(log).find_map(|found| {
        let file = build.source.files.iter().find(|file| *file == Path::new(&found[1]))?;
        let unnamed = Finding {
            line: found[2].parse().ok(),
            text: log.to_owned(),
            ..Finding::unset_somewhere(file.clone())
        };
        if is_missing_return(&found[3]) {
            return Some(Finding {
                kind: FindingKind::MissingReturn,
                cause: "the output depends on a value that was never set, probably that of this function, \
                        which can end with no `return`"
                    .into(),
                cure: Some("return a value on every path"),
                ..unnamed
            });
        }
        let name = &variable.captures(&found[3])?[1];
        Some(Finding {
            cause: format!("the output depends on a value that was never set, probably `{name}`"),
            ..unnamed
        })
    })
}
