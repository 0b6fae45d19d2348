//! What a preprocessor condition comes to on a judge, where little is known.

/// Longer conditions are not looked into, which also bounds the recursion.
const MOST_WORDS: usize = 100;

/// `words` follow the `#`, with each settled `__has_include` as `0` or `1`. `None` if it depends on more.
pub fn holds(words: &[&str], lacks_local: bool) -> Option<bool> {
    match words {
        ["else", ..] => Some(true),
        ["ifdef" | "elifdef", "LOCAL"] => lacks_local.then_some(false),
        ["ifndef" | "elifndef", "LOCAL"] => lacks_local.then_some(true),
        ["if" | "elif", rest @ ..] if rest.len() <= MOST_WORDS && !rest.contains(&"?") => {
            truth(rest, lacks_local)
        }
        _ => None,
    }
}

fn truth(words: &[&str], lacks_local: bool) -> Option<bool> {
    let truth = |words| truth(words, lacks_local);
    for (sign, decisive) in [("|", true), ("&", false)] {
        if let Some(at) = outside_brackets(words).find(|&at| words[at..].starts_with(&[sign, sign])) {
            let sides = [truth(&words[..at]), truth(&words[at + 2..])];
            return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
        }
    }
    match words {
        ["LOCAL"] | ["defined", "LOCAL"] | ["defined", "(", "LOCAL", ")"] => lacks_local.then_some(false),
        ["0"] => Some(false),
        ["1"] | ["defined", "__has_include"] | ["defined", "(", "__has_include", ")"] => Some(true),
        ["!", rest @ ..] => truth(rest).map(|truth| !truth),
        ["(", inner @ .., ")"] if outside_brackets(words).count() == 1 => truth(inner),
        _ => None,
    }
}

/// The positions after which no bracket is open.
fn outside_brackets(words: &[&str]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..words.len()).filter(move |&at| {
        depth += i32::from(words[at] == "(") - i32::from(words[at] == ")");
        depth == 0
    })
}
