//! The table of languages, and users' changes to it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};

use super::settings::LanguageSettings;

/// What a language needs beyond its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
    Go,
    Plain,
}

pub type Words = Vec<String>;

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub family: Family,
    pub extensions: Words,
    pub command: Words,
    pub flags: Words,
    /// Standards to try in turn, unless `flags` names one. None accepts all that contestants write.
    pub dialects: Words,
    pub debug: Words,
    /// The flag that defines the symbol `{symbol}`.
    pub define: Words,
    /// Arguments that make `command` tell its version quickly.
    pub version: Words,
    pub build: Words,
    pub run: Words,
}

const SANITIZE: &str = "-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all";

/// A small young generation keeps garbage from counting as memory used.
const JVM: &str = "java -Xss{stack}m -Xms16m -Xmx{memory}m -XX:NewRatio=7 -XX:+UseSerialGC -XX:-UsePerfData \
                   -Djava.io.tmpdir=. -D{symbol}=true";

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

fn words(text: &str) -> Words {
    shlex::split(text).expect("the table is well quoted")
}

fn built_in() -> Vec<Language> {
    let row = |name, family, extensions, command, flags| Language {
        family,
        extensions: words(extensions),
        command: words(command),
        flags: words(flags),
        ..Language::blank(name)
    };
    vec![
        Language {
            debug: words(SANITIZE),
            define: words("-D{symbol}"),
            version: words("--version"),
            build: words("{command} -x c {source} -x none {flags} -o {binary} -lm"),
            ..row("c", Family::C, "c", "gcc", "-O2")
        },
        Language {
            dialects: words("-std=gnu++17 -std=gnu++20 -std=gnu++23"),
            debug: words(&format!("{SANITIZE} -D_GLIBCXX_ASSERTIONS")),
            define: words("-D{symbol}"),
            version: words("--version"),
            build: words("{command} -x c++ {source} -x none {flags} -o {binary}"),
            ..row("cpp", Family::Cpp, "cpp cc cxx c++ C", "g++", "-O2 -pthread")
        },
        Language {
            dialects: words("--edition=2021 --edition=2024"),
            debug: words("-g -Cdebug-assertions=on -Coverflow-checks=on"),
            define: words("--cfg {symbol}"),
            version: words("-vV"),
            build: words("{command} {source} {flags} --crate-name main -o {binary}"),
            ..row("rust", Family::Rust, "rs", "rustc", "-O")
        },
        Language {
            debug: words("-X dev"),
            build: words(&format!("{{command}} -c \"{CHECK_SYNTAX}\" {{source}}")),
            run: words("{command} {flags} {source}"),
            ..row("python", Family::Python, "py py3", "python3", "")
        },
        Language {
            version: words("-J-fullversion"),
            // Inline concatenation spares each run the start-up of `invokedynamic`.
            build: words(
                "{command} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData \
                 -XDstringConcat=inline {flags} -d {dir} {source}",
            ),
            run: words(&format!("{JVM} -cp {{dir}} {{main}}")),
            ..row("java", Family::Java, "java", "javac", "-encoding UTF-8")
        },
        Language {
            build: words(
                "{command} -J-XX:TieredStopAtLevel=1 {flags} {source} -include-runtime -d {binary}.jar",
            ),
            run: words(&format!("{JVM} -jar {{binary}}.jar")),
            ..row("kotlin", Family::Kotlin, "kt", "kotlinc", "-nowarn")
        },
        Language {
            version: words("version"),
            build: words("{command} build {flags} -o {binary} {source}"),
            ..row("go", Family::Go, "go", "go", "")
        },
        Language {
            build: words("{command} --check {source}"),
            run: words("{command} --stack-size={stack}000 {flags} {source}"),
            ..row("javascript", Family::Plain, "js mjs cjs", "node", "")
        },
    ]
}

impl Language {
    fn blank(name: &str) -> Language {
        Language {
            name: name.to_owned(),
            family: Family::Plain,
            extensions: Vec::new(),
            command: Vec::new(),
            flags: Vec::new(),
            dialects: Vec::new(),
            debug: Vec::new(),
            define: Vec::new(),
            version: Vec::new(),
            build: Vec::new(),
            run: words("{binary}"),
        }
    }

    pub fn executable() -> Language {
        Language { run: words("{source}"), ..Language::blank("executable") }
    }

    fn apply(&mut self, changes: &LanguageSettings) {
        let LanguageSettings { extensions, command, flags, build, run } = changes.clone();
        if build.is_some() || run.is_some() {
            // The user's own commands may not take the options that we would add.
            let Language { extensions, command, flags, build, run, .. } = self.clone();
            let family = if self.family == Family::Java { Family::Java } else { Family::Plain };
            *self =
                Language { family, extensions, command, flags, build, run, ..Language::blank(&self.name) };
        }
        let fields = [
            (&mut self.extensions, extensions),
            (&mut self.command, command),
            (&mut self.flags, flags),
            (&mut self.build, build),
            (&mut self.run, run),
        ];
        for (field, change) in fields {
            if let Some(change) = change {
                *field = change.0;
            }
        }
        self.extensions.iter_mut().for_each(|name| *name = name.trim_start_matches('.').to_owned());
        if self
            .flags
            .iter()
            .any(|flag| ["-std=", "--std", "--edition"].iter().any(|name| flag.starts_with(name)))
        {
            self.dialects.clear();
        }
    }
}

#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn new(changes: &BTreeMap<String, LanguageSettings>) -> Result<Languages> {
        let mut table = built_in();
        let known: Vec<String> = table.iter().map(|language| language.name.clone()).collect();
        for (name, changes) in changes {
            let position = table.iter().position(|language| language.name == canonical_name(name));
            if position.is_none()
                && (changes.extensions.is_none() || changes.run.is_none() && changes.build.is_none())
            {
                bail!(
                    "[language.{name}] is a new language, so it needs `extensions`, and `build` or `run`\n\
                     the built-in languages are {}",
                    known.join(", ")
                );
            }
            let mut language =
                position.map_or_else(|| Language::blank(name), |position| table.remove(position));
            language.apply(changes);
            if language.run.is_empty() || position.is_some() && language.command.is_empty() {
                bail!("[language.{name}] has an empty command");
            }
            // A user's row comes first, so that it can take over an extension.
            table.insert(0, language);
        }
        Ok(Languages(table))
    }

    pub fn of(&self, source: &Path) -> Option<&Language> {
        let extension = source.extension()?.to_str()?;
        let find =
            |name: &str| self.0.iter().find(|language| language.extensions.iter().any(|own| own == name));
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }
}

pub fn canonical_name(name: &str) -> &str {
    match name {
        "c++" => "cpp",
        "rs" => "rust",
        "py" => "python",
        "js" => "javascript",
        name => name,
    }
}
