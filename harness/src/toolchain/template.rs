//! Fills in a language's `build` or `run` command. No shell is involved, so a path stays one word.

use std::ffi::{OsStr, OsString};

/// A later value for a name takes the place of an earlier one.
#[derive(Default)]
pub struct Blanks {
    /// Stand alone, and become any number of words.
    lists: Vec<(&'static str, Vec<OsString>)>,
    /// May be part of a word.
    texts: Vec<(&'static str, OsString)>,
    /// Have no value, so the words that hold them are left out.
    absent: Vec<&'static str>,
}

impl Blanks {
    pub fn list<W: AsRef<OsStr>>(mut self, name: &'static str, words: impl IntoIterator<Item = W>) -> Blanks {
        self.lists.push((name, words.into_iter().map(|word| word.as_ref().to_owned()).collect()));
        self
    }

    pub fn text(mut self, name: &'static str, text: impl AsRef<OsStr>) -> Blanks {
        self.texts.push((name, text.as_ref().to_owned()));
        self
    }

    pub fn optional(mut self, name: &'static str, text: Option<impl AsRef<OsStr>>) -> Blanks {
        match text {
            Some(text) => return self.text(name, text),
            None => self.absent.push(name),
        }
        self
    }

    pub fn fill(&self, template: &[String]) -> Vec<OsString> {
        let expand = |word: &String| match self.lists.iter().rfind(|(name, _)| name == word) {
            Some((_, words)) => words.clone(),
            None if self.absent.iter().any(|name| word.contains(name)) => Vec::new(),
            None => vec![self.fill_word(word)],
        };
        template.iter().flat_map(expand).collect()
    }

    /// One pass, so that braces inside a value are left alone.
    fn fill_word(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some(first) = word.chars().next() {
            let (taken, text) = match self.texts.iter().rfind(|(name, _)| word.starts_with(name)) {
                Some((name, text)) => (name.len(), text.as_os_str()),
                None => (first.len_utf8(), word[..first.len_utf8()].as_ref()),
            };
            filled.push(text);
            word = &word[taken..];
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_text() {
        let blanks = Blanks::default()
            .list("{flags}", ["-a", "-b"])
            .text("{source}", "my {dir}/é.x")
            .text("{dir}", "D");
        let template = ["cc", "{flags}", "{source}", "-o{dir}/{other}"].map(String::from);
        assert_eq!(blanks.fill(&template), ["cc", "-a", "-b", "my {dir}/é.x", "-oD/{other}"]);
    }
}
