//! Finds static arrays that are larger than the memory limit. A run shows only the pages that it touches.

use std::fs::File;
use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, ReadCache, SymbolKind};

use crate::support::units::size;

const CURE: &str = "make the arrays smaller, or allocate only what the input needs";

pub fn warning(executable: &Path, limit: u64) -> Option<String> {
    let cache = ReadCache::new(File::open(executable).ok()?);
    let file = object::File::parse(&cache).ok()?;
    let total: u64 = file.sections().filter(|own| own.kind().is_bss()).map(|own| own.size()).sum();
    if total <= limit {
        return None;
    }
    let largest = file.symbols().filter(|own| own.kind() == SymbolKind::Data).max_by_key(ObjectSymbol::size);
    // A mangled name would say little.
    let name = largest.and_then(|own| own.name().ok()).filter(|name| !name.starts_with('_'));
    Some(format!(
        "its static arrays take {}{}, and the memory limit is {}\n\
         some judges count that even where it is never touched: {CURE}",
        size(total),
        name.map(|name| format!(", `{name}` the most")).unwrap_or_default(),
        size(limit)
    ))
}

/// Past 2 GB they cannot even be linked.
pub fn explain(log: String) -> String {
    match log.contains("relocation truncated to fit") || log.contains("out of range") && log.contains(".bss")
    {
        true => format!("its static arrays take more than 2 GB: {CURE}\n{log}"),
        false => log,
    }
}
