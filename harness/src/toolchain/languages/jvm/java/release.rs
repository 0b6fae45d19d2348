//! Refuses classes that are too new for the JVM, which would look like the solution's crash.

use std::fs;
use std::path::Path;

use anyhow::ensure;

use crate::toolchain::languages::jvm::is_the_launcher;
use crate::toolchain::languages::prelude::*;

/// A class file of Java N has the major version N + 44.
const FIRST_VERSION: u16 = 44;

/// Does nothing where either release cannot be told.
pub fn ensure_runnable(build: &Build, java: &Path, class_file: &Path) -> Result<()> {
    let Some((needed, present)) = release_of_class(class_file).zip(release_of_jvm(build, java)) else {
        return Ok(());
    };
    ensure!(
        needed <= present,
        "javac compiles for Java {needed}, and {} is only Java {present}\n\
         put the same JDK's `java` first in PATH, or add `--release {present}` to `flags` under [language.java]",
        java.display()
    );
    Ok(())
}

fn release_of_class(file: &Path) -> Option<u16> {
    let bytes = fs::read(file).ok()?;
    u16::from_be_bytes(bytes.get(6..8)?.try_into().ok()?).checked_sub(FIRST_VERSION)
}

/// The launcher answers without starting a JVM: `"17.0.15+6"`, or up to Java 8 `"1.8.0_452"`.
fn release_of_jvm(build: &Build, java: &Path) -> Option<u16> {
    is_the_launcher(java).then_some(())?;
    let answer = build.environment.command(java).arg("-fullversion").output().ok()?.stderr;
    let version = str::from_utf8(&answer).ok()?.split('"').nth(1)?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    version.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
