//! Finds the sentences that may promise more than the draft says. In doubt, a sentence is listed.

use super::claims::{Claim, Collector, Effect};
use super::formula::Formula;
use super::pattern::pattern;
use super::reading::{RELATIONS, Section, formulas, items};

pub fn sentences(collector: &Collector, kept: &[&Claim]) -> Vec<String> {
    let mut unused: Vec<String> = Vec::new();
    for (at, sentence) in collector.statement.sentences.iter().enumerate() {
        let sources = || collector.layout.sources.iter().filter(|(own, _)| *own == at);
        let is_drawn = sources().any(|(_, span)| span.len() == sentence.text.len());
        let is_dropped = collector.claims.iter().any(|claim| claim.sentence == at && !kept.contains(&claim));
        let rest = residue(collector, kept, at);
        let promises = match sentence.section {
            _ if is_drawn => false,
            Section::Constraints => !is_filler(&rest),
            Section::Input => {
                qualifies(&rest) || sources().next().is_none() && !is_filler(&rest) && !explains(&rest)
            }
            Section::Story => {
                // Letters that a story only mentions may be more than the input has.
                let gives_letters = kept
                    .iter()
                    .any(|claim| claim.sentence == at && matches!(claim.effect, Effect::Letters(_)));
                gives_letters && !sentence.text.contains("consist") || story_promises(collector, &rest)
            }
            Section::Afterword => pattern!(r"guarantee|\bassume|promise").is_match(&rest),
        };
        if (is_dropped || promises) && !unused.contains(&sentence.shown) {
            unused.push(sentence.shown.clone());
        }
    }
    unused
}

/// The sentence without the words that the draft accounts for, and those that promise nothing.
fn residue(collector: &Collector, kept: &[&Claim], at: usize) -> String {
    let text = collector.statement.sentences[at].text.char_indices();
    let rest: String =
        text.map(|(offset, own)| if collector.is_used(at, offset) { ' ' } else { own }).collect();
    let idle = pattern!(
        r"(?:the )?(?:first and )?only (?:\w+ )?(?:line|integer|number|string)|\b(?:consist\w*",
        r"|contain\w*) only|only (?:consist|contain)\w*|one (?:of|input|test)|multiple (?:test|sets|indep)\w*",
        r"|exactly (?:one|a single) space|(?:any|arbitrary) order|not necessarily \w+|non-?empty",
        r"|(?:without|no) (?:the )?(?:quotes|spaces)|(?:the )?same line|respectively"
    );
    let rest = idle.replace_all(&rest, " ");
    let is_permuted = kept.iter().any(|claim| claim.effect == Effect::Modifier("distinct".to_owned()));
    let captions = pattern!(r"\bthe (?:\w+ )?permutation");
    if is_permuted { captions.replace_all(&rest, " ").into_owned() } else { rest.into_owned() }
}

/// Whether only names and the words that hold a constraint together are left.
fn is_filler(rest: &str) -> bool {
    let filler = pattern!(
        r"^(?:an?|the|all|each|every|any|both|is|are|be|will|it|its|it's|of|in|and|or|for|if|then|that|to",
        r"|with|as|either|has|have|do|does|there|here|where|which|also",
        r"|inputs?|values?|numbers?|integers?|given|strings?|characters?|letters?|consist\w*|contain\w*",
        r"|lengths?|inclusive|only|guaranteed|over|across|single",
        r"|tests?|cases?|testcases?|quer(?:y|ies)|type|first|second|third|graph|edges|forms?|pairwise",
        r"|strictly|satisf\w+|holds?|constraints?|following|additionally|other|from|elements?|english)$"
    );
    let has_mathematics =
        formulas(rest).any(|(_, own)| own.contains(RELATIONS) || own.contains(['+', '*', '∑', '\\']));
    let has_mathematics = has_mathematics
        || pattern!(r"first ‹|‹-?\d").is_match(&pattern!("types?[ -]<f>(?: and <f>)?").replace_all(rest, ""));
    let words = pattern!("<f>").replace_all(rest, " ");
    !has_mathematics
        && !words.contains(['«', '∑', '\\', '≤', '='])
        && pattern!(r"[\w']+").find_iter(&words).all(|word| filler.is_match(word.as_str()))
}

/// Whether what is left of a sentence about the input narrows it.
fn qualifies(rest: &str) -> bool {
    let cue = pattern!(
        r"\b(?:distinct|different|unique|permutations?|sorted|order(?:ed)?|\w*creasing|\w*scending",
        r"|primes?|coprime|even|odd|divisible|multiple|power|tree|forest|connected|acyclic|cycles?",
        r"|exists?|always|never|no|not|none|cannot|least|most|exactly|exceed\w*|less|greater|equal|same",
        r"|valid|correct|regular|balanced|convex|\w*clockwise|leading|positive|non-?zero",
        r"|once|twice|must|palindrome|random\w*|real|decimal|symmetric|unless|except|sum|total",
        r"|between ‹\d|first ‹\w|format|alphabet size|size of the alphabet|first (?:english|latin",
        r"|lowercase))\b|n't"
    );
    let is_guarantee = pattern!("guarantee|assume").is_match(rest) && !is_filler(rest);
    is_guarantee
        || cue.is_match(&rest.replace("following format", ""))
        || formulas(rest).any(|(_, own)| own.contains(RELATIONS))
}

/// Whether a sentence about the input only says what the values mean, or what comes next.
fn explains(rest: &str) -> bool {
    pattern!(
        r"\b(?:denot|mean|describ|description|represent|indicat|correspond|follow",
        r"|numbered|separated|standard input|cases|sets of|stands? for|-th\b)"
    )
    .is_match(rest)
}

fn story_promises(collector: &Collector, rest: &str) -> bool {
    let is_task = pattern!(
        r"^(?:find|print|count|determine|compute|calculate|output|how many|what|help",
        r"|your task|for example|recall|you (?:may|can|want|need)|let's|let us|we (?:say",
        r"|call|define|need)|if|when|sort)\b|\?$"
    )
    .is_match(rest);
    let cue = pattern!(
        r"\b(?:distinct|different (?:integers|numbers|positions|points)|(?:are|all|pairwise) different",
        r"|unique|permutation|first ‹\w+› (?:\w+ )?(?:letters| )|tree|binary {2}|cactus|bipartite",
        r"|tournament|polygon|forest|connected (?:un|graph|and)|is connected|acyclic|convex|sorted",
        r"|no (?:two|three|pair|self|multiple|loops|cycles)|(?:exactly|at most|at least|more than) (?:one",
        r"|once)|(?:any|every) other|it is known|always|never|simple (?:\w+ )?graph",
        r"|(?:regular|correct|balanced) (?:bracket|parenth)|(?:do|does) not (?:intersect|overlap",
        r"|coincide)|in \w+(?:creasing|scending) order)"
    );
    let is_of_number = pattern!(
        r"(?:is|are)(?: an?)? (?:even|odd|prime)|(?:even|odd|prime|distinct|different",
        r"|coprime) (?:positive )?(?:length|integers?|numbers?) ‹|›,? (?:is|are) (?:\w+ )?(?:distinct",
        r"|different|coprime)"
    );
    let has_lists =
        (0..collector.layout.variables.len()).any(|id| collector.is_many(id) || collector.names.is_text[id]);
    let is_input = |term: Formula| term.symbols().iter().all(|own| !collector.names.meanings(own).is_empty());
    let compares_inputs = formulas(rest).any(|(_, own)| {
        own.contains(['≤', '<', '≠', '≥', '>'])
            && own
                .split(RELATIONS)
                .flat_map(items)
                .all(|term| term == "…" || Formula::parse(term).is_some_and(is_input))
    });
    pattern!(r"guarantee|\bassume|promise").is_match(rest)
        || !is_task && (cue.is_match(rest) && has_lists || compares_inputs || is_of_number.is_match(rest))
}
