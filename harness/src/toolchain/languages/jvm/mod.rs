//! What Java and Kotlin share: the virtual machine.

mod class_archive;
pub mod java;
pub mod kotlin;
mod resident;

use std::path::{Path, PathBuf};

use super::prelude::*;

use class_archive::ClassArchive;

/// A small young generation keeps garbage from counting as memory used. JVMs differ in which of the
/// properties sets an encoding, and where the system lacks our locale they fall back on ASCII.
const JVM: &str = "java -Xss{stack}m -Xms16m -Xmx{memory}m -XX:NewRatio=7 -XX:+UseSerialGC -XX:-UsePerfData \
                   -Djava.io.tmpdir=. -D{symbol}=true -Duser.language=en -Duser.country=US \
                   -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8";

pub const VARIABLES: Variables = Variables {
    hidden: "JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS JAVA_OPTS _JAVA_LAUNCHER_DEBUG",
    search_paths: "CLASSPATH JAVA_HOME",
    fixed: &[],
};

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*java.lang.OutOfMemoryError"),
        (Symptom::TooDeep, "*StackOverflowError"),
        (Symptom::FailedAssertion, "*java.lang.AssertionError"),
        (Symptom::MissingFile, "*java.io.FileNotFoundException"),
        (Symptom::MissingFile, "*java.nio.file.NoSuchFileException"),
        (Symptom::Uncaught, "Exception in thread "),
        (Symptom::Overrun, "*java.lang.*IndexOutOfBoundsException"),
        (Symptom::DeadThread, "*Exception in thread \"*\" "),
        (
            Symptom::DeadThread,
            "Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler",
        ),
    ],
    causes: &[
        ("*java.lang.AssertionError", signs::ASSERTION),
        ("*StackOverflowError", signs::STACK_OVERFLOW),
        ("*Exception in thread", signs::EXCEPTION),
    ],
    gist: |lines| signs::starting_at(lines, "*Exception in thread"),
};

fn is_the_launcher(program: &Path) -> bool {
    program.file_stem().is_some_and(|name| name == "java")
}

/// Adds the class archive and assertions, unless the user's own command starts something else.
fn tuned(mut program: Program, build: &Build) -> Program {
    let java = PathBuf::from(&program.executable.launch.argv[0]);
    if is_the_launcher(&java) {
        let classes = build.shortcuts.take_first(vec![ClassArchive { java }]).map(|(_, entry)| entry);
        let assertions = build.recipe.debug.then(|| "-ea".into());
        let options = classes.iter().flat_map(ClassArchive::options).chain(assertions);
        program.executable.launch.argv.splice(1..1, options);
        program.entries.extend(classes);
        resident::offer(&mut program, build);
    }
    program
}
