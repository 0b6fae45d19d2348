//! The flags of a checked build, as far as the compiler has them.

use std::ffi::OsString;
use std::path::Path;

use super::{is_clang, kind, without_inputs};
use crate::support::system::System;
use crate::toolchain::cache::Key;
use crate::toolchain::languages::prelude::*;
use crate::toolchain::{Fill, Instruments};

/// Only checks whose failure can change what a program does on a judge. Null pointers are left to
/// AddressSanitizer. Arithmetic goes on after its report, so that a hash hides no later fault.
const SANITIZERS: &str = "-fsanitize=address,signed-integer-overflow,shift,float-cast-overflow,builtin \
                          -fsanitize=bounds,return,unreachable,integer-divide-by-zero \
                          -fno-sanitize-recover=bounds,integer-divide-by-zero";

/// These need no library. A trap cannot say what it caught, so an overflow, which may be meant, sets none.
const TRAPS: &str = "-fsanitize=bounds,return -fsanitize-undefined-trap-on-error";

const CLANG_ALLOWS_ZEROES: &str = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang";

/// Leaks and mismatched `delete`s harm no contest program. The rest saves time and memory on each run.
const ADDRESS_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
                               detect_odr_violation=0:handle_abort=1:print_legend=0:\
                               detect_stack_use_after_return=0:malloc_context_size=0:quarantine_size_mb=32:\
                               max_malloc_fill_size=4194304";

/// Present in an entry that was built without sanitizers.
const UNSANITIZED: &str = ".unsanitized";

/// C lets a function end with no `return` if nobody uses the value, so no sanitizer objects. But GCC then
/// leaves the result of this hook in the place of the value, which thus changes with the fill.
const RETURN_HOOK: &str = r#"__attribute__((weak, no_instrument_function))
long judge_leave(void *function, void *caller) __asm__("__cyg_profile_func_exit");
long judge_leave(void *function, void *caller) { return FILL; }
"#;

/// The flags that bear on a precompiled header too.
pub fn instrument(build: &Build, dir: &mut BuildDir) -> Result<Vec<OsString>> {
    // With Clang, `bounds` includes a check that traps in silence where AddressSanitizer would explain.
    let sanitizers =
        format!("{SANITIZERS} {}", if is_clang(build) { "-fno-sanitize=local-bounds" } else { "" });
    // MinGW has none, and a trial that fails would be made again for every build.
    if (System::HERE != System::Windows || is_clang(build))
        && let Some(flags) = first_that_works(build, &[&sanitizers])?
    {
        return Ok(flags);
    }
    dir.write(&dir.product.join(UNSANITIZED), "")?;
    Ok(first_that_works(build, &[TRAPS])?.unwrap_or_default())
}

/// GCC's stricter check of subscripts, for a build that checks them at all.
pub fn strict_bounds(build: &Build, flags: &[OsString]) -> Result<Vec<OsString>> {
    let is_sanitized = flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"-fsanitize="));
    let strict = ["-fsanitize=bounds-strict", "-fno-sanitize-recover=bounds-strict"];
    // GCC 5 lacks it. With a trap, the trial needs no library.
    let trial = format!("{} -fsanitize-undefined-trap-on-error", strict.join(" "));
    let is_known = is_sanitized && first_that_works(build, &[&trial])?.is_some();
    Ok(strict.into_iter().filter(|_| is_known).map(OsString::from).collect())
}

/// These act after parsing, so both fills share one precompiled header.
pub fn fill_flags(build: &Build, dir: &mut BuildDir, fill: Fill) -> Result<Vec<OsString>> {
    let (name, value) = match fill {
        Fill::Pattern => ("pattern", "-72340172838076674"),
        Fill::Zeroes => ("zero", "0"),
    };
    let flag = format!("-ftrivial-auto-var-init={name}");
    let choices = [&flag[..], &format!("{flag} {CLANG_ALLOWS_ZEROES}")];
    let mut flags = first_that_works(build, &choices)?.unwrap_or_default();
    if kind(build) == "c" && !is_clang(build) && cfg!(target_os = "linux") {
        dir.write(&dir.product.join("return_hook.h"), RETURN_HOOK.replace("FILL", value))?;
        flags.extend(["-finstrument-functions".into(), "-include".into()]);
        flags.push(dir.product.join("return_hook.h").into());
    }
    Ok(flags)
}

/// Tries each choice on an empty program, which must also run. Only a success is remembered, since the
/// user may yet install what was missing.
fn first_that_works(build: &Build, choices: &[&str]) -> Result<Option<Vec<OsString>>> {
    let command = [build.tool.command.clone(), without_inputs(&sanitizable(&build.flags()))].concat();
    let key = |choice: &str| Key::default().with(&build.tool.identity).with(format!("{command:?} {choice}"));
    let split = |text: &str| text.split_whitespace().map(OsString::from).collect::<Vec<_>>();
    if let Some(choice) = choices.iter().find(|choice| build.cache.find(&key(choice)).is_some()) {
        return Ok(Some(split(choice)));
    }
    for choice in choices {
        let mut dir = BuildDir::open(build.cache, &build.environment)?;
        dir.write(&dir.aside("empty"), "int main(void) { return 0; }\n")?;
        let binary = binary_in(&dir.aside(""));
        let arguments =
            [split(&format!("{choice} -x {} empty -o", kind(build))), vec![binary.clone().into()]].concat();
        let probe = build.environment.launch(vec![binary.into()]);
        if dir.compile([&command[..], &arguments].concat())?.is_ok() && dir.run_tool(&probe)?.succeeded() {
            dir.publish(&key(choice), &[])?;
            return Ok(Some(split(choice)));
        }
    }
    Ok(None)
}

/// Leaves out what a judge's command line may have, and sanitizers or line tables cannot work with.
pub fn sanitizable(flags: &[OsString]) -> Vec<OsString> {
    let is_unfit = |flag: &OsString| ["-static", "--static", "-s"].iter().any(|unfit| flag == unfit);
    flags.iter().filter(|flag| !is_unfit(flag)).cloned().collect()
}

/// Whether a log may be that of a source which builds only when it is optimised: one that gives an
/// intrinsic a constant through a parameter, or that never defines a `static const` member.
pub fn may_need_optimising(log: &str) -> bool {
    let signs = [
        "undefined reference",
        "Undefined symbols",
        "immediate",
        "integer constant",
        "impossible constraint",
    ];
    signs.iter().any(|sign| log.contains(sign))
}

pub fn instruments_of(folder: &Path) -> Instruments {
    if folder.join(UNSANITIZED).exists() { Instruments::AssertionsAndTraps } else { Instruments::Sanitizers }
}

/// The environment of a run of the build in `folder`.
pub fn variables(folder: &Path, fill: Fill) -> [(&'static str, String); 2] {
    // Only the ends of stderr are kept, so a deep stack must be short enough not to push out its cause.
    let entry = folder.file_name().unwrap_or_default().display();
    let frames = format!("symbolize={}:strip_path_prefix={entry}/", u8::from(!cfg!(target_os = "linux")));
    let byte = if fill == Fill::Pattern { 0xbe } else { 0 };
    [
        ("ASAN_OPTIONS", format!("{ADDRESS_OPTIONS}:malloc_fill_byte={byte}:{frames}")),
        ("UBSAN_OPTIONS", format!("print_stacktrace=1:{frames}")),
    ]
}
