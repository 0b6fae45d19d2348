//! Pairs each sample's input with its answer, in whatever order a page gives them.

use std::collections::VecDeque;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub input: String,
    /// Only where both stood in blocks of their own, so that each is known to the character.
    pub answer: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    Input,
    Answer,
}

#[derive(Default)]
struct Pair {
    number: Option<u32>,
    input: String,
    is_verbatim: bool,
    answer: Option<String>,
}

#[derive(Default)]
pub struct SampleReader {
    pairs: Vec<Pair>,
    /// The headings that have no text yet. A table has both above its two blocks.
    awaited: VecDeque<(Half, Option<u32>)>,
}

impl SampleReader {
    pub fn announce(&mut self, half: Half, number: Option<u32>) {
        let has_text = self.pairs.last().is_some_and(|pair| !pair.input.is_empty());
        match self.awaited.front() {
            // A heading and its block's own label name one text.
            Some((Half::Input, _)) if half == Half::Input && !has_text => return,
            Some((Half::Input, _)) if half == Half::Answer && !has_text => {}
            _ => self.awaited.clear(),
        }
        if half == Half::Input {
            self.pairs.push(Pair { number, ..Pair::default() });
        }
        self.awaited.push_back((half, number));
    }

    pub fn close(&mut self) {
        self.awaited.clear();
    }

    /// False if no sample awaits it.
    pub fn add_listing(&mut self, text: &str) -> bool {
        let Some((half, number)) = self.awaited.pop_front() else { return false };
        let mut unanswered = self.pairs.iter_mut().filter(|pair| pair.answer.is_none());
        if half == Half::Input {
            unanswered
                .last()
                .into_iter()
                .for_each(|pair| (pair.input, pair.is_verbatim) = (tidy(text), true));
        } else if let Some(pair) = match number {
            Some(_) => unanswered.rfind(|pair| pair.number == number || pair.number.is_none()),
            None => unanswered.next_back(),
        } {
            pair.answer = Some(tidy(text));
        }
        true
    }

    /// Markup may have changed a paragraph, so it serves only to check a draft.
    pub fn add_prose(&mut self, text: &str) -> bool {
        match (self.awaited.front(), self.pairs.last_mut()) {
            (Some((Half::Input, _)), Some(pair)) => pair.input.extend([text, "\n"]),
            (Some((Half::Answer, _)), _) if text.contains(' ') => {
                self.close();
                return false;
            }
            (awaited, _) => return awaited.is_some(),
        }
        true
    }

    pub fn finish(self) -> Vec<Sample> {
        let filled = self.pairs.into_iter().filter(|pair| !pair.input.is_empty());
        let sample = |pair: Pair| Sample {
            answer: pair.answer.filter(|answer| pair.is_verbatim && !answer.is_empty()),
            input: pair.input,
        };
        filled.map(sample).collect()
    }
}

/// As a judge's file has it: no blank lines around it, no spaces at the ends of lines, and a final newline.
fn tidy(text: &str) -> String {
    let lines = text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}
