//! Spells comparisons as a condition: `a<b≤c`, `(x,y)≠(0,0)`, `S_1=«A»`, `A_i≠A_{i+1}`.

use std::cell::RefCell;

use super::collector::Collector;
use super::names::{ROW, is_index};
use crate::statement::formula::{Formula, Symbol};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, inside, items};

/// Spells one chain for the variable that it is tested on.
struct Speller<'c, 'a> {
    collector: &'c Collector<'a>,
    user: usize,
    /// The subscript of the value in hand, where the chain compares neighbours.
    current: Option<String>,
    /// Where the chain does not apply, as in `index != 1` for one about `A_1`.
    exemptions: RefCell<Vec<String>>,
}

impl Collector<'_> {
    /// The variable that is read last of those that a chain names.
    pub fn last_named(&self, chain: &str, at: Coordinate) -> Option<usize> {
        let symbols = symbols(chain);
        symbols.iter().flat_map(|symbol| self.resolve_any_element(symbol, at)).max()
    }

    /// `None` if it names something that `user` cannot see, or speaks of all pairs of elements.
    pub fn spell_condition(&self, chain: &str, user: usize) -> Option<String> {
        let symbols = symbols(chain);
        let is_tagged = |symbol: &Symbol| {
            self.names.meanings(symbol).iter().any(|&id| {
                self.layout.variables[id].tag.is_some()
                    && self.layout.variables[id].tag.as_ref() == symbol.subscripts.last()
            })
        };
        let mut positions: Vec<&str> = symbols
            .iter()
            .filter(|symbol| !is_tagged(symbol))
            .filter_map(|symbol| symbol.subscripts.first())
            .map(String::as_str)
            .collect();
        positions.retain(|position| is_index(position.trim_end_matches("+1").trim_end_matches("-1")));
        positions.sort_unstable();
        positions.dedup();
        let current = match positions[..] {
            [] | [_] => None,
            [here, next] if next == format!("{here}+1") => Some(next.to_owned()),
            [here, before] if before == format!("{here}-1") => Some(here.to_owned()),
            _ => return None,
        };
        let speller = Speller { collector: self, user, current, exemptions: RefCell::default() };
        let sides: Vec<&str> = chain.split(RELATIONS).collect();
        let signs = chain.chars().filter(|sign| RELATIONS.contains(sign));
        let tests: Option<Vec<String>> =
            sides.windows(2).zip(signs).map(|(pair, sign)| speller.test(pair[0], sign, pair[1])).collect();
        let tests = tests.filter(|tests| !tests.is_empty())?.join(" and ");
        let mut exemptions = speller.exemptions.into_inner();
        exemptions.dedup();
        match &exemptions[..] {
            [] => Some(tests),
            [exemption] if positions.is_empty() || speller.current.is_some() || exemption.contains(ROW) => {
                Some(format!("({exemption} or {tests})"))
            }
            _ => None,
        }
    }

    /// `A_1` and `A_{i,i}`: the list, and the position that the symbol picks from it.
    pub fn fixed_element(&self, symbol: &Symbol, at: Coordinate) -> Option<(usize, String)> {
        let [id] = self.resolve_any_element(symbol, at)[..] else { return None };
        let variable = &self.layout.variables[id];
        let block = self.layout.list_around(id);
        let position = match (&symbol.subscripts[..], variable.is_array(), block) {
            _ if variable.tag.is_some()
                || self.names.is_text[id] && !variable.is_array() && block.is_none() =>
            {
                return None;
            }
            ([row, column], true, Some(_)) if row == column && is_index(row) => ROW.to_owned(),
            ([position], true, None) => self.position(position, variable.shift, id)?,
            ([position], false, Some(block)) => self.position(position, block.first - 1, id)?,
            _ => return None,
        };
        Some((id, position))
    }

    /// From 1, where the statement's numbers are `shift` above those. `None` for an index such as `i`.
    fn position(&self, subscript: &str, shift: i64, user: usize) -> Option<String> {
        let position = Formula::parse(subscript).filter(|_| !is_index(subscript))?.plus(-shift);
        self.names.spell(&position, user).filter(|spelt| !spelt.contains("index"))
    }

    /// The variables that a symbol names, or names one element of.
    fn resolve_any_element(&self, symbol: &Symbol, at: Coordinate) -> Vec<usize> {
        let named = self.resolve(symbol, at);
        if !named.is_empty() || symbol.subscripts.is_empty() {
            return named;
        }
        self.resolve(&symbol.at_any_position(), at)
    }
}

impl Speller<'_, '_> {
    fn test(&self, left: &str, sign: char, right: &str) -> Option<String> {
        let spelt = match sign {
            '=' => "==",
            '≠' => "!=",
            '≤' => "<=",
            '≥' => ">=",
            '<' => "<",
            '>' => ">",
            _ => return None,
        };
        let compare =
            |left: &str, right: &str| Some(format!("{} {spelt} {}", self.term(left)?, self.term(right)?));
        if let Some((left, right)) = tuple(left).zip(tuple(right)) {
            let parts: Option<Vec<String>> =
                left.iter().zip(&right).map(|(ours, theirs)| compare(ours, theirs)).collect();
            let parts = parts.filter(|_| left.len() == right.len())?;
            return match sign {
                '≠' => Some(format!("({})", parts.join(" or "))),
                '=' => Some(parts.join(" and ")),
                _ => None,
            };
        }
        let pairs = items(left).flat_map(|left| items(right).map(move |right| (left, right)));
        Some(pairs.map(|(left, right)| compare(left, right)).collect::<Option<Vec<_>>>()?.join(" and "))
    }

    fn term(&self, text: &str) -> Option<String> {
        if text.starts_with('«') {
            return Some(format!("{:?}", inside(text)));
        }
        Formula::parse(text)?.spell(&|leaf| match leaf {
            Formula::Name(symbol) => self.symbol(symbol),
            _ => self.collector.names.spell_with_own(leaf, self.user),
        })
    }

    fn symbol(&self, symbol: &Symbol) -> Option<String> {
        let Collector { names, layout, .. } = self.collector;
        let is_visible = |id: &usize| *id == self.user || layout.sees(self.user, *id);
        let general = symbol.at_any_position();
        let id = names.meanings(&general).into_iter().chain(names.meanings(symbol)).rfind(is_visible);
        let position = symbol.subscripts.first();
        if let Some((current, position)) = self.current.as_ref().zip(position) {
            let name = names.name(id.filter(|&id| !names.is_text[id] && symbol.subscripts.len() == 1)?);
            self.exempt("index == 1".to_owned());
            return Some(if position == current { name.to_owned() } else { format!("prev({name}, 0)") });
        }
        if let Some(id) = id.filter(|&id| names.is_text[id]) {
            return self.text(symbol, id);
        }
        let origin = layout.variables[self.user].origin;
        match self.collector.fixed_element(symbol, origin) {
            Some((id, position)) if !layout.variables[id].is_array() || id == self.user => {
                self.exempt(format!("index != {position}"));
                is_visible(&id).then(|| names.name(id).to_owned())
            }
            _ => names.spell_with_own(&Formula::Name(symbol.clone()), self.user),
        }
    }

    /// A whole string, or one of its characters.
    fn text(&self, symbol: &Symbol, id: usize) -> Option<String> {
        let collector = self.collector;
        let name = collector.names.name(id);
        let character =
            |position: &str| Some(format!("{name}[{}]", collector.position(position, 0, self.user)?));
        match (&symbol.subscripts[..], collector.is_many(id)) {
            ([], false) => Some(name.to_owned()),
            _ if collector.layout.variables[id].tag.is_some() => Some(name.to_owned()),
            ([position], false) => character(position),
            ([position], true) if is_index(position) => Some(name.to_owned()),
            ([row, column], true) if is_index(row) => character(column),
            ([row, column], true) if id == self.user => {
                self.exempt(format!("index != {}", collector.position(row, 0, id)?));
                character(column)
            }
            _ => None,
        }
    }

    fn exempt(&self, condition: String) {
        self.exemptions.borrow_mut().push(condition);
    }
}

fn tuple(side: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> = items(side.strip_prefix('(')?.strip_suffix(')')?).collect();
    (parts.len() > 1).then_some(parts)
}

fn symbols(chain: &str) -> Vec<Symbol> {
    let unquoted = pattern!("<q>").replace_all(chain, "");
    let terms =
        unquoted.split(RELATIONS).flat_map(|side| tuple(side).unwrap_or_else(|| items(side).collect()));
    let formulas: Vec<Formula> = terms.filter_map(Formula::parse).collect();
    formulas.iter().flat_map(Formula::symbols).cloned().collect()
}
