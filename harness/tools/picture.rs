//! Draws the README's picture: `picture JUDGE EXAMPLE_FOLDER` runs the command and prints it as SVG.

use std::error::Error;
use std::process::Command;
use std::{env, fs};

const ARGUMENTS: &str =
    "stress sol.cpp --reference brute.py --seed 1 \\\n    --input 'n: 1..2e5; a[n]: 1..1e9'";

fn main() -> Result<(), Box<dyn Error>> {
    let [_, judge, example] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: picture JUDGE EXAMPLE_FOLDER".into());
    };
    let folder = tempfile::tempdir()?;
    for (source, name) in [("sol.cpp", "sol.cpp"), ("subsets.py", "brute.py")] {
        fs::copy(format!("{example}/{source}"), folder.path().join(name))?;
    }
    let run = Command::new(fs::canonicalize(judge)?)
        .args(shlex::split(&ARGUMENTS.replace("\\\n", "")).ok_or("a quote is not closed")?)
        .current_dir(folder.path())
        .env("CLICOLOR_FORCE", "1")
        .env_remove("NO_COLOR")
        .output()?;
    if run.status.code() != Some(1) {
        return Err(format!("the bug was not found: {run:?}").into());
    }
    let screen = format!("$ judge {ARGUMENTS}\n{}", String::from_utf8(run.stdout)?);
    print!("{}", anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).render_svg(&screen));
    Ok(())
}
