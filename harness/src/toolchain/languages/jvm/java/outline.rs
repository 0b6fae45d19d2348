//! Just enough of Java to find the names that decide where a file belongs.

/// The public top-level type, after which the file must be named.
pub fn public_class(source: &str) -> Option<&str> {
    let words = top_level_words(source);
    let after_public = words.iter().skip_while(|&&word| word != "public");
    after_public
        .skip_while(|&&word| !matches!(word, "class" | "interface" | "enum" | "record"))
        .nth(1)
        .copied()
}

/// The parts of the package's name.
pub fn package(source: &str) -> Vec<&str> {
    let words = top_level_words(source);
    let parts = words.strip_prefix(&["package"]).unwrap_or_default();
    parts.iter().copied().take_while(|&word| word != ";").collect()
}

/// Every word that could be a name, wherever it stands.
pub fn names(source: &str) -> impl Iterator<Item = String> {
    source.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).map(str::to_owned)
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// With the semicolons between them.
fn top_level_words(source: &str) -> Vec<&str> {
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
            _ if depth == 0 && (is_letter(first) || first == ';') => words.push(&rest[..len]),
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
        assert_eq!(package("/* package a; */ package b.c; import d.E;"), ["b", "c"]);
    }
}
