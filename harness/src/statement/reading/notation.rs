//! One spelling for what TeX, Unicode and ASCII each write in their own ways.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use crate::statement::pattern::pattern;

/// Deeper groups than this are left as they are.
const MAX_NESTING: usize = 6;

/// Each spelling, then the TeX commands and the signs that mean it.
const SIGNS: [(&str, &str); 21] = [
    ("≤", r"\le \leq \leqq \leqslant <= ≦ ⩽"),
    ("≥", r"\ge \geq \geqq \geqslant >= ≧ ⩾"),
    ("≠", r"\ne \neq != \not="),
    ("<", r"\lt"),
    (">", r"\gt"),
    ("*", r"\times \cdot \ast × · ⋅ ∗ ∙"),
    ("…", r"\dots \ldots \cdots \vdots \dotsc \dotsb ⋯ ⋮ ︙"),
    ("|", r"\vert \lvert \rvert \mid \| ∣"),
    ("-", "−"),
    ("—", "--- – ―"),
    ("∈", r"\in"),
    ("±", r"\pm"),
    (" implies ", r"\Rightarrow \Longrightarrow \implies \rightarrow \to ⇒ ⟹ →"),
    (" or ", r"\lor \vee ∨"),
    ("∑", r"\sum Σ"),
    ("{", r"\{ \lbrace"),
    ("}", r"\} \rbrace"),
    ("\"", "“ ” « » ‹ ›"),
    ("'", "‘ ’ ′"),
    ("$", r"\( \) \[ \] $$$"),
    (
        " ",
        r"\, \; \: \! \quad \qquad \\ \left \right \big \Big \bigl \bigr \displaystyle \limits \bf \it \rm \tt \lfloor \rfloor",
    ),
];

pub fn normalise(line: &str) -> String {
    let line = pattern!("[⁰¹²³⁴-⁹]+").replace_all(line, "^{$0}");
    let line = pattern!("[₀-₉ᵢⱼₙₘₖ]+").replace_all(&line, "_{$0}");
    let line = pattern!(r"\^\{\}|_\{\}|[\u{200b}\u{2061}\u{feff}]").replace_all(&line, "");
    let line = pattern!(r"\^\{\\prime\}|\^?\\prime").replace_all(&line, "'");
    let line = pattern!(r"\$ \$(00\d\b)").replace_all(&line, " $1");
    let mut line: String = line.replace('︙', "…").nfkc().collect();
    for _ in 0..MAX_NESTING {
        line = without_groups(&line);
    }
    let sign = pattern!(r"\\not ?=|\\[A-Za-z]+?(?:dots)?\b|\\[A-Za-z]+|\\.|[<>!]=|---|\$\$\$|[^ -~]");
    // Markup that joins formulas can leave a command and a name with nothing between them.
    let line = pattern!(r"(\\[lcv]?dots)([A-Z]|[a-z]_)").replace_all(&line, "$1$$$$$2");
    let line = pattern!(r"(\\[A-Za-z]+)([0-9_])").replace_all(&line, "$1 $2");
    let line = sign.replace_all(&line, |found: &Captures| respell(&found[0]));
    let line = pattern!(r"\.(?: ?\.){2,}|\.\.").replace_all(&line, "…");
    let line = pattern!(r", *([≤<] )").replace_all(&line, " $1");
    let line = pattern!(r"(\w|\}) ?… ?([≤<])").replace_all(&line, "$1$2…$2");
    let line = pattern!(r"([A-Za-z])\[([^\[\],]+)\]\[([^\[\],]+)\]").replace_all(&line, "${1}_{$2,$3}");
    let line = pattern!(r"\b([A-Za-z])\[([^\[\],]+)\]").replace_all(&line, "${1}_{$2}");
    let line = line.replace("length-", "length ").replace("i. e.", "i.e.");
    let line = pattern!(r"\b([ij])th\b").replace_all(&line, "$1-th");
    let grouped = pattern!(r"\b\d{1,3}(?:(?: +|\{,\})\d{3})+\b|\b\d{1,3}(?:, ?000|,0\d\d|,\d{3},\d{3})+\b");
    grouped
        .replace_all(&line, |found: &Captures| found[0].replace(|own: char| !own.is_ascii_digit(), ""))
        .into_owned()
}

fn respell(sign: &str) -> String {
    let known = SIGNS.iter().find(|(_, spellings)| spellings.split(' ').any(|own| own == sign));
    match (known, sign.strip_prefix('\\')) {
        (Some((spelling, _)), _) => (*spelling).to_owned(),
        (None, Some(name @ ("min" | "max" | "gcd" | "ell" | "alpha" | "beta"))) => format!(" {name}"),
        (None, Some(escaped)) if !escaped.starts_with(char::is_alphabetic) => escaped.to_owned(),
        _ => sign.to_owned(),
    }
}

/// Resolves the innermost fractions and changes of font.
fn without_groups(line: &str) -> String {
    let fraction = pattern!(r"\\[dt]?frac *(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w)) *(?:\{([^{}]*)\}|(\w))");
    let line = fraction.replace_all(line, "(($1$2)/($3$4))");
    let line = pattern!(r"\{([^{}]*)\\over\b([^{}]*)\}").replace_all(&line, "(($1)/($2))");
    let line =
        pattern!(r"\\(?:color|textcolor|hspace|vspace|phantom)\{[^{}]*\}").replace_all(&line, r"\mathrm");
    let font = pattern!(
        r"\\(text\w*|math\w+|operatorname|emph|underline|bm|boldsymbol|rm|it|bf|sf|tt|t) *\{((?:[^{}]",
        r"|[_^]\{[^{}]*\})*)\}|\{\\(rm|it|bf) ([^{}]*)\}"
    );
    let plain = font.replace_all(&line, |found: &Captures| {
        let content = found.get(2).or(found.get(4)).map_or("", |own| own.as_str());
        match found.get(1).map(|font| font.as_str()) {
            Some("texttt" | "mathtt" | "tt" | "t") => format!("`{content}`"),
            _ => content.to_owned(),
        }
    });
    pattern!(r"\\mathrm( *[^ {]|$)").replace_all(&plain, "$1").into_owned()
}
