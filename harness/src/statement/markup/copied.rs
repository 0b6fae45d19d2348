//! What a browser's clipboard makes of formulas.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use super::page::Page;
use crate::statement::pattern::pattern;

/// What the whole text shows of how it was copied.
pub struct Mender {
    has_flat_scripts: bool,
    has_subscripts: bool,
    has_powers: bool,
}

impl Mender {
    pub fn for_text(source: &str) -> Mender {
        let text = joined(&with_scripts_in_line(source));
        let flat_script =
            pattern!(r"[\u{1d434}-\u{1d467}]|[A-Za-z]1, *[A-Za-z]2|[⋅·×] *10[1-9]|[≤<|] *[a-z]i *[≤<,|]");
        Mender {
            has_flat_scripts: flat_script.is_match(&text),
            has_subscripts: text.contains("_{"),
            has_powers: pattern!(r"\^\{?\d|10[⁰¹²³⁴-⁹]|\de\d").is_match(&text),
        }
    }

    pub fn add(&self, prose: &str, page: &mut Page) {
        let may_hold_formulas = pattern!(
            r"[≤≥…\u{1d434}-\u{1d467}]|<=|[a-z]{2} [a-z]+ [a-z]{2}|[A-Z]1 .*[A-Z][2N]",
            r"|^[A-Z][1-2A-Z](?: [A-Z][1-2A-Z])*$"
        );
        for line in joined(&with_scripts_in_line(&format!("{prose}\n"))).lines() {
            let mut line = line.to_owned();
            if may_hold_formulas.is_match(&line) {
                line = upright(&line);
                if self.has_flat_scripts && !self.has_subscripts {
                    line = with_subscripts(&line);
                }
                if !self.has_powers {
                    line = with_powers(&line, self.has_flat_scripts, page);
                }
            }
            page.add_prose(&line);
        }
    }
}

/// KaTeX puts each script on a line of its own, and a zero-width space after a subscript.
fn with_scripts_in_line(text: &str) -> String {
    let subscript = pattern!(r" ?\n([^\n]{1,24})\n\u{200b}(?:\n |\n)?");
    // A script may have a script of its own.
    let nested = pattern!(r" \n([^\n]{1,12}) \n([^\n]{1,8})\n\u{200b}\n ?\n\u{200b}(?:\n |\n)?");
    let text = nested.replace_all(text, "_{${1}_{$2}}");
    let text = subscript.replace_all(&text, "_{$1}");
    let text = pattern!(r"([0-9A-Za-z]) \n([−-]?\w{1,6})\n ").replace_all(&text, "$1^{$2}");
    pattern!(r"(?m)([≤<×⋅] ?10) ?\n(\d{1,2}) ?$").replace_all(&text, "$1^{$2}").into_owned()
}

/// Mends the sentences and the rows that were broken at a formula or at the margin.
fn joined(text: &str) -> String {
    let (mut whole, mut last, mut is_in_sentence) = (String::new(), "", false);
    for line in text.lines() {
        let starts_anew = line.trim().is_empty();
        // A space that someone left at the end of a line is followed by no piece of a sentence or a row.
        let is_cut_at_formula = pattern!(r"[^ .:] +$|\($").is_match(last) && !stands_alone(last, line);
        let goes_on = pattern!(r"^(?: +[^ ]|[).,]|-th|[a-z]{2,} [a-z])").is_match(line)
            || pattern!(r"(?:,|\b(?:the|of|an|and|contains|integers?))$").is_match(last);
        if starts_anew || !(is_cut_at_formula || is_in_sentence && goes_on) {
            whole.push('\n');
            is_in_sentence = false;
        } else if line.starts_with(char::is_alphanumeric) {
            whole.push(' ');
        }
        whole += line;
        last = line;
        is_in_sentence |= pattern!(r"[a-z]{2} |[≤\u{1d434}-\u{1d467}]").is_match(line);
        is_in_sentence &= !pattern!(r"[.:]\s*$").is_match(line);
    }
    whole
}

/// Whether each of two lines is a whole constraint or row, or the second opens a sentence.
fn stands_alone(last: &str, line: &str) -> bool {
    let is_whole_chain = |text: &str| pattern!(r"\w.*(?:[≤<≠=]|\\le).*[\w|}$] *$").is_match(text);
    let is_row = |text: &str| {
        pattern!(r"^[\w{},$\\.…⋮: ]+$").is_match(text) && !pattern!(r"\b[a-z]{2}").is_match(text)
    };
    is_whole_chain(last) && is_whole_chain(line) && !line.starts_with(' ') && !last.contains('(')
        || is_row(last) && is_row(line) && !line.starts_with(' ') && line.contains('_')
        || pattern!("^[A-Z][a-z]+ [a-z]").is_match(line)
}

/// Italic letters are a formula's, so a second one after a first is its index.
fn upright(line: &str) -> String {
    let italic = pattern!(r"([\u{1d434}-\u{1d467}ℎ]+?)(𝑖,?𝑗|[𝑖𝑗]|\d)?([^\u{1d434}-\u{1d467}ℎ]|$)");
    let plain = |text: &str| text.nfkc().collect::<String>();
    let respell = |found: &Captures| match found.get(2) {
        Some(index) => format!("{}_{{{}}}{}", plain(&found[1]), plain(index.as_str()), &found[3]),
        None => format!("{}{}", plain(&found[1]), &found[3]),
    };
    italic.replace_all(line, respell).into_owned()
}

/// `a1, a2, …, an` and `ai`.
fn with_subscripts(line: &str) -> String {
    let line = pattern!(r"((?:…|⋯|\.\.\.)[ ,<≤+]*[A-Za-z])([A-Za-z](?: ?[−-] ?1)?)\b")
        .replace_all(line, "${1}_{$2}");
    pattern!(r"\b([A-Za-z])(i,?j|[ij]|\d)\b").replace_all(&line, "${1}_{$2}").into_owned()
}

/// `105` is surely a power after a factor, or where other scripts came out flat. Else it may be either.
fn with_powers(line: &str, has_flat_scripts: bool, page: &mut Page) -> String {
    let suspect = pattern!(r"(^|[⋅·×*≤<=−(,;-]\s*|exceed |most |than |to |and )10([2-9]|1[0-8])\b");
    if has_flat_scripts
        && let Some(found) = pattern!(r"[≤<]\s*2(1[5-9]|20|29|3[0-2]|6[0-4])\b").captures(line)
    {
        add_once(&mut page.doubts, format!("2{0} may be 2^{0}, flattened by copying", &found[1]));
    }
    let repair = |found: &Captures| {
        let (lead, exponent) = (&found[1], &found[2]);
        if has_flat_scripts || lead.starts_with(['⋅', '·', '×', '*']) {
            add_once(&mut page.repairs, format!("10{exponent} is read as 10^{exponent}"));
            return format!("{lead}10^{{{exponent}}}");
        }
        add_once(&mut page.doubts, format!("10{exponent} may be 10^{exponent}, flattened by copying"));
        found[0].to_owned()
    };
    suspect.replace_all(line, repair).into_owned()
}

fn add_once(remarks: &mut Vec<String>, remark: String) {
    if !remarks.contains(&remark) {
        remarks.push(remark);
    }
}
