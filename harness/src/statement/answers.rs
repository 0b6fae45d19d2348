//! How a statement says that outputs are judged.

use super::formula::amount;
use super::pattern::pattern;
use super::reading::{Sample, Section, Sentence, Statement};
use super::table::tables;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnswerTerms {
    /// A built-in checker, as `--checker` takes it. `None` if plain tokens are compared.
    pub checker: Option<String>,
    /// The sentence by which an output may be right though no built-in checker can tell.
    pub latitude: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// A number may be off by the amount that the sentence gives.
    Error,
    /// A number need be right only to `places`.
    Places,
    AnyCase,
    AnyAnswer,
    /// The story asks for one of many.
    Construction,
    /// Said of a sample. Unless a tolerance or the letters' case explains it, there are several answers.
    AlsoRight,
}

tables! {
    /// What counts wherever it is said.
    TERMS: Term {
        r"(?:absolute|relative)(?: or \w+| and \w+)? (?:errors?|difference from|precision|tolerance|accuracy)"
            => Term::Error, as in "its absolute or relative error is at most ‹10^{-6}›";
        r"(?:any|either|arbitrary) (?:letter |character )?(?:case|register)(?:$|[.,;:)]| ?\(| you| of| —)"
            => Term::AnyCase, as in "print each letter in any case.";
        r"case[ -]insensitive|not case[ -]sensitive|ignores? (?:the |letter )?case" => Term::AnyCase,
            as in "the checker is case-insensitive";
        r"case (?:of [a-z ]+ )?(?:does not|doesn't) matter|regardless of (?:the |letter )?case" => Term::AnyCase,
            as in "the case of the letters does not matter";
        r"(?:print|output|find|report|return|give)(?:ing)? (?:out )?(?:any|either)(?: one)?(?: of (?:them|those|these)\b|[.;,]|$)"
            => Term::AnyAnswer, as in "print any of them";
        r"\b(?:any|either|whichever)\b[^.,;]* (?:is|are|be) (?:accepted|acceptable|(?:considered|judged|deemed)(?: as| to be)? (?:correct|valid))"
            => Term::AnyAnswer, as in "any such tree will be accepted";
        r"also (?:be )?(?:accepted|acceptable|(?:considered|judged)(?: as)? (?:correct|valid))"
            => Term::AlsoRight, as in "«3 1» is also accepted";
        r"(?:output|printing|answer)\b.* (?:is|are|be) also (?:correct|valid)|(?:accepted|correct),? (?:as well|too)\b"
            => Term::AlsoRight, as in "the output «3 1» is also correct";
    }

    /// What counts only in the output's section.
    OUTPUT_TERMS: Term {
        r"\b(?:errors?|precision|accuracy|accurate|tolerance|differs? from|within)\b.*(?:‹[^›]*10\^?\{?-|e-\d|‹0\.\d)"
            => Term::Error, as in "with a precision of ‹10^{-4}›";
        r"(?:considered|judged|accepted)\b.*‹[^›]*[≤<]10\^?\{?-" => Term::Error,
            as in "it is accepted if ‹|a-b|≤10^{-9}›";
        r"(?:at least|no less than|not less than|(?:accuracy|precision) of|accurate to) (?<places><n>) (?:\w+ )?"
        r"(?:digits after|decimal|places)" => Term::Places, as in "with at least ‹6› digits after the point";
        r"\b(?:print|output|find|report|choose|pick|give)(?:ing)? (?:out )?(?:any|an arbitrary|one such|one possible)\b"
            => Term::AnyAnswer, as in "print any valid sequence";
        r"\b(?:then|and|followed by) any (?:such|valid|possible|suitable|optimal|correct)\b" => Term::AnyAnswer,
            as in "and then any such path";
        r"\bin (?:any|an arbitrary|arbitrary) order|order\b[^.]* (?:does not|doesn't) matter" => Term::AnyAnswer,
            as in "the numbers may come in any order";
        r"\b(?:multiple|several|many|more than one)\b.*\b(?:any|arbitrar\w+|whichever|one of them)\b"
            => Term::AnyAnswer, as in "if there are several, any will do";
    }

    /// A task that asks for one of many, and may never say that others are accepted.
    OPEN_TASKS {
        r"\b(?:find|construct|show|print|output|present|give) (?:any|one) (?:such|way|possible|valid|solution|of them|example)",
            as in "find one such path";
        r"(?:^|, |\band )construct (?:an?|one|any|such)\b", as in "if so, construct one.";
    }

    /// Of several answers, these words pick one.
    TIE_BREAKS {
        r"\b(?:print|output|find|choose) the (?:one|lexicographically|smallest|largest|least|minimum|maximum|first)",
            as in "if there are several, print the smallest";
    }

    /// "Any" that speaks of something else than the answer.
    IDLE {
        r"(?:not?|n't|never|without) (?:need to |have to )?(?:print|output|find)(?:ing)? any", as in "do not print any spaces";
        r"\bany of «(?:yes|YES|Yes|no|NO|No)»", as in "any of «yes» and «YES» will be accepted";
        r"any (?:extra|leading|trailing|number of (?:operations|moves|times|spaces|digits))", as in "any number of moves";
        r"\b(?:operations?|moves?|steps?|them) (?:\w+ )?in any order,? (?:and|to|so)\b", as in "the moves in any order, and";
    }
}

impl Statement {
    pub fn answer_terms(&self) -> AnswerTerms {
        let said: Vec<(Term, &Sentence)> = self.sentences.iter().flat_map(terms_of).collect();
        let saying = |wanted: Term| {
            said.iter().filter(move |(term, _)| *term == wanted).map(|(_, sentence)| *sentence)
        };
        let ignores_case = saying(Term::AnyCase).next().is_some();
        let tolerance =
            saying(Term::Error).find_map(tolerance).or_else(|| saying(Term::Places).find_map(places));

        let is_of_error = |sentence: &Sentence| pattern!(r"\berrors?\b").is_match(&sentence.text);
        let any_answer = saying(Term::AnyAnswer).find(|sentence| !is_of_error(sentence));
        // What the story calls a construction may be asked for only by its size.
        let is_one_number = |sample: &Sample| {
            sample.answer.as_ref().is_some_and(|answer| answer.trim().parse::<i128>().is_ok())
        };
        let construction = saying(Term::Construction).find(|_| !self.samples.iter().all(is_one_number));
        let unread_error =
            saying(Term::Error).find(|sentence| tolerance.is_none() && sentence.section == Section::Output);
        let also_right = saying(Term::AlsoRight).find(|_| tolerance.is_none() && !ignores_case);

        let checker = match (tolerance, ignores_case) {
            (None, false) => None,
            (None, true) => Some("nocase".to_owned()),
            (Some(Tolerance::Either(error)), false) => Some(format!("float:{error:e}")),
            (Some(Tolerance::Either(error)), true) => Some(format!("float:{error:e},nocase")),
            (Some(Tolerance::Absolute(error)), _) => {
                let case = if ignores_case { "" } else { " case_sensitive" };
                Some(format!("kattis{case} float_absolute_tolerance {error:e}"))
            }
        };
        let unstated_error = self
            .section(Section::Output)
            .next()
            .filter(|_| tolerance.is_none() && self.has_inexact_answers());
        let also_right = also_right.or(unstated_error.map(|(_, sentence)| sentence));
        let latitude =
            any_answer.or(construction).or(unread_error).or(also_right).map(|sentence| sentence.quoted());
        AnswerTerms { checker, latitude }
    }

    /// Whether an answer has many decimal places, though nothing says how to round.
    fn has_inexact_answers(&self) -> bool {
        let mut answers = self.samples.iter().filter_map(|sample| sample.answer.as_deref());
        answers.any(|answer| pattern!(r"(?:^|\s)-?\d+\.\d{6,}\s").is_match(answer))
            && !self
                .section(Section::Output)
                .any(|(_, sentence)| pattern!(r"\bround|\bexact").is_match(&sentence.text))
    }
}

fn terms_of(sentence: &Sentence) -> Vec<(Term, &Sentence)> {
    let text = IDLE.blank_out(&sentence.text);
    let mut terms: Vec<Term> = TERMS.hits(&text).iter().map(|hit| *hit.meaning()).collect();
    match sentence.section {
        // The "any" of "any case" allows no other answer.
        Section::Output => {
            terms.extend(OUTPUT_TERMS.hits(&text.replace("any case", "")).iter().map(|hit| *hit.meaning()))
        }
        Section::Story => {
            terms.retain(|term| *term != Term::AnyCase || pattern!("print|output|answer").is_match(&text));
            terms.extend(OPEN_TASKS.is_in(&text).then_some(Term::Construction));
        }
        Section::Notes => terms.retain(|term| *term != Term::AnyCase || text.contains("letter")),
        Section::Constraints | Section::Input => terms.clear(),
    }
    terms.retain(|term| *term != Term::AnyAnswer || !TIE_BREAKS.is_in(&text) || text.contains("any of"));
    terms.into_iter().map(|term| (term, sentence)).collect()
}

#[derive(Clone, Copy)]
enum Tolerance {
    /// Absolute or relative.
    Either(f64),
    Absolute(f64),
}

fn tolerance(sentence: &Sentence) -> Option<Tolerance> {
    let written = sentence.shown.replace([' ', '{', '}', '(', ')'], "");
    let number = pattern!(r"(?:(\d(?:\.\d+)?)\*)?10\^?-(\d{1,2})|(\d(?:\.\d+)?)[eE]-(\d{1,2})|0\.\d+")
        .captures(&written)?;
    let error: f64 = match number.get(2).or(number.get(4)) {
        Some(exponent) => {
            let factor = number.get(1).or(number.get(3)).map_or("1", |factor| factor.as_str());
            format!("{factor}e-{}", exponent.as_str()).parse().ok()?
        }
        None => number[0].parse().ok()?,
    };
    let is_absolute = sentence.text.contains("absolute") && !sentence.text.contains("relative");
    (error > 0.0).then_some(if is_absolute { Tolerance::Absolute(error) } else { Tolerance::Either(error) })
}

fn places(sentence: &Sentence) -> Option<Tolerance> {
    let hits = OUTPUT_TERMS.hits(&sentence.text);
    let places = hits.iter().find_map(|hit| amount(hit.part("places")?)?.integer())?;
    format!("1e-{}", places.clamp(1, 18)).parse().ok().map(Tolerance::Either)
}
