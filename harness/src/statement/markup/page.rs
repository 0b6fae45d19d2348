//! A statement without its markup.

#[derive(Default)]
pub struct Page {
    pub passages: Vec<Passage>,
    /// What copying had spoilt, and how it was read.
    pub repairs: Vec<String>,
    /// What copying may have spoilt.
    pub doubts: Vec<String>,
}

pub enum Passage {
    /// A paragraph, a list's item or a heading.
    Prose(String),
    /// Preformatted lines.
    Listing(String),
}

impl Page {
    pub fn add_prose(&mut self, text: &str) {
        let words: Vec<&str> = text.split_whitespace().collect();
        if !words.is_empty() {
            self.passages.push(Passage::Prose(words.join(" ")));
        }
    }

    pub fn add_listing(&mut self, text: &str) {
        self.passages.push(Passage::Listing(text.to_owned()));
    }
}
