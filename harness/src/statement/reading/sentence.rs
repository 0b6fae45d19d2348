//! Sentences in the one form that all rules match: lower-case words, `‹formulas›` and `«quotations»`.

use std::ops::Range;

use super::lexeme::{Lexeme, RELATIONS, Sort, lex};
use super::notation::normalise;
use crate::statement::heading::Section;
use crate::statement::pattern::pattern;
use crate::support::text;

pub struct Sentence {
    pub section: Section,
    /// As a reader should see it.
    pub shown: String,
    /// Each formula is one list, or one chain of comparisons, with no spaces.
    pub text: String,
}

impl Sentence {
    /// Safe to print.
    pub fn quoted(&self) -> String {
        text::escape(self.shown.as_bytes())
    }
}

pub fn sentences(line: &str, section: Section) -> Vec<Sentence> {
    let lexemes = lex(&normalise(line));
    let goes_on = |last: &Lexeme, next: &Lexeme| {
        let is_stop = last.sort == Sort::Word && matches!(&*last.text, "." | "!" | "?");
        !is_stop
            || next.sort == Sort::Word && !next.text.starts_with(char::is_uppercase)
            || !next.is_spaced && next.sort != Sort::Word
    };
    let sentence = |lexemes: &[Lexeme]| Sentence { section, shown: shown(lexemes), text: canonical(lexemes) };
    lexemes.chunk_by(goes_on).map(sentence).collect()
}

/// The place and the content of each formula.
pub fn formulas(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    pattern!("<f>").find_iter(text).map(|found| (found.range(), inside(found.as_str())))
}

/// A formula or a quotation without its marks.
pub fn inside(marked: &str) -> &str {
    marked.trim_matches(['‹', '›', '«', '»'])
}

fn shown(lexemes: &[Lexeme]) -> String {
    let spell = |own: &Lexeme| {
        let quote = if own.sort == Sort::Quotation { "`" } else { "" };
        format!("{}{quote}{}{quote}", if own.is_spaced { " " } else { "" }, own.text)
    };
    lexemes.iter().map(spell).collect::<String>().trim().to_owned()
}

fn canonical(lexemes: &[Lexeme]) -> String {
    let is_mathematics = |own: &Lexeme| matches!(own.sort, Sort::Operand | Sort::Connective);
    let mut words = Vec::new();
    for run in lexemes.chunk_by(|last, next| is_mathematics(last) && is_mathematics(next)) {
        match run[0].sort {
            Sort::Word => words.push(run[0].text.to_lowercase()),
            Sort::Quotation => words.push(format!("«{}»", run[0].text)),
            _ => spell_run(run, &mut words),
        }
    }
    let text = words.join(" ").replace(" - ", " — ").replace("( ", "(");
    pattern!(r" ([,.;:)]|-th|'s)").replace_all(&text, "$1").into_owned()
}

/// Cuts a run of mathematics at the brackets that are the sentence's, and between operands that stand apart.
fn spell_run(run: &[Lexeme], words: &mut Vec<String>) {
    let asides = aside_brackets(run);
    let mut piece = String::new();
    for (at, lexeme) in run.iter().enumerate() {
        if asides[at] {
            spell_piece(&std::mem::take(&mut piece), words);
            words.push(lexeme.text.clone());
            continue;
        }
        let last = &run[at.saturating_sub(1)];
        let ends_operand = last.sort == Sort::Operand || matches!(&*last.text, ")" | "}");
        if lexeme.is_spaced
            && ends_operand
            && (lexeme.sort == Sort::Operand || lexeme.text == "(" && lexeme.formula != last.formula)
        {
            let is_product = lexeme.formula.is_some()
                && lexeme.formula == last.formula
                && piece.contains(RELATIONS)
                && !lexeme.text.starts_with(|own: char| own.is_ascii_digit());
            if is_product { piece.push('*') } else { spell_piece(&std::mem::take(&mut piece), words) }
        }
        piece += &lexeme.text;
    }
    spell_piece(&piece, words);
}

/// Marks the brackets that have no partner, or that hold a comparison.
fn aside_brackets(run: &[Lexeme]) -> Vec<bool> {
    let (mut asides, mut open, mut last_relation) = (vec![false; run.len()], Vec::new(), None);
    for (at, lexeme) in run.iter().enumerate() {
        match &*lexeme.text {
            "(" => {
                asides[at] = true;
                open.push(at);
            }
            ")" => match open.pop() {
                Some(start) if last_relation < Some(start) => asides[start] = false,
                _ => asides[at] = true,
            },
            _ if lexeme.is_relation() => last_relation = Some(at),
            _ => {}
        }
    }
    asides
}

/// Parts `1≤n,m≤9,0≤k≤n` at the comma that ends a chain, and not at the one inside it.
fn spell_piece(piece: &str, words: &mut Vec<String>) {
    let mut chains: Vec<String> = Vec::new();
    for item in items(piece) {
        match chains.last_mut() {
            Some(chain) if continues(chain, item) => *chain += &format!(",{item}"),
            _ => chains.push(item.to_owned()),
        }
    }
    for (at, chain) in chains.iter().enumerate() {
        words.extend((at > 0).then(|| ",".to_owned()));
        let formula = chain.trim_end_matches('-');
        if formula.contains(|own: char| own.is_alphanumeric() || own == '…') {
            words.push(format!("‹{formula}›"));
            words.extend((formula != chain).then(|| "-".to_owned()));
        } else if !chain.is_empty() {
            words.push(chain.clone());
        }
    }
}

/// The parts between the commas that no bracket holds.
pub fn items(formula: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    formula.split(move |own| {
        depth += i32::from("({[".contains(own)) - i32::from(")}]".contains(own));
        own == ',' && depth <= 0
    })
}

fn continues(chain: &str, item: &str) -> bool {
    let is_name = |text: &str| pattern!(r"^\|?[A-Za-z…]+\d?'*(?:_.*)?\|?$").is_match(text);
    let (sides, head): (Vec<&str>, _) =
        (chain.split(RELATIONS).collect(), item.split(RELATIONS).next().unwrap_or_default());
    match sides[..] {
        _ if chain.is_empty() || item.is_empty() => false,
        [list] => head == item || is_name(head) && !items(list).any(|own| own == head),
        [_, _] if chain.contains('=') => head == item,
        [low, names] => !is_name(low) && items(names).all(is_name) && is_name(head),
        _ => false,
    }
}
