//! Keeps `<bits/stdc++.h>` precompiled, for each compiler and set of flags.
//!
//! It is offered through the include path, so only a source that includes it gets it, and GCC itself
//! checks that it fits.

use std::ffi::OsString;

use anyhow::Result;

use super::cache::{Cache, Key};
use super::workshop::Workshop;

const NAME: &str = "bits/stdc++.h";

#[derive(Clone, PartialEq, Eq)]
pub struct Header {
    /// The compiler and its flags.
    pub command: Vec<OsString>,
    pub compiler_identity: String,
}

impl Header {
    /// A pragma before the include would apply to the header's code, which is compiled already.
    pub fn suits(source: &[u8], compiler_identity: &str) -> bool {
        let text = String::from_utf8_lossy(source);
        !compiler_identity.contains("clang")
            && text.split_once(NAME).is_some_and(|(before, _)| !before.contains("pragma"))
    }

    pub fn key(&self) -> Key {
        Key::default().with(NAME).with(format!("{:?}", self.command)).with(&self.compiler_identity)
    }

    pub fn precompile(&self, cache: &Cache) -> Result<()> {
        let mut workshop = Workshop::open(cache)?;
        let (source, rule) = (workshop.aside("all.h"), workshop.aside("rule.d"));
        workshop.write(&source, format!("#include <{NAME}>\n"))?;
        // GCC falls back on this file wherever it cannot use the precompiled one.
        workshop.write(
            &workshop.product.join(NAME),
            format!("#pragma GCC system_header\n#include_next <{NAME}>\n"),
        )?;
        let compiled = workshop.product.join(format!("{NAME}.gch"));
        let mut argv = self.command.clone();
        argv.extend(["-c", "-x", "c++-header", "-MD", "-MF"].map(OsString::from));
        argv.extend([rule.clone().into(), source.into(), "-o".into(), compiled.clone().into()]);
        if workshop.compile(argv)?.is_err() {
            // The entry is kept without it, so that no later run waits for another attempt.
            let _ = std::fs::remove_file(compiled);
        }
        cache.publish(&self.key(), &workshop.product, workshop.dependencies(&rule, &[])).map(drop)
    }
}
