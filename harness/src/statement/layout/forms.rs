//! The forms that a query may take, drawn as `1 l r` or told as "if t = 1, two integers follow".

use std::collections::HashSet;
use std::ops::Range;

use super::phrase::{bounded_names, phrases};
use super::shape::{Layout, Variable};
use crate::statement::formula::Symbol;
use crate::statement::kinds;
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Statement, inside};
use crate::statement::table::tables;

tables! {
    DRAWN {
        r"(?:‹\d›|<q>|[+?!]|^—)(?: ‹[A-Za-z]\w*(?:_\{\w+\})?›)+", as in "‹1› ‹l› ‹r›";
        r"«[^ »]+(?: +[A-Za-z]\w{0,2})+»", as in "«add x y»";
        r"‹[+?!-][a-z](?:_\{?\w\}?)?›", as in "‹+v_i›";
        r"^(?:‹\d›|<q>) ?[—:]", as in "‹3›: print the sum";
    }
}

#[derive(Clone)]
pub struct Form {
    pub sentence: usize,
    pub span: Range<usize>,
    /// The first is its keyword.
    pub values: Vec<Variable>,
}

/// Those that one sentence draws, or else the one that it tells with an "if".
pub fn in_sentence(sentence: usize, text: &str) -> Vec<Form> {
    let drawn = DRAWN.hits(text).into_iter().map(|hit| Form {
        sentence,
        span: hit.span(),
        values: drawn_values(hit.words()),
    });
    let drawn: Vec<Form> = drawn.collect();
    if drawn.is_empty() && text.starts_with("if ") && pattern!("follow|contain").is_match(text) {
        return told(sentence, text).into_iter().collect();
    }
    drawn
}

fn drawn_values(drawn: &str) -> Vec<Variable> {
    let spaced = pattern!("^‹([+?!-])").replace(drawn, "$1 ");
    let mut words = spaced.split_whitespace().map(|word| inside(word.trim_end_matches(':')));
    let keyword = words.next().map(|word| Variable::literal(if word == "—" { "-" } else { word }));
    keyword
        .into_iter()
        .chain(words.filter_map(Symbol::parse).map(|symbol| Variable::named(&symbol)))
        .collect()
}

fn told(sentence: usize, text: &str) -> Option<Form> {
    let premise = kinds::KINDS.first(text)?;
    let [keyword] = &kinds::named(text)[..] else { return None };
    let rest = premise.after();
    let phrase = phrases(rest).into_iter().find(|phrase| phrase.is_explicit(rest));
    let declared = phrase.map(|phrase| phrase.variables(&|_| true));
    let named = declared.filter(|values| values.iter().all(|value| !value.base.is_empty()));
    let values = [vec![Variable::literal(keyword)], named.unwrap_or_else(|| bounded_names(rest))].concat();
    Some(Form { sentence, span: premise.span(), values })
}

/// One form for each keyword, from the input section and then the story. None, unless there is a choice.
pub fn of_statement(statement: &Statement) -> Vec<Form> {
    let told = statement.section(Section::Input).chain(statement.section(Section::Story));
    choice(told.flat_map(|(at, sentence)| in_sentence(at, &sentence.text)).collect())
}

/// The same from each sentence of the input section that names one kind of query, however it goes on.
pub fn by_kind(statement: &Statement) -> Vec<Form> {
    let form = |at: usize, text: &str| {
        Some(in_sentence(at, text))
            .filter(|forms| !forms.is_empty())
            .unwrap_or_else(|| told(at, text).into_iter().collect())
    };
    let mut forms: Vec<Form> =
        statement.section(Section::Input).flat_map(|(at, sentence)| form(at, &sentence.text)).collect();
    // A kind may be spoken of before its values are told.
    forms.sort_by_key(|form| form.values.len() == 1);
    let mut forms = choice(forms);
    forms.sort_by_key(|form| form.sentence);
    forms
}

fn choice(mut forms: Vec<Form>) -> Vec<Form> {
    let mut keywords = HashSet::new();
    forms.retain(|form| keywords.insert(form.values[0].base.clone()));
    let has_choice = forms.len() > 1 && forms.iter().any(|form| form.values.len() > 1);
    if has_choice { forms } else { Vec::new() }
}

impl Layout {
    /// Makes each an alternative of the open block. False if there are none.
    pub(super) fn add_forms(&mut self, forms: &[Form]) -> bool {
        forms
            .iter()
            .for_each(|form| self.add_alternative(form.values.clone(), form.sentence, form.span.clone()));
        !forms.is_empty()
    }
}
