//! Reads a format that is told: "The first line contains n. Each of the next n lines contains…".

use super::cues::{CONTINUATIONS, INTRODUCTIONS, PLACES, REMARKS};
use super::forms::{self, Form};
use super::narration::Narration;
use super::phrase::{Phrase, bounded_elements, bounded_names, phrases};
use super::shape::{Coordinate, Layout, Lettering, Variable};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Statement};

pub fn read(statement: &Statement) -> Layout {
    let mut narration = Narration::default();
    let all_forms: Vec<Form> = statement
        .section(Section::Input)
        .flat_map(|(at, sentence)| forms::in_sentence(at, &sentence.text))
        .collect();
    let has_forms = all_forms.len() > 1 && all_forms.iter().any(|form| form.values.len() > 1);
    for (at, sentence) in statement.section(Section::Input) {
        let before = narration.layout.variables.len();
        if !has_forms || !narration.add_forms(at, &sentence.text) {
            narration.add_sentence(at, &sentence.text);
        }
        narration.name_last_list(&sentence.text);
        if narration.layout.variables.len() == before {
            narration.name_last_line(at, &sentence.text);
        }
        narration.note_counters(&sentence.text, before);
    }
    if narration.is_empty_block() {
        narration.layout.add_forms(&forms::of_statement(statement));
    }
    narration.layout
}

impl Narration {
    fn add_sentence(&mut self, sentence: usize, text: &str) {
        let (mut read_to, mut has_declared) = (0, false);
        for phrase in phrases(text) {
            let lead = &text[read_to..phrase.span.start.max(read_to)];
            let starts_line = self.starts_line(lead, &phrase, text, has_declared);
            let is_appended = phrase.is_explicit(text) && self.continues_line(lead, has_declared);
            if (starts_line || is_appended)
                && self.add_phrase(
                    &phrase,
                    starts_line.then_some(lead),
                    Coordinate { sentence, offset: phrase.span.start },
                )
            {
                self.layout
                    .sources
                    .push((sentence, if has_declared { phrase.span.start } else { 0 }..phrase.span.start));
                (read_to, has_declared) = (phrase.span.end, true);
            }
        }
        if !has_declared && self.open_announced_block(text) {
            self.layout.sources.push((sentence, 0..0));
        }
    }

    /// Whether the words before a phrase make it the start of a line.
    fn starts_line(&self, lead: &str, phrase: &Phrase, text: &str, has_declared: bool) -> bool {
        let is_about_line = pattern!(r"\blines?\b").is_match(lead)
            && !pattern!("(?:same|per|in the|in a) line").is_match(lead);
        let is_remark = REMARKS.is_in(lead) && !has_declared;
        // A block that was announced and is still empty takes whatever is named next.
        let is_awaited = self.is_empty_block() && (!self.is_lasting() || lead.contains("descri"))
            || pattern!("<f> lines ").is_match(lead);
        let is_introduced = INTRODUCTIONS.is_in(lead) && (PLACES.is_in(lead) || is_awaited)
            || (is_awaited || is_about_line && lead.contains("contain"))
                && !has_declared
                && phrase.is_explicit(text);
        let is_opening = lead.is_empty() && self.layout.variables.is_empty() && phrase.is_explicit(text);
        (is_introduced || is_opening) && !is_remark && (is_about_line || !has_declared)
    }

    fn continues_line(&self, lead: &str, has_declared: bool) -> bool {
        let is_joined = !lead.contains('—') && pattern!(r"(?:\band|[)›],) $").is_match(lead);
        let is_next = CONTINUATIONS.is_in(lead);
        if has_declared {
            is_joined || is_next
        } else {
            is_next && self.is_in_repetition() && !self.is_lasting() && !lead.contains("if ")
        }
    }

    /// `lead` is the words before a phrase that starts a line. False if the phrase only mentions values.
    fn add_phrase(&mut self, phrase: &Phrase, lead: Option<&str>, origin: Coordinate) -> bool {
        // "The j-th number of the i-th line is…" speaks of a list that was told before.
        let has_list =
            self.layout.variables.last().is_some_and(|own| own.size.is_some()) && !self.is_empty_block();
        if has_list
            && lead.is_some_and(|lead| {
                pattern!("-th (?:number|integer|element|value|character|symbol|column)").is_match(lead)
            })
        {
            return false;
        }
        let mut trial = self.clone();
        if let Some(lead) = lead {
            trial.start_line(lead);
        }
        let mut variables = phrase.variables(&|variable| !trial.is_declared(variable));
        let is_about_line = lead.is_some_and(|lead| pattern!(r"\b(?:lines?|input|test)").is_match(lead));
        let is_nameless = variables.iter().all(|own| own.base.is_empty());
        let is_detail = (!is_about_line
            || phrase.is_vague() && lead.is_some_and(|lead| lead.contains("-th")))
            && !trial.is_empty_block()
            && (lead.is_some() || phrase.is_vague());
        if variables.iter().any(|own| trial.is_declared(own))
            || is_nameless && (is_detail || phrase.is_vague() && trial.is_empty_block())
        {
            return false;
        }
        if let Some(lead) = lead {
            trial.supply_count(lead, &mut variables);
        }
        variables.into_iter().for_each(|variable| trial.layout.add(variable, origin));
        *self = trial;
        true
    }

    /// A list that was told with no name takes that of the next elements to be bounded.
    fn name_last_list(&mut self, text: &str) {
        let element = bounded_elements(text)
            .find(|own| !self.layout.variables.iter().any(|known| known.base == own.base));
        let list = self.layout.variables.last_mut().filter(|own| own.base.is_empty() && own.size.is_some());
        if let Some((list, element)) = list.zip(element) {
            list.base = element.base;
        }
    }

    /// A line that was told with no names takes those of a sentence that bounds just as many.
    fn name_last_line(&mut self, sentence: usize, text: &str) {
        let Some(line) = self.layout.lines().pop() else { return };
        let mut names = bounded_names(text);
        names.retain(|name| !self.is_declared(name));
        let values = &mut self.layout.variables[line];
        if values.len() == names.len()
            && values.iter().all(|value| value.base.is_empty() && value.size.is_none())
        {
            for (value, Variable { base, tag, is_subscripted, .. }) in values.iter_mut().zip(names) {
                *value = Variable { base, tag, is_subscripted, ..value.clone() };
            }
            self.layout.sources.push((sentence, 0..0));
        }
    }

    /// Mends a count that was left unsaid, as in "contains integers a_i", or that is no repetition.
    fn supply_count(&mut self, lead: &str, variables: &mut [Variable]) {
        let block = self.layout.open.last().and_then(|&block| self.layout.repetition(block));
        let is_indexed =
            variables.iter().all(|own| own.is_subscripted && own.tag.is_none() && own.size.is_none());
        let is_one_for_each_case = block.is_some_and(|block| {
            block.is_cases && variables.iter().all(|own| own.size.as_ref() == Some(&block.count))
        });
        if is_one_for_each_case
            || block.is_some_and(|block| block.count.integer() == Some(variables.len() as i64))
                && !is_indexed
                && !lead.contains("each")
        {
            self.layout.leave();
        } else if is_indexed
            && block.is_none()
            && let Some(count) = self.idle_count()
        {
            match variables {
                [list] if list.lettering == Lettering::Open && !lead.contains("-th") => {
                    list.size = Some(count)
                }
                _ => self.open(count, false),
            }
        }
    }

    fn is_declared(&self, variable: &Variable) -> bool {
        let is_same = |own: &Variable| {
            (&own.base, &own.tag, own.is_subscripted)
                == (&variable.base, &variable.tag, variable.is_subscripted)
        };
        let is_visible = |own: &&Variable| self.layout.open.starts_with(&own.enclosures);
        // A test case may have a string t of its own.
        let is_rival =
            |own: &&Variable| own.lettering == variable.lettering || own.enclosures == self.layout.open;
        !variable.base.is_empty()
            && self.layout.variables.iter().filter(is_visible).filter(is_rival).any(is_same)
    }

    /// Makes each form of a query an alternative of the open block.
    fn add_forms(&mut self, sentence: usize, text: &str) -> bool {
        let forms = forms::in_sentence(sentence, text);
        let Some(first) = forms.first() else { return false };
        self.open_announced_block(&text[..first.span.start]);
        let is_alternative = |own: &Variable| {
            own.enclosures.last().is_some_and(|&block| self.layout.repetition(block).is_none())
        };
        if !self.layout.variables.last().is_some_and(is_alternative) && !self.is_empty_block() {
            match self.layout.open.last().filter(|_| !self.is_lasting()) {
                // The line's first number was told apart from its forms.
                Some(block) => self.layout.variables.retain(|own| !own.enclosures.contains(block)),
                None => {
                    let Some(count) = self.counter("query").or(self.counter("operation")) else {
                        return false;
                    };
                    self.open(count, false);
                }
            }
        }
        for Form { span, values: variables, .. } in forms {
            let is_known =
                |own: &Variable| own.lettering == Lettering::Literal && own.base == variables[0].base;
            if !self.layout.variables.iter().any(is_known) {
                self.layout.add_alternative(variables, sentence, span);
            }
        }
        true
    }
}
