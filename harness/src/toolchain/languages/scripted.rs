//! A folder that builds itself, as Kattis's may: its script `build` leaves a program `run` beside it.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::prelude::*;
use crate::support::paths::folder_of;

pub const SCRIPT: &str = "build";
/// In a copy of the folder. Neither script may have kept its mode or its line ends.
const STEPS: &str = r#"cp -RL "${0%/*}/." "$1" && cd "$1" && chmod -R u+w . &&
for script in build run; do
    if [ -f $script ] && [ "$(head -c 2 $script)" = '#!' ]; then tr -d '\r' < "${0%/*}/$script" > $script; fi
done && chmod +x build && ./build && chmod +x run"#;

pub fn row() -> Row {
    let language = Language {
        build: ["sh", "-c", STEPS, "{source}", "{dir}"].map(String::from).to_vec(),
        run: words("{dir}/run"),
        ..Language::new("build script", "", "", Signs::ANY)
    };
    Row { language, driver: &SelfBuilding }
}

#[derive(Debug)]
struct SelfBuilding;

impl Driver for SelfBuilding {
    fn read_at_build_time(&self, source: &Path) -> Vec<PathBuf> {
        let entries = WalkDir::new(folder_of(source)).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
    }

    fn blames_source(&self, _: &Build, _: &str) -> bool {
        true
    }
}
