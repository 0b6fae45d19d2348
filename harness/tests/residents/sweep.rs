//! Real programs give the same outputs resident as in new processes. It takes minutes: run `just sweep`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::Sandbox;

/// Even a short input may hold a number too large for these, and no `problem.toml` says so.
const NARROWED: [(&str, &str); 2] =
    [("cses2207/sparse.rs", "n=1..2000"), ("misere-ones/reference.py", "a=1..4")];

fn programs_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_program = |path: &PathBuf| {
        path.extension().is_some_and(|end| ["cpp", "rs", "py"].iter().any(|own| end == *own))
    };
    walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|own| own.into_path())
        .filter(is_program)
}

/// Each program is its own reference, in a form that is never resident.
#[test]
#[ignore = "starts some 100,000 processes, and reads the folder that JUDGE_SHARED names"]
fn every_program_of_the_book_and_the_shared_bugs_gives_the_same_outputs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let parents = [root.join("problems"), Path::new(&env::var_os("JUDGE_SHARED").unwrap()).join("bugs")];
    let sandbox = Sandbox::empty();
    let python = sandbox.shell("python3 -c 'import sys; print(sys.executable, end=\"\")'").stdout;
    for folder in
        parents.iter().flat_map(|parent| fs::read_dir(parent).unwrap()).map(|own| own.unwrap().path())
    {
        let Ok(settings) = fs::read_to_string(folder.join("problem.toml")) else { continue };
        let settings: toml::Table = settings.parse().unwrap();
        let solutions =
            programs_under(&root.join("solutions")).filter(|own| own.file_stem() == folder.file_name());
        for program in programs_under(&folder).chain(solutions) {
            let build = match program.extension().unwrap().to_str() {
                Some("cpp") => format!("g++ -O2 -DONLINE_JUDGE {program:?} -o plain"),
                Some("rs") => format!("rustc -O --edition 2021 {program:?} -o plain"),
                _ => format!("echo '#!{python} -S' | cat - {program:?} > plain"),
            };
            sandbox.shell(&build).exits(0);
            let references = settings.get("reference").and_then(|own| own.as_array()).into_iter().flatten();
            let own = references
                .filter(|own| own.get("file").is_some_and(|file| program.ends_with(file.as_str().unwrap())));
            let ranges = own.filter_map(|own| own.get("set")?.as_table()).flatten();
            let stated = ranges.map(|(name, range)| format!("{name}={}", range.as_str().unwrap()));
            let narrowed = NARROWED.iter().filter(|own| program.ends_with(own.0)).map(|own| own.1.to_owned());
            let set: String = stated.chain(narrowed).map(|range| format!(" --set '{range}'")).collect();
            let flags = format!(
                "--reference plain --checker exact --size small --cases 1000 --seed 1 --time-limit 10s{set}"
            );
            let report = sandbox.report(&format!("stress {folder:?} --solution {program:?} {flags}"));
            let is_same = report["cases"] == 1000 && !report["warnings"].to_string().contains("again");
            assert!(report["ok"] == true && is_same, "{}: {report}", program.display());
        }
    }
}
