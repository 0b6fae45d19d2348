//! Embeds the book of problems, and compiles the runtimes that are linked into users' programs.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

const BOOK: [&str; 3] = ["problems", "solutions", "testdata"];
const RUNTIMES: &str = "harness/src/toolchain/languages";
const STACK: u32 = 8 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("book.rs"), book_table()?)?;
    fs::write(out.join("fork_server.o"), runtime(&out, &["resident.c", "fork_server.c"])?)?;
    fs::write(out.join("trace.o"), runtime(&out, &["trace.c"])?)?;
    // Windows gives the main thread an eighth of what the others do, and our parsers count on that much.
    match (env::var("CARGO_CFG_TARGET_OS")?.as_str(), env::var("CARGO_CFG_TARGET_ENV")?.as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK}"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK}"),
        _ => {}
    }
    Ok(())
}

/// Rust source for a list of each file's path and bytes.
fn book_table() -> Result<String, Box<dyn Error>> {
    let mut files = Vec::new();
    for folder in BOOK {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder) {
            files.push(entry?.path().to_owned());
        }
    }
    let is_hidden = |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    files.retain(|path| path.is_file() && !is_hidden(path));
    files.sort();

    let mut table = String::from("&[\n");
    for path in files {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // Cargo keeps this table when the checkout moves, so it must not say where that is.
        writeln!(
            table,
            r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))),"#
        )?;
    }
    Ok(table + "]")
}

/// One object, so that one word links it. Empty where there are no fork servers.
fn runtime(out: &Path, parts: &[&str]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut whole = String::new();
    for part in parts.iter().map(|name| Path::new(RUNTIMES).join(name)) {
        println!("cargo::rerun-if-changed={}", part.display());
        writeln!(whole, "#include {:?}", std::path::absolute(part)?)?;
    }
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(Vec::new());
    }
    fs::write(out.join("runtime.c"), whole)?;
    let mut compiler = cc::Build::new();
    compiler.file(out.join("runtime.c")).opt_level(2).debug(false).pic(true).flag("-ffreestanding");
    Ok(fs::read(&compiler.try_compile_intermediates()?[0])?)
}
