//! Finds the names that Java insists on, so that a source file may be called anything.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The public top-level type, after which the file must be named.
pub fn public_class(source: &str) -> Option<&str> {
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
pub fn main_class(classes: &Path, preferred: &str) -> String {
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
