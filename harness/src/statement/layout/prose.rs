//! Reads a format that is told: "The first line contains n. Each of the next n lines contains…".

use super::phrase::{Phrase, forms, phrases};
use super::shape::{Enclosure, Layout, Position, Repetition, Spelling, Variable};
use crate::statement::formula::{Formula, amount};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Statement};

#[derive(Default)]
struct Narration {
    layout: Layout,
    /// The open blocks that were told line by line, which a plain "the next line" therefore stays in.
    lasting: Vec<usize>,
    /// Each "number of things" so far: the things, and the variable.
    counters: Vec<(String, usize)>,
}

pub fn read(statement: &Statement) -> Layout {
    let mut narration = Narration::default();
    let form_count: usize = statement.section(Section::Input).map(|(_, own)| forms(&own.text).len()).sum();
    for (at, sentence) in statement.section(Section::Input) {
        let before = narration.layout.variables.len();
        if form_count < 2 || !narration.add_forms(at, &sentence.text) {
            narration.add_sentence(at, &sentence.text);
        }
        narration.note_counters(&sentence.text, before);
    }
    narration.layout
}

impl Narration {
    fn add_sentence(&mut self, sentence: usize, text: &str) {
        let (mut read_to, mut has_declared) = (0, false);
        for phrase in phrases(text) {
            let lead = &text[read_to..phrase.span.start.max(read_to)];
            let is_introduced = pattern!(
                r"(?:\b(?:contains?|containing|consists? of|consisting of|given(?: as| by)?|follows?|has|have|holds?|with|there (?:is|are)|lines? (?:is|are)|gives?|includes?",
                r"|(?:described|represented|specified|defined) (?:by|as)|lines? of|written|input is|be|comes?)|(?:lines?|contains?)[:,]?|[:—])",
                r"(?: (?:exactly|only|just|each|also|a pair of|the|a|an|(?:an? |the )?(?:\w+ )?(?:sequence|array|permutation|list) .*(?:of|with)))* $"
            );
            let has_subject = pattern!(
                r"\b(?:lines?|input|rows?|each|then|next|follows?|test|them|first|second|third|last)\b|-th"
            )
            .is_match(lead);
            let is_about_line = pattern!(r"\blines?\b").is_match(lead) && !lead.contains("same line");
            let is_conditional =
                pattern!(r"\b(?:if|guaranteed|where|note|means)\b").is_match(lead) && !has_declared;
            let is_appended = has_declared
                && !lead.contains('—')
                && pattern!(r"(?:\band|followed by|then|\),|›,) (?:then |an? )?$").is_match(lead)
                || pattern!(
                    r"^(?:then|next|after that|it is followed by|this is followed by),? (?:follows? )?$"
                )
                .is_match(lead)
                    && self.is_in_repetition();
            let starts_line = is_introduced.is_match(lead)
                && has_subject
                && !is_conditional
                && (is_about_line || !has_declared);
            if (starts_line || is_appended)
                && self.add_phrase(
                    &phrase,
                    starts_line.then_some(lead),
                    Position { sentence, offset: phrase.span.start },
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

    /// `lead` is the words before a phrase that starts a line. False if the phrase only mentions values.
    fn add_phrase(&mut self, phrase: &Phrase, lead: Option<&str>, origin: Position) -> bool {
        let mut trial = Narration {
            layout: self.layout.clone(),
            lasting: self.lasting.clone(),
            counters: self.counters.clone(),
        };
        if let Some(lead) = lead {
            trial.start_line(lead);
        }
        let variables = phrase.variables(&|variable| !trial.is_declared(variable));
        let is_about_line = lead.is_some_and(|lead| pattern!(r"\b(?:lines?|input|test)").is_match(lead));
        let is_nameless = variables.iter().all(|own| own.base.is_empty());
        let is_detail = !is_about_line && !trial.is_empty_block() && (lead.is_some() || phrase.is_vague());
        if variables.iter().any(|own| trial.is_declared(own))
            || is_nameless && (is_detail || phrase.is_vague() && trial.is_empty_block())
        {
            return false;
        }
        variables.into_iter().for_each(|variable| trial.layout.add(variable, origin));
        *self = trial;
        true
    }

    fn is_declared(&self, variable: &Variable) -> bool {
        let is_same = |own: &Variable| {
            (&own.base, &own.tag, own.is_subscripted)
                == (&variable.base, &variable.tag, variable.is_subscripted)
        };
        let is_visible = |own: &&Variable| self.layout.open.starts_with(&own.enclosures);
        // A test case may have a string t of its own.
        let is_rival =
            |own: &&Variable| own.spelling == variable.spelling || own.enclosures == self.layout.open;
        !variable.base.is_empty()
            && self.layout.variables.iter().filter(is_visible).filter(is_rival).any(is_same)
    }

    /// Opens and closes blocks as the words before a declaration say.
    fn start_line(&mut self, lead: &str) {
        let each = pattern!(
            r"(?:\b(?:each|every)(?: of)?(?: the| these| those)?|-th(?: of)?(?: the| these| those)?|\blines? of (?:the|an?)) (?:next |following )?([a-z]+)"
        );
        let thing = each
            .captures(lead)
            .map(|found| found[1].to_owned())
            .filter(|thing| !pattern!("^(?:input|file|standard)").is_match(thing));
        let is_ordinal = pattern!(r"\b(?:first|second|third|fourth) (?:line|one|of)").is_match(lead);
        let is_about_case = pattern!(r"\b(?:each|every|the|a) <cases>\b").is_match(lead);
        if !self.open_announced_block(lead) {
            match thing {
                Some(_) if is_about_case && !self.layout.variables.is_empty() => self.return_to_case(),
                Some(_)
                    if self.is_in_repetition()
                        && (self.is_empty_block() || self.is_lasting() || self.drop_nameless_line()) => {}
                Some(thing) if self.counter(&thing).is_some() && !self.is_lasting_over(&thing) => {
                    self.close_blocks();
                    self.open(self.counter(&thing).unwrap_or(Formula::of(1)), false);
                }
                Some(_) if self.is_in_repetition() && !lead.contains("line of the") => {}
                _ if self.is_empty_block() && is_ordinal => {}
                _ => self.close_blocks(),
            }
        }
        if is_ordinal && self.is_empty_block() && !self.is_lasting() {
            self.tell_line_by_line();
        }
        self.layout.new_line();
    }

    /// "The next n lines…", "q queries follow".
    fn open_announced_block(&mut self, text: &str) -> bool {
        let lines = pattern!(
            r"(<n>) (?:\([^()]*\) )?(?:(?:more|next|following|subsequent|further|input|remaining|other) )?(?:lines?|rows|strings follow)\b",
            r"|(?:next|following|then|follow) (<f>) (?:[a-z]+ )?(?:descriptions|queries|blocks|pairs|groups|strings)|(<f>) (?:descriptions|queries|blocks) "
        );
        let count =
            lines.captures(text).and_then(|found| amount(found.iter().skip(1).flatten().next()?.as_str()));
        let Some(count) = count.filter(|count| count.integer() != Some(1)) else { return false };
        let is_current =
            self.layout.open.last().and_then(|&block| self.layout.repetition(block)).is_some_and(|block| {
                let is_multiple = block.is_cases && count.symbols() == block.count.symbols();
                (block.count == count || is_multiple) && self.is_empty_block()
            });
        if !is_current {
            self.close_blocks();
            self.open(count, false);
        }
        true
    }

    /// "2q lines. The first line of each query…" has q passes, and "Two lines. The first…" is no block at all.
    fn tell_line_by_line(&mut self) {
        let Some(&block) = self.layout.open.last() else { return };
        if let Enclosure::Repeated(Repetition { count, .. }) = &mut self.layout.enclosures[block] {
            match count.clone() {
                Formula::Number(_) => return self.layout.leave(),
                Formula::Binary(lines, '*', passes) if lines.integer().is_some() => *count = *passes,
                _ => {}
            }
        }
        self.lasting.push(block);
    }

    fn return_to_case(&mut self) {
        if self.lasting.is_empty() && self.layout.variables.len() == 1 {
            self.layout.open.clear();
            self.open(Formula::name(&self.layout.variables[0].base), true);
        }
        self.close_blocks();
    }

    fn open(&mut self, count: Formula, is_cases: bool) {
        self.layout.enter(Enclosure::Repeated(Repetition { count, first: 1, is_cases }));
        self.lasting.extend(self.layout.open.last().filter(|_| is_cases));
    }

    fn close_blocks(&mut self) {
        while self.is_in_repetition() && !self.is_lasting() {
            self.layout.leave();
        }
    }

    fn is_in_repetition(&self) -> bool {
        !self.layout.open.is_empty()
    }

    fn is_lasting(&self) -> bool {
        self.layout.open.last().is_some_and(|block| self.lasting.contains(block))
    }

    fn is_lasting_over(&self, thing: &str) -> bool {
        let counts = self.layout.open.iter().filter_map(|&block| self.layout.repetition(block));
        counts.into_iter().any(|block| Some(&block.count) == self.counter(thing).as_ref())
    }

    fn is_empty_block(&self) -> bool {
        self.layout
            .open
            .last()
            .is_some_and(|block| !self.layout.variables.iter().any(|own| own.enclosures.contains(block)))
    }

    /// A line that was told with no names gives way to a fuller telling.
    fn drop_nameless_line(&mut self) -> bool {
        let members = self.layout.open.last().map(|&block| self.layout.members(block)).unwrap_or_default();
        let first =
            members.first().filter(|_| members.iter().all(|&id| self.layout.variables[id].base.is_empty()));
        first.map(|&first| self.layout.variables.truncate(first)).is_some()
    }

    fn counter(&self, thing: &str) -> Option<Formula> {
        let stem = thing.trim_end_matches(['y', 's']);
        let (_, id) = self
            .counters
            .iter()
            .rfind(|(things, _)| stem.len() > 2 && things.split(' ').any(|own| own.starts_with(stem)))?;
        Some(Formula::name(&self.layout.variables.get(*id)?.base))
    }

    /// Pairs the variables from `first` on with the sentence's "numbers of", and opens the test cases.
    fn note_counters(&mut self, text: &str, first: usize) {
        let things = pattern!(r"(?:number|amount|count) of ((?:[a-z]+ ?){1,2})")
            .captures_iter(text)
            .map(|found| found[1].to_owned());
        let (things, declared): (Vec<String>, _) = (things.collect(), first..self.layout.variables.len());
        let skipped = declared.len().saturating_sub(things.len());
        self.counters.extend(things.into_iter().zip(declared.skip(skipped)));
        let counts_cases =
            pattern!(r"(?:number|amount|count) of (?:the |input )?<cases>\b|<f> test ?cases").is_match(text);
        if counts_cases && self.lasting.is_empty() && self.layout.variables.len() == 1 {
            if self.layout.variables[0].base.is_empty() {
                "t".clone_into(&mut self.layout.variables[0].base);
            }
            self.return_to_case();
        }
    }

    /// Makes each form of a query an alternative of the open block.
    fn add_forms(&mut self, sentence: usize, text: &str) -> bool {
        let forms = forms(text);
        let Some((first, _)) = forms.first() else { return false };
        self.open_announced_block(&text[..first.start]);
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
        for (span, variables) in forms {
            let is_known =
                |own: &Variable| own.spelling == Spelling::Literal && own.base == variables[0].base;
            if !self.layout.variables.iter().any(is_known) {
                self.layout.enter(Enclosure::Alternative);
                variables
                    .into_iter()
                    .for_each(|own| self.layout.add(own, Position { sentence, offset: span.start }));
                self.layout.leave();
                self.layout.sources.push((sentence, span));
            }
        }
        true
    }
}
