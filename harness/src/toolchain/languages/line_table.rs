//! Finds a source's lines in a traced x86-64 executable.

use std::path::Path;

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::toolchain::checks::line_table;
use crate::toolchain::trace::SourceMap;

/// An instruction of five bytes, whose last four say how far to go.
const CALL: u8 = 0xe8;

pub fn map(executable: &[u8], source: &Path) -> Option<SourceMap> {
    let file = object::File::parse(executable).ok()?;
    let table = line_table(&file)?;
    let hook = file.symbol_by_name("__sanitizer_cov_trace_pc")?.address();
    let origin = file.symbol_by_name("__executable_start")?.address();
    let site = |address: u64| (address - origin) as i64;

    let mut map = SourceMap::default();
    for function in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0) {
        let start = function.address();
        let size = function.size();
        let code = file.section_by_index(function.section_index()?).ok()?.data_range(start, size).ok()??;
        let is_hook = |&(last, bytes): &(u64, &[u8])| match *bytes {
            [CALL, a, b, c, d] => {
                (last + 1).wrapping_add_signed(i32::from_le_bytes([a, b, c, d]).into()) == hook
            }
            _ => false,
        };
        let blocks: Vec<u64> =
            (start + 4..).zip(code.windows(5)).filter(is_hook).map(|(last, _)| last).collect();
        if blocks.is_empty() {
            continue;
        }
        for (address, length, place) in table.find_location_range(start, start + size).ok()? {
            let Some(line) = place.line.filter(|_| place.file.is_some_and(|file| source == Path::new(file)))
            else {
                continue;
            };
            // What comes before a function's first block runs with that block.
            let [first, last] = [address + 4, address + length.max(5) - 1]
                .map(|address| blocks.partition_point(|&block| block <= address).saturating_sub(1));
            blocks[first..=last]
                .iter()
                .for_each(|&block| map.lines.entry(site(block)).or_default().push(line));
            map.own.push(site(address)..site(address + length));
        }
    }
    map.own.sort_by_key(|range| range.start);
    Some(map)
}
