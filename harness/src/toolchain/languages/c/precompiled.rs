//! Keeps a source's leading block precompiled, for each compiler and set of flags.
//!
//! GCC's precompiled headers do not keep what pragmas do. They lose `pack` and `diagnostic`, and they keep
//! macros of `optimize` and `target` that a plain build may never see. So the header ends by undoing its
//! pragmas, and a second, plain one repeats those that the preprocessor let through.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use memchr::memmem;
use regex::Captures;

use super::leading_block::{LeadingBlock, leading_blocks};
use super::pattern;
use super::search::IncludePath;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::languages::prelude::*;
use crate::toolchain::shortcut::Shortcut;

const BLOCK: &str = "block.h";
const COMPILED: &str = "block.h.gch";
const PRAGMAS: &str = "pragmas.h";

/// What messages call the block, which belongs to no one source.
const ALIAS: &str = "<leading block>";

/// Parts of the names of headers that take long enough to be worth precompiling.
const HEAVY: [&str; 6] = ["bits/", "pb_ds/", "atcoder/", "boost/", "intrin.h", "testlib.h"];
const MANY_HEADERS: usize = 6;

/// Set by `#pragma GCC optimize`, and left so by `reset_options`.
const OPTIMIZER_MACROS: &str = "OPTIMIZE OPTIMIZE_SIZE FAST_MATH NO_MATH_ERRNO FINITE_MATH_ONLY SUPPORT_SNAN \
                                RECIPROCAL_MATH NO_SIGNED_ZEROS NO_TRAPPING_MATH ASSOCIATIVE_MATH ROUNDING_MATH";

/// A source whose leading block is in the cache.
pub struct Precompiled {
    entry: Entry,
    block: LeadingBlock,
}

impl Precompiled {
    /// `command` is the compiler and its flags.
    pub fn find(build: &Build, command: &[OsString], path: &IncludePath) -> Result<Option<Precompiled>> {
        let text = build.source.text()?;
        let local = &build.source.files[1..];
        let is_local = |name: &str| local.iter().any(|file| file.ends_with(name));
        let local_text = local.iter().map(|file| read(file)).collect::<Result<Vec<_>>>()?.concat();
        let setting = Key::default().with(&build.tool.identity).with(format!("{:?}", (command, path)));

        let (mut blocks, mut headers, mut heaviest) = (Vec::new(), Vec::new(), 0);
        for block in leading_blocks(&build.source.path, &text, is_local).unwrap_or_default() {
            let whole =
                [block.text.as_bytes(), if block.has_local_header { &local_text } else { &[] }].concat();
            if weight(&whole) > heaviest {
                heaviest = weight(&whole);
                let (key, text) = (setting.with(whole), block.text.clone());
                headers.insert(0, BlockHeader { key, text, command: command.to_vec(), path: path.clone() });
                blocks.insert(0, block);
            }
        }
        let found =
            build.shortcuts.take_first(headers).filter(|(_, entry)| entry.path.join(COMPILED).exists());
        Ok(found.map(|(index, entry)| Precompiled { entry, block: blocks.swap_remove(index) }))
    }

    /// Gives the flags that bring the block in, and the file to compile with them.
    pub fn prepare(&self, build: &Build, dir: &mut BuildDir) -> Result<(Vec<OsString>, PathBuf)> {
        let rest = dir.aside("rest").join(build.source.path.file_name().unwrap_or_default());
        dir.write(&rest, &self.block.rest)?;
        dir.dependencies.extend(self.entry.dependencies());
        let flags = [BLOCK, PRAGMAS].map(|name| ["-include".into(), self.entry.path.join(name).into()]);
        Ok((flags.concat(), rest))
    }

    /// Makes a compiler's messages name the lines of the source that the block came from.
    pub fn with_own_lines(&self, build: &Build, log: &str) -> String {
        let place = pattern(&format!(r"{ALIAS}:(\d+)|,\n +from <command-line>"));
        let own = |found: &Captures| {
            let line = self.block.lines.get(found.get(1)?.as_str().parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(format!("{}:{line}", build.source.path.display()))
        };
        place.replace_all(log, |found: &Captures| own(found).unwrap_or_default()).into_owned()
    }
}

/// A guess that decides only whether precompiling is worth the wait.
fn weight(text: &[u8]) -> usize {
    let heavy = HEAVY.iter().filter(|name| memmem::find(text, name.as_bytes()).is_some()).count();
    heavy.max(usize::from(memmem::find_iter(text, b"include").count() >= MANY_HEADERS))
}

struct BlockHeader {
    key: Key,
    text: String,
    command: Vec<OsString>,
    path: IncludePath,
}

impl Shortcut for BlockHeader {
    fn key(&self) -> Key {
        self.key
    }

    fn announcement(&self) -> &'static str {
        "precompiling the leading includes, once, so that later builds are fast"
    }

    fn make(&self, dir: &mut BuildDir) -> Result<()> {
        let for_macros = |action: &str| -> String {
            OPTIMIZER_MACROS.split(' ').map(|name| format!("#pragma {action}(\"__{name}__\")\n")).collect()
        };
        let (saved, text, header) = (for_macros("push_macro"), &self.text, dir.product.join(BLOCK));
        dir.write(&header, format!("{saved}#line 1 \"{ALIAS}\"\n{text}#pragma GCC reset_options\n"))?;
        let mut run = |options: &str| {
            let options = options.split(' ').map(OsString::from).chain([header.clone().into()]);
            dir.compile(self.command.iter().cloned().chain(options).collect())
        };
        if run("-E -o expanded -x c++")?.is_err() || run("-c -MD -MF rule.d -o made -x c++-header")?.is_err()
        {
            // Worth another try once a library has been installed.
            self.path.folders.iter().for_each(|folder| dir.consult(folder));
            return Ok(());
        }
        self.path.note_headers(dir, "rule.d");
        let expanded = String::from_utf8_lossy(&read(&dir.aside("expanded"))?).into_owned();
        let mut pragmas = lasting_pragmas(&expanded);
        pragmas.pop(); // Our own `reset_options`.
        dir.write(&dir.product.join(PRAGMAS), for_macros("pop_macro") + &pragmas.join("\n") + "\n")?;
        Ok(fs::rename(dir.aside("made"), dir.product.join(COMPILED))?)
    }
}

/// Those that bear on the code after them, in the preprocessor's output.
fn lasting_pragmas(expanded: &str) -> Vec<&str> {
    let lasting = pattern(r"^\s*#pragma (pack|GCC (optimize|target|diagnostic|\w+_options))\b");
    expanded.lines().filter(|line| lasting.is_match(line)).collect()
}
