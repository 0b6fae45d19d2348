//! Spells a layout and its claims as a description.

use std::collections::BTreeSet;
use std::ops::Range;

use super::claims::{Alphabet, Claim, Effect, Names, ROW, Side};
use super::layout::{Layout, Lettering};

/// What stands where the statement gave nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Blank {
    /// `?`, which no description accepts, so that nobody runs a guess.
    Marked,
    /// Anything goes, so that the rest can be tried on the samples.
    Wide,
}

pub struct Spelt {
    pub text: String,
    /// What each blank lacks.
    pub gaps: Vec<String>,
}

struct DraftWriter<'a> {
    layout: &'a Layout,
    names: &'a Names<'a>,
    claims: &'a [&'a Claim],
    blank: Blank,
    spelt: Spelt,
}

pub fn write(layout: &Layout, names: &Names, claims: &[&Claim], blank: Blank) -> Spelt {
    let mut writer =
        DraftWriter { layout, names, claims, blank, spelt: Spelt { text: String::new(), gaps: Vec::new() } };
    writer.spelt.text = writer.body(0..layout.variables.len(), 0).join("\n");
    writer.spelt
}

impl<'a> DraftWriter<'a> {
    fn effects(&self, id: usize) -> impl Iterator<Item = &'a Effect> + use<'a> {
        self.claims.iter().filter(move |claim| claim.variable == id).map(|claim| &claim.effect)
    }

    /// The distinct texts that `pick` takes from a variable's effects.
    fn texts(&self, id: usize, pick: fn(&Effect) -> Option<&String>) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        self.effects(id).filter_map(pick).map(String::as_str).filter(|text| seen.insert(*text)).collect()
    }

    fn gap(&mut self, lack: String, wide: &str) -> String {
        self.spelt.gaps.push(lack);
        if self.blank == Blank::Wide { wide } else { "?" }.to_owned()
    }

    /// The lines of variables that share their first `depth` enclosures.
    fn body(&mut self, ids: Range<usize>, depth: usize) -> Vec<String> {
        let inner = |id: usize| self.layout.variables[id].enclosures.get(depth).copied();
        let mut lines: Vec<String> = Vec::new();
        for part in self.layout.parts(ids.clone(), depth) {
            match inner(part.start) {
                None => lines.push(self.line(&part.collect::<Vec<_>>())),
                Some(enclosure) if self.layout.repetition(enclosure).is_some() => {
                    lines.extend(self.block(enclosure, part, depth + 1))
                }
                Some(_) => {
                    lines.last_mut().into_iter().for_each(|line| *line += " |");
                    lines.extend(self.body(part, depth + 1));
                }
            }
        }
        let rules = ids.filter(|&id| inner(id).is_none()).flat_map(|id| {
            self.texts(id, |effect| if let Effect::Rule(rule) = effect { Some(rule) } else { None })
        });
        lines.extend(rules.map(String::from));
        lines
    }

    fn header(&self, id: usize) -> Option<(&'a str, bool)> {
        self.effects(id).find_map(|own| {
            if let Effect::Header { text, gives_ranges } = own {
                Some((text.as_str(), *gives_ranges))
            } else {
                None
            }
        })
    }

    fn block(&mut self, enclosure: usize, ids: Range<usize>, depth: usize) -> Vec<String> {
        let variables = &self.layout.variables;
        let block = self.layout.repetition(enclosure);
        let mut header =
            match self.header(ids.start).filter(|_| variables[ids.start].enclosures.len() == depth) {
                Some((header, _)) => header.to_owned(),
                None => {
                    let count = block.and_then(|block| self.names.spell_count(&block.count, ids.start));
                    let count =
                        count.unwrap_or_else(|| self.gap("a block has no count".to_owned(), "until eof"));
                    let keyword = if block.is_some_and(|block| block.is_cases) { "cases" } else { "repeat" };
                    format!("{keyword} {count}")
                }
            };
        let body = self.body(ids.clone(), depth);
        let has_table =
            ids.clone().any(|id| variables[id].enclosures.len() == depth && variables[id].is_array());
        let names_row = |line: &String| {
            line.split(|letter: char| !letter.is_alphanumeric() && !"_\"".contains(letter))
                .any(|word| word == ROW)
        };
        if has_table
            && self.layout.list_around(ids.end - 1).is_some()
            && !block.is_some_and(|block| block.is_cases)
            && body.iter().any(names_row)
        {
            header += &format!(" as {ROW}");
        }
        let mut lines = match &body[..] {
            [line] => vec![format!("{header} {{ {line} }}")],
            lines => {
                let indented = lines.iter().map(|line| format!("    {line}"));
                [format!("{header} {{")].into_iter().chain(indented).chain(["}".to_owned()]).collect()
            }
        };
        let keywords = ids.filter(|&id| variables[id].enclosures.len() == depth + 1);
        let tallies = keywords.flat_map(|id| {
            self.texts(id, |effect| if let Effect::Tally(rule) = effect { Some(rule) } else { None })
        });
        lines.extend(tallies.map(String::from));
        lines
    }

    fn line(&mut self, ids: &[usize]) -> String {
        let is_edge = self.header(ids[0]).is_some_and(|(_, gives_ranges)| gives_ranges);
        let (ends, ids) = ids.split_at(if is_edge { 2 } else { 0 });
        let ends: Vec<&str> = ends.iter().map(|&id| self.names.name(id)).collect();
        let fields: Vec<(String, String)> = ids.iter().map(|&id| self.field(id)).collect();
        let shares = |(ours, values): &(String, String), (theirs, same): &(String, String)| {
            values == same
                && !values.contains("where")
                && [ours, theirs].iter().all(|name| !name.is_empty() && !name.contains('['))
        };
        let groups = fields.chunk_by(shares).map(|group| {
            match group.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ") {
                names if names.is_empty() => group[0].1.clone(),
                names => format!("{names}: {}", group[0].1),
            }
        });
        is_edge.then(|| ends.join(" ")).into_iter().chain(groups).collect::<Vec<_>>().join(", ")
    }

    /// What stands before the colon, and what after it.
    fn field(&mut self, id: usize) -> (String, String) {
        let (variable, name) = (&self.layout.variables[id], self.names.name(id));
        if variable.lettering == Lettering::Literal {
            return (String::new(), format!("{:?}", variable.base));
        }
        let size = variable.size.as_ref().map(|size| {
            self.names
                .spell_count(size, id)
                .unwrap_or_else(|| self.gap(format!("`{name}` has no length"), "1"))
        });
        let (head, length) = match size {
            Some(size) if variable.is_array() => (format!("{name}[{size}]"), None),
            length => (name.to_owned(), length),
        };
        let mut words = vec![if self.names.is_text[id] {
            self.string(id, length)
        } else {
            self.range(id, None, "-10^30", "10^30")
        }];
        words.extend(
            self.texts(id, |own| if let Effect::Modifier(text) = own { Some(text) } else { None })
                .into_iter()
                .map(String::from),
        );
        let conditions =
            self.texts(id, |own| if let Effect::Condition(text) = own { Some(text) } else { None });
        words.extend((!conditions.is_empty()).then(|| format!("where {}", conditions.join(" and "))));
        (head, words.join(" "))
    }

    fn range(&mut self, id: usize, least: Option<&str>, wide_low: &str, wide_high: &str) -> String {
        let name = self.names.name(id);
        let low = self.end(id, Side::Low).or(least.map(String::from));
        let low = low.unwrap_or_else(|| self.gap(format!("`{name}` has no lower bound"), wide_low));
        let high = self
            .end(id, Side::High)
            .unwrap_or_else(|| self.gap(format!("`{name}` has no upper bound"), wide_high));
        if low == high && low != "?" { low } else { format!("{low}..{high}") }
    }

    /// One end of a range, with an `if` for each premise. Where there is no bound without one, the premises
    /// are taken to cover all cases.
    fn end(&self, id: usize, side: Side) -> Option<String> {
        let places = self
            .effects(id)
            .find_map(|effect| if let Effect::Places(places) = effect { Some(*places) } else { None });
        let claims = || self.claims.iter().filter(|claim| claim.variable == id);
        let bounds = |premise: Option<&String>, side: Side| -> Vec<&str> {
            claims()
                .filter(|claim| claim.premise.as_ref() == premise)
                .filter_map(|claim| claim.effect.bound(side))
                .collect()
        };
        let mut seen = BTreeSet::new();
        let premises = claims()
            .filter(|claim| claim.effect.bound(side).is_some())
            .filter_map(|claim| claim.premise.as_ref());
        let premises: Vec<&String> = premises.filter(|premise| seen.insert(*premise)).collect();
        let under = |premise: &String| {
            // One value that is given for a case is an exception to the general range.
            let lows = bounds(Some(premise), Side::Low);
            let is_exact = |bound: &&str| lows.contains(bound) && bound.parse::<i64>().is_ok();
            let exact = bounds(Some(premise), Side::High).into_iter().find(is_exact);
            exact.map(String::from).or_else(|| {
                tightest(side, &[bounds(Some(premise), side), bounds(None, side)].concat(), places)
            })
        };
        let (otherwise, premises) = match (tightest(side, &bounds(None, side), places), &premises[..]) {
            (Some(general), all) => (general, all),
            (None, [earlier @ .., last]) if !earlier.is_empty() => (under(last)?, earlier),
            _ => return None,
        };
        premises.iter().rev().try_fold(otherwise, |otherwise, premise| {
            let bound = under(premise)?;
            Some(if bound == otherwise { bound } else { format!("if({premise}, {bound}, {otherwise})") })
        })
    }

    fn string(&mut self, id: usize, length: Option<String>) -> String {
        if let Some(Effect::Pieces(pieces)) = self.effects(id).find(|own| matches!(own, Effect::Pieces(_))) {
            let spell = |(alphabet, length): &(Alphabet, usize)| match alphabet {
                Alphabet::Word(word) => format!("{word:?}"),
                Alphabet::Characters(letters) => format!("{}{{{length}}}", class(letters)),
            };
            return pieces.iter().map(spell).collect();
        }
        if let Some(words) =
            self.effects(id).find_map(|own| if let Effect::OneOf(words) = own { Some(words) } else { None })
        {
            let mut seen = BTreeSet::new();
            return format!(
                "({})",
                words
                    .iter()
                    .filter(|word| seen.insert(*word))
                    .map(|word| format!("{word:?}"))
                    .collect::<Vec<_>>()
                    .join("|")
            );
        }
        let letters = self
            .texts(id, |own| if let Effect::Letters(letters) = own { Some(letters) } else { None })
            .concat();
        let class = match letters.is_empty() {
            true => self.gap(format!("`{}` has no alphabet", self.names.name(id)), "[!-~]"),
            false => class(&letters),
        };
        match length.unwrap_or_else(|| self.range(id, Some("1"), "1", "10^7")) {
            length if length == "1" => class,
            length => format!("{class}{{{length}}}"),
        }
    }
}

/// The bound that implies the others. A decimal shows its places in its bounds.
fn tightest(side: Side, bounds: &[&str], places: Option<usize>) -> Option<String> {
    let value = |bound: &str| {
        let number = bound.replace("10^", "1e").parse::<f64>().ok();
        number.filter(|_| !bound.starts_with(char::is_alphabetic))
    };
    let inwards = side.inwards() as f64;
    let constants = bounds.iter().filter_map(|bound| Some((value(bound)?, *bound)));
    let constant = constants.max_by(|(one, _), (other, _)| (inwards * one).total_cmp(&(inwards * other)));
    let with_places = |(value, text): (f64, &str)| match places {
        Some(places)
            if text
                .split_once('.')
                .is_none_or(|(_, fraction)| fraction.len() < places || fraction.contains('e')) =>
        {
            format!("{value:.places$}")
        }
        _ => text.to_owned(),
    };
    let mut seen = BTreeSet::new();
    let others = bounds
        .iter()
        .filter(|bound| value(bound).is_none() && seen.insert(**bound))
        .map(|bound| (*bound).to_owned());
    let all: Vec<String> = others.chain(constant.map(with_places)).collect();
    let function = if side == Side::Low { "max" } else { "min" };
    if all.len() > 1 { Some(format!("{function}({})", all.join(", "))) } else { all.into_iter().next() }
}

fn class(letters: &str) -> String {
    let letters: Vec<u8> = letters.bytes().collect::<BTreeSet<_>>().into_iter().collect();
    let spell =
        |letter: &u8| format!("{}{}", if b"\\]-[".contains(letter) { "\\" } else { "" }, char::from(*letter));
    let runs = letters
        .chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
        .map(|run| match run {
            [first, _, _, .., last] => format!("{}-{}", spell(first), spell(last)),
            _ => run.iter().map(spell).collect(),
        });
    format!("[{}]", runs.collect::<String>())
}
