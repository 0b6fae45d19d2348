//! What a preprocessor condition comes to on a judge, where all that is known is that `LOCAL` is not defined.

/// Longer conditions are not looked into, which also bounds the recursion.
const MOST_WORDS: usize = 100;

/// `words` follow the `#`. `None` if it depends on more.
pub fn without_local(words: &[&str]) -> Option<bool> {
    match words {
        ["else", ..] => Some(true),
        ["ifdef" | "elifdef", "LOCAL"] => Some(false),
        ["ifndef" | "elifndef", "LOCAL"] => Some(true),
        ["if" | "elif", rest @ ..] if rest.len() <= MOST_WORDS && !rest.contains(&"?") => truth(rest),
        _ => None,
    }
}

fn truth(words: &[&str]) -> Option<bool> {
    for (sign, decisive) in [("|", true), ("&", false)] {
        if let Some(at) = outside_brackets(words).find(|&at| words[at..].starts_with(&[sign, sign])) {
            let sides = [truth(&words[..at]), truth(&words[at + 2..])];
            return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
        }
    }
    match words {
        ["LOCAL"] | ["defined", "LOCAL"] | ["defined", "(", "LOCAL", ")"] => Some(false),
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
