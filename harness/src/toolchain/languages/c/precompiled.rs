//! Keeps `<bits/stdc++.h>` precompiled, for each compiler and set of flags.
//!
//! It is offered through the include path, so only a source that includes it gets it, and GCC itself
//! checks that it fits.

use std::ffi::OsString;

use anyhow::Result;

use crate::toolchain::build::Build;
use crate::toolchain::build_dir::BuildDir;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::shortcut::Shortcut;

const NAME: &str = "bits/stdc++.h";

pub fn find(build: &Build, flags: &[OsString]) -> Result<Option<Entry>> {
    let text = build.source.text()?;
    // A pragma before the include would apply to the header's code, which is compiled already.
    let suits =
        String::from_utf8_lossy(&text).split_once(NAME).is_some_and(|(lead, _)| !lead.contains("pragma"))
            && build.language.name == "cpp"
            && !super::is_clang(build)
            && !build.source.files.iter().any(|file| file.ends_with("stdc++.h"));
    let (command, compiler_identity) = ([&build.tool.command, flags].concat(), build.tool.identity.clone());
    Ok(suits.then(|| build.shortcuts.take(PrecompiledHeader { command, compiler_identity })).flatten())
}

struct PrecompiledHeader {
    /// The compiler and its flags.
    command: Vec<OsString>,
    compiler_identity: String,
}

impl Shortcut for PrecompiledHeader {
    fn key(&self) -> Key {
        Key::default().with(NAME).with(format!("{:?}", self.command)).with(&self.compiler_identity)
    }

    fn announcement(&self) -> &'static str {
        "precompiling <bits/stdc++.h>, once, so that later builds are fast"
    }

    fn make(&self, dir: &mut BuildDir) -> Result<()> {
        dir.write(&dir.aside("all.h"), format!("#include <{NAME}>\n"))?;
        // GCC falls back on this file wherever it cannot use the precompiled one.
        dir.write(&dir.product.join(NAME), format!("#pragma GCC system_header\n#include_next <{NAME}>\n"))?;
        let options =
            ["-c", "-x", "c++-header", "-MD", "-MF", "rule.d", "all.h", "-o", "made"].map(OsString::from);
        if dir.compile([&self.command[..], &options].concat())?.is_ok() {
            dir.read_rule("rule.d");
            std::fs::rename(dir.aside("made"), dir.product.join(format!("{NAME}.gch")))?;
        }
        Ok(())
    }
}
