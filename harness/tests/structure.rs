//! The source keeps the shape that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// From the top down.
const LAYERS: [&str; 9] = [
    "cli",
    "campaign",
    "trial",
    "problem",
    "statement",
    "toolchain",
    "description games compare",
    "exec",
    "support",
];

type Module = Vec<String>;

/// Each module's path and text, without its tests.
fn modules() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src");
    let mut modules = BTreeMap::new();
    for file in WalkDir::new(&root).into_iter().flatten() {
        let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if let Some(name) = name.strip_suffix(".rs").filter(|name| !name.contains("tests") && *name != "main")
        {
            let text = fs::read_to_string(file.path()).unwrap();
            let module = name.trim_end_matches("/mod").split('/').map(String::from).collect();
            modules.insert(module, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
    assert!(modules.len() > 100);
    modules
}

/// Which modules each one names, seen through a parent's `use` of its children.
fn imports() -> BTreeSet<(Module, Module)> {
    let modules = modules();
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\};)?").unwrap();
    let child_use = Regex::new(r"\buse (\w+)::([^;]*);").unwrap();
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect::<Vec<_>>()
    };
    let step = |mut at: Module, word: &str| {
        let mut uses = child_use.captures_iter(modules.get(&at).map_or("", String::as_str));
        let home = uses
            .find(|found| words(&found[2]).iter().any(|name| name == word && !word.is_empty()))
            .map(|found| found[1].to_owned());
        match word {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ => {
                let child = |name: String| {
                    Some([at.clone(), vec![name]].concat()).filter(|child| modules.contains_key(child))
                };
                at = child(word.to_owned()).or(home.and_then(child)).unwrap_or(at.clone());
            }
        }
        at
    };
    let mut imports = BTreeSet::new();
    for (module, text) in &modules {
        for found in path.captures_iter(text) {
            let base = found[1].split("::").fold(module.clone(), step);
            let listed = words(found.get(2).map_or("", |list| list.as_str()));
            imports.extend(listed.iter().map(|word| (module.clone(), step(base.clone(), word))));
        }
    }
    imports
}

#[test]
fn no_module_imports_from_its_own_layer_or_one_above() {
    let depth =
        |module: &Module| LAYERS.iter().position(|row| row.split(' ').any(|name| name == module[0])).unwrap();
    let strays = imports()
        .into_iter()
        .filter(|(from, to)| !to.is_empty() && from[0] != to[0] && depth(to) <= depth(from));
    assert_eq!(strays.collect::<Vec<_>>(), []);
}

#[test]
fn no_two_siblings_need_each_other() {
    let siblings = |(from, to): (Module, Module)| {
        let parting = from.iter().zip(&to).position(|(ours, theirs)| ours != theirs)?;
        Some((from[..=parting].join("/"), to[..=parting].join("/")))
    };
    let mut edges: BTreeSet<(String, String)> = imports().into_iter().filter_map(siblings).collect();
    assert!(edges.len() > 100);
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| used.contains(from) && users.contains(to));
        if edges.len() == before {
            break;
        }
    }
    assert_eq!(edges, BTreeSet::new());
}

const PLATFORM_PATH: &str = r"\b(?:std::os|libc|rustix|signal_hook|windows_sys)::";

#[test]
fn platform_code_stays_in_one_folder() {
    let platform = Regex::new(&format!(r"{PLATFORM_PATH}|\bunsafe \{{")).unwrap();
    let users = modules()
        .into_iter()
        .filter(|(_, text)| platform.is_match(text))
        .map(|(module, _)| module[..2].join("/"));
    assert_eq!(users.collect::<BTreeSet<_>>(), ["exec/os".to_owned()].into());
}

/// The public declarations that name something of the platform's, and so let other modules use it unseen.
fn platform_exports(text: &str) -> Vec<&str> {
    let import = Regex::new(&format!(r"\buse {PLATFORM_PATH}([^;]*);")).unwrap();
    let imported_name = Regex::new(r"(\w+)(?:::\{self)?\s*(?:[,}]|$)").unwrap();
    let mut signs = vec![PLATFORM_PATH.to_owned()];
    for import in import.captures_iter(text) {
        signs.extend(imported_name.captures_iter(&import[1]).map(|name| format!(r"\b{}\b", &name[1])));
    }
    signs.retain(|sign| sign != r"\bself\b");
    let platform = Regex::new(&signs.join("|")).unwrap();
    // In turn: re-exports and aliases, signatures, the types of constants, variants, and fields.
    let public = Regex::new(
        r"\bpub(?:\(crate\))? (?:(?:use|type) [^;]*|(?:fn|trait) [^{]*|(?:const|static) [^=]*|enum [^}]*|\w+: .*|[A-Z].*)",
    )
    .unwrap();
    public.find_iter(text).map(|found| found.as_str()).filter(|found| platform.is_match(found)).collect()
}

#[test]
fn the_platform_folder_exports_only_its_own_types() {
    for (module, text) in modules() {
        assert_eq!(platform_exports(&text), [""; 0], "in {}", module.join("/"));
    }
}

#[test]
fn every_way_to_export_a_platform_type_is_seen() {
    let exports = |declaration: &str| {
        platform_exports(&format!("use std::os::fd::{{AsFd, OwnedFd as Owned}};\n{declaration}")).len()
    };
    for declaration in [
        "pub use std::os::unix::net::UnixStream as Socket;",
        "pub(crate) use rustix::process::{Pid, Signal};",
        "pub type Descriptor = Owned;",
        "pub trait Stream: AsFd {}",
        "pub fn take() -> Vec<Owned> {}",
        "pub struct Received(pub Owned);",
        "pub struct Child { pub id: libc::pid_t }",
    ] {
        assert_eq!(exports(declaration), 1, "{declaration}");
    }
    assert_eq!(exports("pub struct Received(pub(super) Owned);"), 0);
}
