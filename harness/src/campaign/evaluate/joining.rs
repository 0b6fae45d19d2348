//! Joins the outputs for parts of an input into what the output for all of it should be.
//!
//! Outputs may number their cases, put a rule between them, or have a heading and a closing line. None of that
//! is a difference.

/// The most lines in a heading, and in a closing.
const FRAME_LINES: usize = 2;

pub struct Part<'a> {
    pub cases: u64,
    pub output: &'a [u8],
}

/// Each way to join them that `whole` may have taken, the plainest first.
pub fn joinings(parts: &[Part], whole: &[u8]) -> Vec<Vec<u8>> {
    let whole_lines = lines(whole);
    let part_lines: Vec<Vec<&[u8]>> = parts.iter().map(|part| lines(part.output)).collect();
    let from_start =
        |place: usize| part_lines.iter().all(|lines| is_same_line(lines.get(place), whole_lines.get(place)));
    let from_end = |place: usize| {
        part_lines
            .iter()
            .all(|lines| is_same_line(lines.iter().nth_back(place), whole_lines.iter().nth_back(place)))
    };
    let longest_heading = (0..FRAME_LINES).take_while(|&place| from_start(place)).count();
    let longest_closing = (0..FRAME_LINES).take_while(|&place| from_end(place)).count();
    let fewest_lines = part_lines.iter().map(Vec::len).min().unwrap_or(0);

    let mut joinings = Vec::new();
    for (heading, closing) in
        (0..=longest_heading).flat_map(|heading| (0..=longest_closing).map(move |closing| (heading, closing)))
    {
        // Every case says something, so a frame is never all of an output.
        if heading + closing > 0 && heading + closing >= fewest_lines {
            continue;
        }
        let mut joined = Joined::new(whole);
        joined.push(&whole_lines[..heading].concat(), 0, 0);
        let mut cases_before = 0;
        for (part, lines) in parts.iter().zip(&part_lines) {
            let body = lines[heading..lines.len() - closing].concat();
            joined.pass_rule_before(&body);
            joined.push(&body, cases_before, part.cases);
            cases_before += part.cases;
        }
        joined.push(&whole_lines[whole_lines.len() - closing..].concat(), 0, 0);
        joinings.push(joined.finish());
    }
    // Outputs with nothing between them run into one another.
    joinings.push(parts.iter().flat_map(|part| part.output).copied().collect());
    joinings
}

fn is_same_line(one: Option<&&[u8]>, other: Option<&&[u8]>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one.trim_ascii() == other.trim_ascii())
}

/// Those that are not blank, each with its line end.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).collect()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Follows the whole output word by word, and takes its spacing for as long as the two keep in step.
struct Joined<'a> {
    text: Vec<u8>,
    /// Of the whole output.
    rest: &'a [u8],
}

impl<'a> Joined<'a> {
    fn new(whole: &'a [u8]) -> Joined<'a> {
        Joined { text: Vec::new(), rest: whole }
    }

    /// Copies the spacing before the whole output's next word, and gives that word.
    fn advance(&mut self) -> &'a [u8] {
        let (spacing, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_ascii_start().len());
        self.text.extend(if spacing.is_empty() && !self.text.is_empty() { b"\n" } else { spacing });
        let (word, rest) = rest.split_at(words(rest).next().map_or(0, <[u8]>::len));
        self.rest = rest;
        word
    }

    fn pass_rule_before(&mut self, body: &[u8]) {
        let is_a_rule =
            |word: &[u8]| !word.iter().any(u8::is_ascii_alphanumeric) && Some(word) != words(body).next();
        if !self.text.is_empty()
            && words(self.rest).next().is_some_and(is_a_rule)
            && body.iter().any(u8::is_ascii_alphanumeric)
        {
            let rule = self.advance();
            self.text.extend(rule);
        }
    }

    fn push(&mut self, body: &[u8], cases_before: u64, cases: u64) {
        for word in words(body) {
            let theirs = self.advance();
            self.text.extend(if is_renumbered(word, theirs, cases_before, cases) { theirs } else { word });
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.text.extend(if self.rest.trim_ascii().is_empty() { self.rest } else { b"\n" });
        self.text
    }
}

/// Whether `together` is `alone` with the number of one of its `cases` moved on by the cases before them.
fn is_renumbered(alone: &[u8], together: &[u8], cases_before: u64, cases: u64) -> bool {
    let runs = |word| <[u8]>::chunk_by(word, |a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let number = |run| str::from_utf8(run).ok()?.parse::<u64>().ok();
    let mut changes = runs(alone).zip(runs(together)).filter(|(before, after)| before != after);
    let is_moved_on = |(before, after)| {
        number(before).is_some_and(|before| before <= cases && number(after) == Some(before + cases_before))
    };
    runs(alone).count() == runs(together).count()
        && changes.next().is_some_and(is_moved_on)
        && changes.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adds_up(outputs: &[&str], whole: &str) -> bool {
        let parts: Vec<Part> =
            outputs.iter().map(|output| Part { cases: 1, output: output.as_bytes() }).collect();
        joinings(&parts, whole.as_bytes()).iter().any(|joined| joined == whole.as_bytes())
    }

    #[test]
    fn numbering_spacing_rules_and_frames_are_no_difference() {
        assert!(adds_up(&["Case #1: 7\n", "Case #1: 1\n"], "Case #1: 7\nCase #2: 1\n"));
        assert!(adds_up(&["Case 01:\n7\n", "Case 01:\n8\n"], "Case 01:\n7\n\nCase 02:\n8\n"));
        assert!(adds_up(&["0 a", "0 b"], "0 a\n1 b"));
        assert!(adds_up(&["7\n", "8\n"], "7\n---\n8\n"));
        assert!(adds_up(&["START\n7\nEND\n", "START\n8\nEND\n"], "START\n7\n8\nEND\n"));
        assert!(adds_up(&["W", "L"], "WL"));
    }

    #[test]
    fn another_answer_is_a_difference() {
        assert!(!adds_up(&["Case #1: 7\n", "Case #1: 5\n"], "Case #1: 7\nCase #2: 6\n"));
        assert!(!adds_up(&["YES\n", "YES\n"], "YES\nNO\n"));
        assert!(!adds_up(&["YES\n", "YES\n"], "YES\n"));
        assert!(!adds_up(&["3\n", "1\n"], "3\n1\n1\n"));
        assert!(!adds_up(&["..\n", "#.\n"], "..\n##\n#.\n"));
    }
}
