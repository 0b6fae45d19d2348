//! Splits a C++ source into the block of directives that leads it, and the rest.
//!
//! Both parts are compiled from another folder, so the headers beside the source get their full paths.

use std::path::Path;

use crate::support::paths::folder_of;
use crate::support::text::line_at;
use crate::toolchain::bundle::{CLexeme, CToken, tokens};

#[derive(Clone, Default)]
pub struct LeadingBlock {
    /// Without comments or blank lines, so that every source made from one template has the same text.
    pub text: String,
    /// For each line of `text`, its number in the source.
    pub lines: Vec<usize>,
    pub has_local_header: bool,
    pub rest: Vec<u8>,
}

/// The block up to its first local header, which may change at any save, and then the whole of it.
/// Either may be missing. Each ends with an include, outside any conditional.
pub fn leading_blocks(
    source: &Path,
    text: &[u8],
    is_local: impl Fn(&str) -> bool,
) -> Option<Vec<LeadingBlock>> {
    let path = source.to_str().filter(|path| !path.contains(['"', '\n']))?.replace('\\', r"\\");
    let text = anchored(text, folder_of(source))?;
    let tokens = code(&text);
    let (mut block, mut blocks) = (LeadingBlock::default(), Vec::<LeadingBlock>::new());
    let (mut depth, mut has_new_header) = (0, false);
    for line in tokens.split(|token| token.kind == CLexeme::Newline).filter(|line| !line.is_empty()) {
        let spellings: Vec<String> = line.iter().map(|token| token.spelling(&text)).collect();
        let words: Vec<&str> = spellings.iter().map(String::as_str).collect();
        match words[..] {
            ["#", "if" | "elif", ..]
                if words.iter().any(|word| ["__INCLUDE_LEVEL__", "__LINE__"].contains(word)) =>
            {
                break;
            }
            ["#", "if" | "ifdef" | "ifndef", ..] => depth += 1,
            ["#", "endif", ..] => depth -= 1,
            ["#", "include", name] => {
                has_new_header = true;
                block.has_local_header |= is_local(name.trim_matches(['"', '<', '>']));
            }
            ["#", "define" | "undef" | "pragma" | "else" | "elif" | "elifdef" | "elifndef", ..] => {}
            ["using" | "typedef", .., ";"] if !words.contains(&"{") => {}
            _ => break,
        }
        let (start, end) = (line[0].span.start, line[line.len() - 1].span.end);
        let Ok(spelled) = str::from_utf8(&text[start..end]) else { break };
        block.text += &format!("{spelled}\n");
        block.lines.extend(line_at(&text, start)..=line_at(&text, end));
        if depth == 0 && std::mem::take(&mut has_new_header) {
            let origin = format!("#line {} \"{path}\"\n", line_at(&text, end));
            blocks.pop_if(|shorter| shorter.has_local_header == block.has_local_header);
            blocks.push(LeadingBlock { rest: [origin.as_bytes(), &text[end..]].concat(), ..block.clone() });
        }
    }
    Some(blocks)
}

/// `None` if a macro names a header, which could be one beside the source.
fn anchored(text: &[u8], folder: &Path) -> Option<Vec<u8>> {
    let (mut out, mut copied) = (Vec::new(), 0);
    for three in code(text).windows(3) {
        let spelled = |index: usize| &text[three[index].span.clone()];
        if !matches!((spelled(0), spelled(1)), (b"#", b"include") | (b"__has_include", b"(")) {
            continue;
        }
        let name = str::from_utf8(spelled(2)).ok().filter(|_| three[2].kind == CLexeme::Header)?;
        let beside = folder.join(name.trim_matches('"'));
        if name.starts_with('"') && beside.is_file() {
            out.extend(&text[copied..three[2].span.start]);
            out.extend(format!("\"{}\"", beside.display()).bytes());
            copied = three[2].span.end;
        }
    }
    Some([&out, &text[copied..]].concat())
}

fn code(text: &[u8]) -> Vec<CToken> {
    tokens(text).into_iter().filter(|token| token.kind != CLexeme::Comment).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Option<Vec<LeadingBlock>> {
        leading_blocks(Path::new("/nowhere/a.cpp"), text.as_bytes(), |name| name == "own.h")
    }

    fn texts(text: &str) -> Vec<String> {
        split(text).unwrap().into_iter().map(|block| block.text).collect()
    }

    #[test]
    fn a_block_keeps_its_lines_and_ends_with_its_last_include() {
        let source = "/* today\n*/\n#define A \\\n 1\n\nusing namespace std;\n#include <b> // c\n#define D\n";
        let [block] = &split(source).unwrap()[..] else { panic!() };
        assert_eq!(block.text, "#define A \\\n 1\nusing namespace std;\n#include <b>\n");
        assert_eq!(block.lines, [3, 4, 6, 7]);
        assert_eq!(block.rest, b"#line 7 \"/nowhere/a.cpp\"\n // c\n#define D\n");
    }

    #[test]
    fn a_block_also_ends_before_a_local_header() {
        let (system, local) =
            ("#include <a>\n#include <b>\n", "#if L\n#include \"own.h\"\n#endif\n#include <c>\n");
        assert_eq!(texts(&format!("{system}{local}")), [system.to_owned(), format!("{system}{local}")]);
    }

    #[test]
    fn a_block_holds_nothing_that_depends_on_its_place() {
        for rest in [
            "#if A\n#include <b>\nint c;\n#endif",
            "int b[] = {\n#include <c>\n};",
            "#if !__INCLUDE_LEVEL__\n#include <b>\n#endif",
        ] {
            assert_eq!(texts(&format!("#include <a>\n{rest}")), ["#include <a>\n"]);
        }
        assert!(split("#include <a>\n#include NAME\n").is_none());
    }
}
