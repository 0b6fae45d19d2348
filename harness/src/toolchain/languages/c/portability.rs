//! What a contest source takes for granted, and this machine may lack: GCC's library, an x86, any file name.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::ensure;
use regex::bytes::Regex;

use super::search::IncludePath;
use crate::support::system::{IS_X86, System};
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::languages::prelude::*;

const EVERYTHING: &str = "bits/stdc++.h";
const STANDARD_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv \
    chrono cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal cstdarg \
    cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception expected format forward_list fstream \
    functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory \
    mutex new numbers numeric optional ostream print queue random ranges ratio regex set span sstream stack \
    stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo unordered_map \
    unordered_set utility valarray variant vector";

/// It only lets the compiler use more of an x86's instructions, so a source means the same without it.
static X86_PRAGMA: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m-u)^[ \t]*#[ \t]*pragma[ \t]+GCC[ \t]+target\b[^\n]*?\b(?:s+e\d?|avx|bmi|popcnt|lzcnt|abm|fma|mmx|tune=|arch=)[^\n]*$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A folder with `bits/stdc++.h` in it, for a library that has none, as Apple's has not.
pub fn missing_header(build: &Build, path: &IncludePath) -> Result<Option<Entry>> {
    if build.language.name != "cpp" || path.folders.iter().any(|folder| folder.join(EVERYTHING).is_file()) {
        return Ok(None);
    }
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let text: String = STANDARD_HEADERS.split_whitespace().map(include).collect();
    let write = |folder: &Path| {
        fs::create_dir(folder.join("bits"))?;
        Ok(fs::write(folder.join(EVERYTHING), &text)?)
    };
    build.cache.find_or_make(&Key::default().with(&text), write).map(Some)
}

pub fn flags_for(missing_header: Option<&Entry>) -> Vec<OsString> {
    missing_header.iter().flat_map(|entry| ["-idirafter".into(), entry.path.clone().into()]).collect()
}

/// A copy of the source, if it cannot be compiled where it is and as it is.
pub fn stand_in(build: &Build) -> Result<Option<StandIn>> {
    let Build { source, language, recipe, .. } = build;
    let has_pragma = |file| read(file).is_ok_and(|text| X86_PRAGMA.is_match(&text));
    let has_foreign_pragma = !IS_X86 && source.files.iter().any(|file| has_pragma(file));
    // MinGW is given its arguments in the system's code page.
    let has_lossy_name =
        System::HERE == System::Windows && !source.files.iter().all(|file| file.as_os_str().is_ascii());
    let copy = match has_foreign_pragma || has_lossy_name {
        true => Some(source.in_one_file(language, &recipe.include)?),
        false => source.transcoded(language, &recipe.include)?,
    };
    let without_pragmas =
        |copy: StandIn| StandIn { text: X86_PRAGMA.replace_all(&copy.text, b"").into_owned(), ..copy };
    Ok(if IS_X86 { copy } else { copy.map(without_pragmas) })
}

/// A judge would compile it, so it is no CE.
pub fn ensure_no_need_for_x86(build: &Build, log: &str) -> Result<()> {
    let sign = Regex::new(
        r"(?m)^.*error.*(?:intrin\.h|meant to be used on x86|target\(.*not valid|__builtin_ia32).*$",
    );
    let found = sign.expect("the pattern is valid").find(log.as_bytes()).filter(|_| !IS_X86);
    ensure!(
        found.is_none(),
        "{} uses instructions that only an x86 processor has, so it cannot be judged on this machine\n\
         put that code under `#ifdef __x86_64__`, with plain code under `#else`\n{}",
        build.source.path.display(),
        String::from_utf8_lossy(found.map_or(&[], |line| line.as_bytes()))
    );
    Ok(())
}
