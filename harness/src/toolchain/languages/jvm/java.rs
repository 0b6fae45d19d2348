//! Java, with the names that it insists on found for it, so that a source file may be called anything.

use std::fs;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::{JVM, RUNTIME, tuned};
use crate::toolchain::languages::prelude::*;

pub fn row() -> Row {
    let language = Language {
        flags: words("-encoding UTF-8"),
        version: words("-J-fullversion"),
        // Inline concatenation spares each run the start-up of `invokedynamic`.
        build: words(
            "{command} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData \
             -XDstringConcat=inline {flags} -d {dir} {source}",
        ),
        run: words(&format!("{JVM} -cp {{dir}} {{main}}")),
        ..Language::new("java", "java", "javac", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Javac }
}

#[derive(Debug)]
struct Javac;

impl Driver for Javac {
    fn suits_own_commands(&self) -> bool {
        true
    }

    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        // javac refuses bytes that are not UTF-8, even in a comment.
        let text = String::from_utf8_lossy(&build.source.text()?).into_owned();
        Ok(Some(StandIn {
            name: format!("{}.java", public_class(&text).unwrap_or("Main")),
            text: text.into(),
        }))
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let named = build.stand_in.as_ref().map_or("Main", |copy| copy.name.trim_end_matches(".java"));
        Ok(tuned(build.program(&build.blanks(folder).text("{main}", main_class(folder, named)))?, build))
    }
}

/// The public top-level type, after which the file must be named.
fn public_class(source: &str) -> Option<&str> {
    let words = top_level_words(source);
    let after_public = words.iter().skip_while(|&&word| word != "public");
    after_public
        .skip_while(|&&word| !matches!(word, "class" | "interface" | "enum" | "record"))
        .nth(1)
        .copied()
}

fn top_level_words(source: &str) -> Vec<&str> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut words, mut depth, mut rest) = (Vec::new(), 0, source);
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = skipped.iter().find(|(open, _)| rest.starts_with(open)) {
            rest = after(&rest[open.len()..], close, !open.starts_with('/'));
            continue;
        }
        let len = if is_letter(first) {
            rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        match first {
            '{' | '(' => depth += 1,
            '}' | ')' => depth -= 1,
            _ if depth == 0 && is_letter(first) => words.push(&rest[..len]),
            _ => {}
        }
        rest = &rest[len..];
    }
    words
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(close) {
            return rest;
        }
        match characters.next() {
            None => return "",
            Some('\\') if has_escapes => drop(characters.next()),
            Some(_) => {}
        }
    }
}

/// The compiled class that has a `main`, with its package. `preferred` wins a tie.
fn main_class(classes: &Path, preferred: &str) -> String {
    const MAIN_CONSTANT: &[u8] = b"\x01\x00\x04main";
    let has_main = |class: &Path| {
        fs::read(class)
            .is_ok_and(|bytes| bytes.windows(MAIN_CONSTANT.len()).any(|window| window == MAIN_CONSTANT))
    };
    let files = WalkDir::new(classes).into_iter().flatten().map(|file| file.path().to_owned());
    files
        .filter(|file| file.extension().is_some_and(|extension| extension == "class") && has_main(file))
        .filter_map(|file| {
            Some(file.strip_prefix(classes).ok()?.with_extension("").to_str()?.replace('/', "."))
        })
        .min_by_key(|name| (name.rsplit('.').next() != Some(preferred), name.contains('$'), name.clone()))
        .unwrap_or_else(|| preferred.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_past_comments_strings_and_inner_classes() {
        let source = r#"// public class A
            class B { public class C {} char c = '}'; String s = "\"} public class D"; }
            /* public class E */ @SuppressWarnings("x") public final class F {}"#;
        assert_eq!(public_class(source), Some("F"));
        assert_eq!(public_class("class A { public static class B {} }"), None);
    }
}
