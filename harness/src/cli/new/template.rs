//! The text that a solution begins as.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::problem::settings::Settings;
use crate::support::{paths, text};

/// Where a problem's folder keeps the user's template as it was when it was copied.
pub const COPY: &str = ".judge/template";

const CPP_TEMPLATE: &str = "\
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
}
";

/// The solution that a new problem starts with.
pub struct Template {
    pub(super) extension: OsString,
    /// `None` for the built-in one.
    pub(super) text: Option<Vec<u8>>,
}

impl Template {
    /// What a solution that is made from it is called.
    pub fn solution(&self) -> PathBuf {
        Path::new("sol").with_extension(&self.extension)
    }

    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self { extension: "cpp".into(), text: None }) };
        let text = fs::read(path).with_context(|| format!("cannot read the template {}", path.display()))?;
        let extension = path.extension().with_context(|| {
            format!("the template {} needs an extension that tells its language", path.display())
        })?;
        Ok(Self { extension: extension.into(), text: Some(text) })
    }

    /// Whether a source is, but for its spacing, one of the templates that it may have begun as.
    pub fn is_untouched(source: &Path) -> bool {
        let folder = paths::folder_of(source);
        let squeezed = |text: &[u8]| {
            let text = String::from_utf8_lossy(&text::decode(text)).into_owned();
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("freopen("));
            lines.flat_map(str::split_whitespace).collect::<String>()
        };
        let named = Settings::defaults_for(folder).ok().and_then(|settings| settings.template);
        let own = named.into_iter().chain([folder.join(COPY)]).flat_map(fs::read);
        let mut templates = own.chain([CPP_TEMPLATE.into()]);
        fs::read(source).is_ok_and(|text| templates.any(|template| squeezed(&template) == squeezed(&text)))
    }

    /// The built-in template opens the input and output files that are named; the user's is copied as it is.
    pub(super) fn text(&self, [input, output]: [&str; 2]) -> Vec<u8> {
        let streams =
            [(input, "r", "stdin"), (output, "w", "stdout")].into_iter().filter(|s| !s.0.is_empty());
        let reopened: String = streams
            .map(|(name, mode, stream)| format!("    freopen({name:?}, \"{mode}\", {stream});\n"))
            .collect();
        let built_in = || CPP_TEMPLATE.replace("main() {\n", &format!("main() {{\n{reopened}")).into_bytes();
        self.text.clone().unwrap_or_else(built_in)
    }
}
