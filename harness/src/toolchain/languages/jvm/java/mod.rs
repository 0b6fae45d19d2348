//! Java, with the names that it insists on found for it, so that a source file may be called anything.

mod bundle;
mod class_path;
mod classes;
mod outline;
mod release;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{JVM, RUNTIME, tuned};
use crate::support::text;
use crate::toolchain::environment::joined;
use crate::toolchain::languages::prelude::*;
use crate::toolchain::template::Blanks;

pub fn row() -> Row {
    let language = Language {
        flags: words("-encoding UTF-8"),
        version: words("-J-fullversion"),
        // Inline concatenation spares each run the start-up of `invokedynamic`.
        build: words(
            "{command} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData \
             -XDstringConcat=inline -Xprefer:source -cp {classpath} {flags} -d {dir} {source} {grader}",
        ),
        run: words(&format!("{JVM} -cp {{classpath}} {{main}}")),
        ..Language::new("java", "java", "javac", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Javac }
}

#[derive(Debug)]
struct Javac;

impl Driver for Javac {
    fn suits_own_commands(&self) -> bool {
        true
    }

    fn read_at_build_time(&self, source: &Path) -> Vec<PathBuf> {
        class_path::reachable(source)
    }

    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        // javac refuses bytes that are not UTF-8, even in a comment.
        let text = String::from_utf8_lossy(&build.source.text()?).into_owned();
        let name = format!("{}.java", outline::public_class(&text).or(stem(build)).unwrap_or("Main"));
        Ok(Some(StandIn { name, text: text.into() }))
    }

    fn bundle(&self, build: &Build, minify: bool) -> Result<Option<Bundle>> {
        let Some(copy) = self.stand_in(build)? else { return Ok(None) };
        Ok(bundle::merge(build, &copy)?.map(|bundle| bundle.with_comments(minify)))
    }

    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        let mut blanks = blanks(build, &dir.product).list("{flags}", flags);
        if let Some(StandIn { name, text }) = grader(build)? {
            dir.write(&dir.aside(&name), text)?;
            blanks = blanks.text("{grader}", name);
        }
        dir.compile(build.spell(&build.language.build, &blanks)?)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let grader = grader(build)?;
        let file = grader.as_ref().or(build.stand_in.as_ref()).map_or("", |copy| &copy.name);
        let preferred = [file.trim_end_matches(".java"), stem(build).unwrap_or("Main"), "Main"];
        let main = classes::main_class(folder, file, &preferred).unwrap_or_else(|| preferred[0].to_owned());
        let program = build.program(&blanks(build, folder).text("{main}", &main))?;
        let class_file = folder.join(format!("{}.class", main.replace('.', "/")));
        release::ensure_runnable(build, program.executable.launch.argv[0].as_ref(), &class_file)?;
        Ok(tuned(program, build))
    }
}

/// The grader's copy, under the name that `javac` wants for it.
fn grader(build: &Build) -> Result<Option<StandIn>> {
    let Some(grader) = &build.source.grader else { return Ok(None) };
    let text = String::from_utf8_lossy(&text::read_bytes(grader)?).into_owned();
    let name = format!("{}.java", outline::public_class(&text).unwrap_or("Grader"));
    Ok(Some(StandIn { name, text: text.into() }))
}

/// The name of the user's file, if a class could have it.
fn stem<'a>(build: &'a Build) -> Option<&'a str> {
    let stem = build.source.path.file_stem()?.to_str()?;
    (stem.chars().all(outline::is_letter) && !stem.starts_with(char::is_numeric)).then_some(stem)
}

fn blanks(build: &Build, folder: &Path) -> Blanks {
    // A grader must not find the class that it calls in another solution beside this one.
    let around =
        class_path::class_path(&build.source.path).into_iter().skip(build.source.grader.iter().len());
    let class_path: Vec<PathBuf> = [folder.to_owned()].into_iter().chain(around).collect();
    build.blanks(folder).text("{classpath}", joined(&class_path))
}
