//! Lets a JVM program run many cases in one process, under `JudgeResident.java`.

use std::ffi::OsString;
use std::path::Path;

use crate::exec::Launch;
use crate::exec::os::files::Stamp;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::languages::prelude::*;

const SOURCE: &str = include_str!("JudgeResident.java");
const CLASS: &str = "JudgeResident";

/// To reach its descriptors and thread-locals; to avoid calls that end a residence; and to suit classes
/// that last for one case, which should be unloaded often and are not worth the slower compiler.
const OPTIONS: &str = "--add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED \
                       -XX:-MaxFDLimit -XX:+DisableAttachMechanism \
                       -Xms32m -XX:NewSize=12m -XX:MetaspaceSize=6m -XX:TieredStopAtLevel=1";

/// Does nothing for a command of another shape, or where there is no `javac`.
pub fn offer(program: &mut Program, build: &Build) {
    let Launch { argv, env } = &program.executable.launch;
    let (jvm, class_path, main) = match &argv[..] {
        [jvm @ .., flag, class_path, main] if flag == "-cp" => (jvm, class_path, main.clone()),
        [jvm @ .., flag, jar] if flag == "-jar" => (jvm, jar, OsString::new()),
        _ => return,
    };
    let Ok(entry) = compiled(Path::new(&argv[0]), build) else { return };
    if entry.path.join(CLASS).with_extension("class").exists() {
        let ours = ["-cp".into(), entry.path.clone().into(), CLASS.into(), class_path.clone(), main];
        let argv = jvm.iter().cloned().chain(OPTIONS.split(' ').map(Into::into)).chain(ours).collect();
        program.executable.resident = Some(Launch { argv, env: env.clone() });
        program.entries.push(entry);
    }
}

/// A JVM that cannot compile it gets an empty entry, so that it is asked only once.
fn compiled(java: &Path, build: &Build) -> Result<Entry> {
    let key =
        Key::default().with(SOURCE).with(format!("{:?}", (Stamp::of(java), std::env::var_os("JAVA_HOME"))));
    if let Some(entry) = build.cache.find(&key) {
        return Ok(entry);
    }
    let (mut dir, file) = (BuildDir::open(build.cache, &build.environment)?, format!("{CLASS}.java"));
    dir.write(&dir.aside(&file), SOURCE)?;
    let javac = "-XX:TieredStopAtLevel=1 -XX:-UsePerfData -m jdk.compiler/com.sun.tools.javac.Main -XDstringConcat=inline -d product";
    let _ = dir.compile(
        [java.into()].into_iter().chain(javac.split(' ').chain([&*file]).map(Into::into)).collect(),
    )?;
    dir.publish(&key, &[])
}
