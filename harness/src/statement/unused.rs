//! Finds the sentences that may promise more than the draft says. In doubt, a sentence is listed.

use super::claims::{Claim, Collector, Effect};
use super::formula::Formula;
use super::guarantees::{IDLE_WORDS, is_consequence, is_guarantee};
use super::pattern::pattern;
use super::reading::{RELATIONS, Section, formulas, items};
use super::table::tables;

#[derive(Default)]
pub struct Unused {
    pub listed: Vec<String>,
    /// Those that are constraints, tell of the input, or guarantee something. The others are from the story.
    pub doubts: Vec<String>,
}

tables! {
    /// Words that only hold a constraint together.
    FILLER {
        r"\b(?:an?|the|all|each|every|any|both|its?|it's|they|their|them|this|these|there|here|that|which|such)\b|'s\b", as in "all";
        r"\b(?:is|are|be|will|has|have|do|does|holds?|satisf\w+|consist\w*|contain\w*|forms?|given|guarant[ei]ed|assume|you|may|can)\b", as in "holds";
        r"\b(?:of|in|and|or|for|if|when|then|to|with|as|at|on|either|where|also|from|over|across|implies|so|between|similarly|additional|additionally|furthermore|moreover)\b", as in "for";
        r"\b(?:inputs?|values?|numbers?|integers?|strings?|characters?|letters?|lengths?|elements?|english|alphabet|words?|set|data|pairs?|triples?|tuples?|points|arrays?|sequences?)\b", as in "integers";
        r"\b(?:graphs?|edges|roads|grid|matrix|coordinates|tests?|cases?|testcases?|quer(?:y|ies)|operations?|types?|kinds?|first|second|third|fourth)\b", as in "query";
        r"\b(?:inclusive(?:ly)?|only|single|pairwise|strictly|sorted|constraints?|following|other|provided|absolute|lie|long)\b", as in "pairwise";
    }

    /// Filler that says something all the same.
    MEMBERSHIPS {
        r"<f> (?:is|are) (?:an? (?:element|character|letter|value) (?:of|in)|(?:contained )?in) (?:the \w+ )?<f>", as in "‹x› is in ‹A›";
        r"<f> (?:contains|has) <f>(?:\.|$)|\b(?:first|second|third|fourth) (?:query|operation|character|letter|digit|element|‹)", as in "‹S› contains ‹T›.";
        r"\bsorted(?:\.|$)", as in "‹A› is sorted.";
    }

    /// Words that narrow the input wherever they stand.
    QUALIFIERS {
        r"\b(?:distinct|different|unique|permutations?|sorted|\w*creasing|\w*scending|palindrome|symmetric)\b", as in "they are distinct";
        r"\b(?:primes?|coprime|even|odd|divisible|multiple|power|non-?zero|real|decimal)\b", as in "a power of two";
        r"\b(?:tree|forest|acyclic|cycles?|convex|\w*clockwise|chronological)\b", as in "they form a tree";
        r"\b(?:valid|correct|regular|balanced|leading|random\w*|format|once|twice|exceed\w*)\b|between ‹\d", as in "a valid date";
        r"first ‹\w|alphabet size|size of the alphabet|first (?:english|latin|lowercase)", as in "the first ‹k› letters";
    }

    /// Words that do so too, except where a value's meaning is told.
    WEAK_QUALIFIERS {
        r"\b(?:exists?|always|never|no|not|none|cannot|must|unless|except)\b|n't", as in "an answer exists";
        r"\b(?:least|most|exactly ?(?:one|two|half)|less|greater|equal|same)\b", as in "at most one";
        r"\b(?:order(?:ed)?|positive|sum|total|connected)\b", as in "in the order of arrival";
    }

    /// From here on, a sentence tells what a value means.
    CAPTIONS {
        r" — |\b(?:denot|represent|describ|indicat|mean)ing\b", as in "‹n› — the number of hives";
        r"\bwhere <f> (?:is|stands for|denotes|means|represents|equals)\b", as in "where ‹a_i› is the weight";
        r"^if\b|^<q>(?:, (?:<q>|‹…›))*:|\b(?:is equal to|equals) (?:either )?‹\d›,? (?:if|in case)\b", as in "if it is «0», the door is shut";
    }

    /// Words by which it only says what the values mean, or what comes next.
    EXPLANATIONS {
        r"\b(?:denot|mean|describ|description|represent|indicat|correspond|stands? for|signif|looks? like)", as in "denoting an edge";
        r"\b(?:follow|numbered|separated|standard input|cases|sets of|consists of <n> lines?)|-th\b", as in "the queries follow";
        r"\b(?:bidirectional|bidirected|undirected|two-way|-based|initially|we consider|^this is|^note|can be|can)\b", as in "all roads are bidirectional";
        r"^(?:here,? )?<f> (?:—|is the )|\byou (?:should|need to|have to) (?:print|output)|^(?:the )?first line", as in "‹k› — the distance";
    }

    /// A sentence of the story that sets the task or defines a word.
    TASKS {
        r"^(?:find|print|count|determine|compute|calculate|output|how many|what|help|sort|construct|choose|select|consider)\b|\?$", as in "find the tree";
        r"^(?:your (?:task|goal|objective)|for (?:example|instance)|recall|you (?:may|can|want|need)|if|when)\b", as in "your task is";
        r"^(?:let|we (?:say|call|define|need|remind|consider))\b|\b(?:is|are) (?:said to be|called|defined|considered)\b", as in "a set is called good";
    }

    /// What a story may say of the lists and strings of the input.
    STORY_PROMISES {
        r"\b(?:distinct|different (?:integers|numbers|positions|points)|(?:are|all|pairwise) different|unique|permutation|sorted)\b", as in "distinct weights";
        r"\b(?:(?:a|the|rooted|weighted|undirected|directed) tree\b|binary {2}|cactus|bipartite|tournament|polygon|forest|connected (?:un|graph|and)|is connected|acyclic|convex|simple (?:\w+ )?graph)", as in "a tree";
        r"\b(?:no (?:two|three|pair|self|multiple|loops|cycles)|(?:do|does) not (?:intersect|overlap|coincide))", as in "no two hives";
        r"\b(?:(?:exactly|at most|at least|more than) (?:one|once)|(?:any|every) other|it is known|always|never|assume)", as in "exactly one boss";
        r"\b(?:first ‹\w+› (?:\w+ )?(?:letters| )|(?:regular|correct|balanced) (?:bracket|parenth)|in \w+(?:creasing|scending) order)", as in "in ascending order";
    }

    /// What it may say of a number.
    NUMBER_PROMISES {
        r"(?:is|are)(?: an?)? (?:even|odd|prime)", as in "‹n› is even";
        r"(?:even|odd|prime|distinct|different|coprime) (?:positive )?(?:length|integers?|numbers?) ‹", as in "a prime number ‹p›";
        r"›,? (?:is|are) (?:\w+ )?(?:distinct|different|coprime)", as in "‹a› and ‹b› are coprime";
    }
}

pub fn sentences(collector: &Collector, kept: &[&Claim]) -> Unused {
    let mut unused = Unused::default();
    for (at, sentence) in collector.statement.sentences.iter().enumerate() {
        let is_guarantee = is_guarantee(&sentence.text);
        if sentence.section == Section::Notes && !is_guarantee {
            continue;
        }
        let sources = || collector.layout.sources.iter().filter(|(source, _)| *source == at);
        let is_drawn = sources().any(|(_, span)| span.len() == sentence.text.len());
        let is_dropped =
            collector.claims.iter().any(|claim| claim.sentence == at && !is_written(claim, kept));
        let rest = residue(collector, kept, at);
        let promises = match sentence.section {
            _ if is_drawn || is_consequence(&sentence.text) || is_spelt_out(collector, kept, at) => false,
            _ if is_guarantee => !is_filler(&rest) && !is_restated(collector, kept, &rest),
            Section::Constraints => !is_filler(&rest),
            Section::Input => {
                let is_told_otherwise = sources().next().is_some() || only_explains(&sentence.text);
                qualifies(&rest) || !is_told_otherwise && !is_filler(&rest)
            }
            Section::Story => {
                // Letters that a story only mentions may be more than the input has.
                let gives_letters = kept
                    .iter()
                    .any(|claim| claim.sentence == at && matches!(claim.effect, Effect::Letters(_)));
                gives_letters && !sentence.text.contains("consist") || story_promises(collector, &rest)
            }
            Section::Output | Section::Notes => false,
        };
        let is_doubt = is_guarantee || matches!(sentence.section, Section::Constraints | Section::Input);
        if is_dropped || promises {
            let lists = [Some(&mut unused.listed), is_doubt.then_some(&mut unused.doubts)];
            let lacking = lists.into_iter().flatten().filter(|list| !list.contains(&sentence.quoted()));
            lacking.for_each(|list| list.push(sentence.quoted()));
        }
    }
    unused
}

/// "The records are consistent. That is: …", where the draft has all of what follows.
fn is_spelt_out(collector: &Collector, kept: &[&Claim], at: usize) -> bool {
    let next = collector.statement.sentences.get(at + 1).filter(|_| collector.is_constraint(at));
    next.is_some_and(|next| {
        pattern!(r"^(?:that is|in other words|namely|(?:more )?formally)[,:]").is_match(&next.text)
    }) && kept.iter().any(|claim| claim.sentence == at + 1)
        && is_filler(&residue(collector, kept, at + 1))
}

/// A graph's own two names take no condition, and need none to differ.
fn is_written(claim: &Claim, kept: &[&Claim]) -> bool {
    let is_edge = |header: &&Claim| {
        matches!(header.effect, Effect::Header { gives_ranges: true, .. })
            && (header.variable..header.variable + 2).contains(&claim.variable)
    };
    let is_lost = match &claim.effect {
        Effect::Condition(test) => !pattern!(r"^\w+ != [A-Za-z]\w*$").is_match(test),
        Effect::Modifier(_) => true,
        _ => claim.premise.is_some(),
    };
    // A graph is claimed with and without parallel edges, for the samples to choose.
    let is_header = |claim: &Claim| matches!(claim.effect, Effect::Header { .. });
    let has_variant =
        is_header(claim) && kept.iter().any(|other| is_header(other) && other.variable == claim.variable);
    has_variant || kept.contains(&claim) && !(is_lost && kept.iter().any(is_edge))
}

/// The sentence without the words that the draft accounts for, and those that promise nothing.
fn residue(collector: &Collector, kept: &[&Claim], at: usize) -> String {
    let text = &collector.statement.sentences[at].text;
    let idle = IDLE_WORDS.hits(text);
    let is_idle = |offset: usize| idle.iter().any(|hit| hit.span().contains(&offset));
    let blanked =
        |(offset, letter)| if collector.is_used(at, offset) || is_idle(offset) { ' ' } else { letter };
    let mut rest: String = text.char_indices().map(blanked).collect();
    if kept
        .iter()
        .any(|claim| claim.sentence == at && matches!(claim.effect, Effect::Letters(_) | Effect::OneOf(_)))
    {
        rest = pattern!(r"\b(?:one of|digits|(?:lower|upper)case|latin|symbols?)\b")
            .replace_all(&rest, " ")
            .into_owned();
    }
    // A caption may call the input by a name that it has earned elsewhere.
    if kept.iter().any(|claim| claim.effect == Effect::modifier("distinct")) {
        rest = pattern!(r"\b(?:the|of|in) (?:\w+ )?permutations?").replace_all(&rest, " ").into_owned();
    }
    if kept.iter().any(|claim| matches!(claim.effect, Effect::Header { .. })) {
        rest = pattern!(
            r"\b(?:directly )?connected (?:by|with)\b|there (?:is|exists) an? (?:\w+ )?(?:edge|road)"
        )
        .replace_all(&rest, " ")
        .into_owned();
    }
    pattern!(r"\b(?:in|of) the (?:\w+ )?tree\b").replace_all(&rest, " ").into_owned()
}

/// Whether only names and the words that hold a constraint together are left.
fn is_filler(rest: &str) -> bool {
    let rest =
        pattern!("(?:type|kind)s?[ -]<f>(?:,? (?:and|or) <f>)?|(?:form|format) <q>").replace_all(rest, "");
    let is_mathematics =
        |formula: &str| formula.contains(RELATIONS) || pattern!(r"^-?\d|^[^_]*[+*∑\\]").is_match(formula);
    let words = FILLER.blank_out(&pattern!("<f>").replace_all(&rest, " "));
    !formulas(&rest).any(|(_, formula)| is_mathematics(formula))
        && !MEMBERSHIPS.is_in(&rest)
        && !words.contains(|letter: char| letter.is_alphanumeric() || "«∑\\≤=".contains(letter))
}

/// Whether a constraint that the draft uses has all that is left of a guarantee.
fn is_restated(collector: &Collector, kept: &[&Claim], rest: &str) -> bool {
    let rest = FILLER.blank_out(rest);
    let words: Vec<&str> = pattern!(r"<f>|<q>|\w+").find_iter(&rest).map(|word| word.as_str()).collect();
    let mut constraints = collector.statement.section(Section::Constraints);
    constraints.any(|(at, constraint)| {
        !words.is_empty()
            && words.iter().all(|word| constraint.text.contains(word))
            && is_filler(&residue(collector, kept, at))
    })
}

fn only_explains(text: &str) -> bool {
    EXPLANATIONS.is_in(text) || CAPTIONS.is_in(text) || pattern!("leading zero").is_match(text)
}

fn qualifies(rest: &str) -> bool {
    let (told, caption) =
        rest.split_at(CAPTIONS.first(rest).map_or(rest.len(), |caption| caption.span().start));
    // After "if", an equation names a case.
    let is_case = |formula: &str| caption.starts_with("if") && !formula.contains(['≤', '<', '≥', '>']);
    QUALIFIERS.is_in(rest)
        || WEAK_QUALIFIERS.is_in(told)
        || formulas(rest).any(|(_, formula)| formula.contains(RELATIONS) && !is_case(formula))
}

fn story_promises(collector: &Collector, rest: &str) -> bool {
    let has_lists =
        (0..collector.layout.variables.len()).any(|id| collector.is_many(id) || collector.names.is_text[id]);
    let is_input =
        |term: Formula| term.symbols().iter().all(|symbol| !collector.names.meanings(symbol).is_empty());
    let compares_inputs = formulas(rest).any(|(_, formula)| {
        let mut terms = formula.split(RELATIONS).flat_map(items);
        formula.contains(['≤', '<', '≠', '≥', '>'])
            && terms.all(|term| term == "…" || Formula::parse(term).is_some_and(is_input))
    });
    !TASKS.is_in(rest)
        && (STORY_PROMISES.is_in(rest) && has_lists || compares_inputs || NUMBER_PROMISES.is_in(rest))
}
