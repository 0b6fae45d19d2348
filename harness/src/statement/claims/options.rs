//! A number that is one of a few values or ranges: `A_i∈{1,-1}`, "0, 2 or 4", "-1 or between 1 and N".

use super::claim::{Effect, Side};
use super::collector::Collector;
use super::relation::ChainReader;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::{inside, items};
use crate::statement::table::{Hit, tables};

/// A condition has a test for each.
const MAX_OPTIONS: usize = 30;

tables! {
    OPTIONS {
        r"‹(?<subject>[^›∈]+)∈(?<options>[\[{][^›]*[\]}])›", as in LIST "$A_i \\in \\{1, -1\\}$" gives "-1..1 step 2";
        r"‹(?<subject>[^›=]+)=(?<options>±\d+)›", as in LIST "$A_i = \\pm 1$" gives "-1..1 step 2";
        r"(?<options>‹(?<subject>[^›=≤<]+)=-?\d[^›]*›(?:(?:,? or|,) <option>)*,? or <option>)",
            as in LIST "$A_i = -1$ or $1 \\le A_i \\le N$" gives "-1..min(N, 9) where (A == -1 or 1 <= A <= N)";
        r"(?<options>‹-?\d+[≤<](?<subject>[^›=≤<]+)[≤<][^›]*›,? or ‹[^›=]+=-?\d+›)",
            as in LIST "$2 \\le A_i \\le 5$ or $A_i = 0$" gives "0..5 where (A == 0 or 2 <= A <= 5)";
        r"(?:\b(?:is|are|be|equals?|either)(?: equal)?(?: to)?(?: either)?|[(:—]) ?(?<options><option>(?:(?:,? or|,) <option>)*,? or (?:equal to )?<option>)",
            as in LIST "Each $A_i$ is $0$, $1$ or $5$." gives "0..5 where (A == 0 or A == 1 or A == 5)";
        r"\bone of (?:the (?:numbers|integers|values|following):? )?(?<options><option>(?:(?:,? (?:and|or)|,) <option>)*)",
            as in LIST "$A_i$ is one of $2$, $4$ and $6$." gives "2..6 step 2";
        r"(?<options>\bzero(?:e?s)? (?:and|or) ones?\b)", as in LIST "$A$ consists of zeros and ones." gives "A[N]: 0..1";
    }
}

/// The least and the greatest value of one option.
pub type Interval = (Formula, Formula);

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for hit in OPTIONS.hits(text) {
            let at = Coordinate { sentence, offset: hit.span().start };
            let is_premise = pattern!(r"\b(?:if|when|unless)\b[^,(]*$").is_match(hit.before());
            let is_amount =
                pattern!(r"^ (?:more|[a-z]+s|of)\b").is_match(hit.after()) && !hit.after().starts_with(" is");
            if is_premise || is_amount || collector.is_used(sentence, hit.span().end - 1) {
                continue;
            }
            let Some(options) = hit.part("options").and_then(|words| intervals(words, hit.part("subject")))
            else {
                continue;
            };
            let ids = subjects(collector, &hit, at);
            let mut reader = ChainReader { collector, at, premise: None };
            let allowed = ids.iter().filter(|&&id| reader.allow(id, options.clone())).count();
            if allowed > 0 && allowed == ids.len() {
                collector.mark_used(sentence, hit.span());
            }
        }
    }
}

fn subjects(collector: &Collector, hit: &Hit<()>, at: Coordinate) -> Vec<usize> {
    let is_number = |id: usize| {
        !collector.names.is_text[id] && collector.layout.variables[id].lettering == Lettering::Open
    };
    let ids = match hit.part("subject") {
        Some(list) => collector.listed(list, at),
        None if pattern!(r"\b(?:length|number of|answer|sum|degree)\b[^—(]*$").is_match(hit.before()) => {
            Vec::new()
        }
        None if hit.words().starts_with("zero") => {
            collector.subjects(at, &|id, _| is_number(id) && collector.is_many(id))
        }
        None => collector.subjects(at, &|id, _| is_number(id)),
    };
    ids.into_iter().filter(|&id| is_number(id)).collect()
}

/// `None` unless every option is understood, and is said of the one subject.
fn intervals(words: &str, subject: Option<&str>) -> Option<Vec<Interval>> {
    let point = |value: Formula| (value.clone(), value);
    if let Some(magnitude) = words.strip_prefix('±') {
        return intervals(&format!("{{-{magnitude},{magnitude}}}"), subject);
    }
    if let Some(ends) =
        pattern!(r"^\[([^,]+),([^,]+)\]$|^‹?\{?([^,]+),(?:[^,]+,)*…,?([^,›}]+)\}?›?$").captures(words)
    {
        let mut ends = ends.iter().skip(1).flatten().map(|end| Formula::parse(end.as_str()));
        return Some(vec![(ends.next()??, ends.next()??)]);
    }
    if let Some(members) = words.strip_prefix('{').and_then(|set| set.strip_suffix('}')) {
        return items(members).map(|member| Formula::parse(member).map(point)).collect();
    }
    let mut options = Vec::new();
    let words = pattern!(r" \([^()]*\)|(zero)e?s|(one)s").replace_all(words, "$1$2");
    for option in pattern!(r"(?:between|from) (<f>) (?:and|to) (<f>)|<n>").captures_iter(&words) {
        let written = inside(&option[0]);
        if let Some((low, high)) = option.get(1).zip(option.get(2)) {
            options.push((amount(low.as_str())?, amount(high.as_str())?));
        } else if let Some(chain) = pattern!(r"^([^≤<]+)([≤<])([^≤<]+)([≤<])([^≤<]+)$").captures(written)
        {
            (subject == Some(&chain[3])).then_some(())?;
            let low = Formula::parse(&chain[1])?.plus((&chain[2] == "<").into());
            options.push((low, Formula::parse(&chain[5])?.plus(-i64::from(&chain[4] == "<"))));
        } else {
            let equated = subject.and_then(|subject| written.strip_prefix(subject)?.strip_prefix('='));
            for value in items(equated.unwrap_or(written)) {
                options.push(point(amount(value).or_else(|| Formula::parse(value))?));
            }
        }
    }
    (options.len() > 1).then_some(options)
}

impl ChainReader<'_, '_> {
    /// The range that spans the options, thinned to them by a step or a condition.
    pub fn allow(&mut self, id: usize, mut options: Vec<Interval>) -> bool {
        if let [(low, high)] = &options[..] {
            return self.bound(id, Side::Low, low, 0) & self.bound(id, Side::High, high, 0);
        }
        options.sort_by_key(|(low, _)| low.integer());
        options.dedup();
        let (Some((least, _)), Some((_, greatest))) = (options.first(), options.last()) else { return false };
        let ends: Option<Vec<(i64, i64)>> =
            options.windows(2).map(|pair| pair[0].1.integer().zip(pair[1].0.integer())).collect();
        let Some(ends) = ends.filter(|_| least.integer().is_some() && options.len() <= MAX_OPTIONS) else {
            return false;
        };
        let steps: Vec<i64> = ends.iter().map(|(last, next)| next.saturating_sub(*last)).collect();
        let is_even = steps.iter().all(|step| *step == steps[0]);
        let thinning = match steps.first() {
            _ if steps.iter().all(|step| *step <= 1) => None,
            Some(step) if is_even && options.iter().all(|(low, high)| low == high) => {
                Some(Effect::Modifier(format!("step {step}")))
            }
            _ => match self.spell_options(id, &options) {
                Some(test) => Some(Effect::Condition(test)),
                None => return false,
            },
        };
        self.bound(id, Side::Low, least, 0)
            && self.bound(id, Side::High, greatest, 0)
            && thinning.is_none_or(|effect| self.claim(id, effect))
    }

    fn spell_options(&self, id: usize, options: &[Interval]) -> Option<String> {
        let names = &self.collector.names;
        let name = names.name(id);
        let test = |(low, high): &Interval| match (names.spell(low, id)?, names.spell(high, id)?) {
            (low, high) if low == high => Some(format!("{name} == {low}")),
            (low, high) => Some(format!("{low} <= {name} <= {high}")),
        };
        Some(format!("({})", options.iter().map(test).collect::<Option<Vec<_>>>()?.join(" or ")))
    }
}
