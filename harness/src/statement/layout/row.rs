//! One row of a format's diagram, such as `K_i A_{i,1} … A_{i,K_i}`.

use super::shape::{Lettering, Variable};
use crate::statement::formula::{Formula, Symbol};
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, inside};

#[derive(Clone)]
pub struct DiagramRow {
    pub sentence: usize,
    /// Each value, and the symbol that it starts with. An ellipsis between rows has none.
    pub cells: Vec<(Variable, Symbol)>,
}

/// A symbol, a literal or an ellipsis, and whether it touches the one before.
struct Atom<'a> {
    text: &'a str,
    is_quoted: bool,
    is_glued: bool,
}

impl DiagramRow {
    /// `None` if the text is a sentence.
    pub fn parse(sentence: usize, text: &str) -> Option<DiagramRow> {
        if pattern!(r"^(?:[:. ]|‹…›|‹:›)+$").is_match(text) {
            return Some(DiagramRow { sentence, cells: Vec::new() });
        }
        if !pattern!(r"^(?:(?:<f>|<q>|[-+?!:/]|query|case) ?)+$").is_match(text)
            || text.contains(RELATIONS) && !text.contains('«')
        {
            return None;
        }
        let (atoms, mut cells) = (atoms(text), Vec::new());
        let mut rest = &atoms[..];
        while let [atom, ..] = rest {
            let symbol = Symbol::parse(atom.text).filter(|_| !atom.is_quoted);
            let (variable, length) = match &symbol {
                Some(symbol) => run(symbol, rest),
                None if atom.text == "…" => return None,
                None => (Variable::literal(atom.text), 1),
            };
            cells.push((variable, symbol.unwrap_or_else(|| Symbol::plain(atom.text))));
            rest = &rest[length..];
        }
        Some(DiagramRow { sentence, cells })
    }

    pub fn is_ellipsis(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether the two could be passes of one block.
    pub fn resembles(&self, other: &DiagramRow) -> bool {
        let bases = |row: &DiagramRow| {
            let mut bases: Vec<String> = row.cells.iter().map(|(own, _)| own.base.to_lowercase()).collect();
            bases.dedup();
            bases
        };
        bases(self) == bases(other) && self.cells.iter().any(|(own, _)| own.is_subscripted)
    }
}

fn atoms(text: &str) -> Vec<Atom<'_>> {
    let atom = pattern!(r"[A-Za-z]+'*(?:_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d+|[A-Za-z]))?'*|\d+|[^,{}]");
    let mut atoms = Vec::new();
    for piece in pattern!("<f>|<q>|[^ ]+").find_iter(text).map(|piece| piece.as_str()) {
        if piece.starts_with('«') {
            atoms.push(Atom { text: inside(piece), is_quoted: true, is_glued: false });
        } else {
            let found = atom.find_iter(inside(piece)).enumerate();
            let is_list = piece.contains(",…");
            atoms.extend(found.map(|(at, own)| Atom {
                text: own.as_str(),
                is_quoted: false,
                is_glued: at > 0 && !is_list,
            }));
        }
    }
    atoms
}

/// The variable that `atoms` start with, and how many of them it takes.
fn run(first: &Symbol, atoms: &[Atom]) -> (Variable, usize) {
    let is_kin = |atom: &Atom| {
        Symbol::parse(atom.text).is_some_and(|own| own.base == first.base && !own.subscripts.is_empty())
    };
    let length = atoms.iter().take_while(|atom| atom.text == "…" || is_kin(atom)).count();
    let run = &atoms[..length];
    let is_glued = run.iter().skip(1).any(|atom| atom.is_glued);
    let last = run.last().and_then(|atom| Symbol::parse(atom.text));
    let list = match last {
        Some(last) if run.iter().any(|atom| atom.text == "…") => Variable::list(first, &last),
        Some(_) if is_glued => {
            Some(Variable { size: Some(Formula::of(length as i64)), tag: None, ..Variable::named(first) })
        }
        _ => None,
    };
    match list {
        Some(list) => {
            (Variable { lettering: if is_glued { Lettering::Text } else { Lettering::Open }, ..list }, length)
        }
        None => (Variable::named(first), 1),
    }
}
