//! Commands for the user to paste, and commands that the user wrote.

use super::system::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(any(windows, test)), expect(dead_code, reason = "the others are found only on Windows"))]
pub enum Shell {
    Posix,
    Cmd,
    /// PowerShell 7.
    Pwsh,
    /// It comes with Windows, and passes a quote on to a program without escaping it.
    PowerShell5,
}

impl Shell {
    pub fn command<'a>(self, words: impl IntoIterator<Item = &'a str>) -> String {
        words.into_iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ")
    }

    pub fn word(self, word: &str) -> String {
        let is_plain = |letter: char| letter.is_alphanumeric() || r"_-./\:=+".contains(letter);
        match self {
            Shell::Posix => {
                shlex::try_quote(word).map_or_else(|_| word.to_owned(), |quoted| quoted.into_owned())
            }
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            // A `%` is escaped only outside quotes.
            Shell::Cmd => word
                .split('%')
                .map(|part| format!("\"{}\"", between_quotes(part)))
                .collect::<Vec<_>>()
                .join("^%"),
            Shell::Pwsh => literal(word),
            Shell::PowerShell5 if word.contains(char::is_whitespace) => literal(&between_quotes(word)),
            Shell::PowerShell5 if word.contains('"') => literal(&format!("\"{}\"", between_quotes(word))),
            Shell::PowerShell5 => literal(word),
        }
    }
}

/// As a Windows program reads it. A doubled quote also leaves the shell's own count of quotes right.
fn between_quotes(text: &str) -> String {
    let before_a_quote = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    text.split('"').map(before_a_quote).collect::<Vec<_>>().join("\"\"")
}

/// PowerShell takes curly quotes for straight ones.
fn literal(text: &str) -> String {
    let times = |letter: char| if matches!(letter, '\'' | '\u{2018}'..='\u{201b}') { 2 } else { 1 };
    format!(
        "'{}'",
        text.chars().flat_map(|letter| std::iter::repeat_n(letter, times(letter))).collect::<String>()
    )
}

/// As a POSIX shell splits it, except that on Windows a backslash belongs to a path.
pub fn split(command: &str) -> Option<Vec<String>> {
    shlex::split(&if System::HERE == System::Windows {
        command.replace('\\', r"\\")
    } else {
        command.to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_has_its_own_quotes() {
        let words = ["judge", r".judge\a-1\failure.in", r#"n: 1..9; "1", it's n%2"#, r"my dir\", "a,b"];
        let spelled = |shell: Shell| shell.command(words);
        let start = r"judge .judge\a-1\failure.in";
        assert_eq!(spelled(Shell::Cmd), format!(r#"{start} "n: 1..9; ""1"", it's n"^%"2" "my dir\\" "a,b""#));
        assert_eq!(spelled(Shell::Pwsh), format!(r#"{start} 'n: 1..9; "1", it''s n%2' 'my dir\' 'a,b'"#));
        assert_eq!(
            spelled(Shell::PowerShell5),
            format!(r#"{start} 'n: 1..9; ""1"", it''s n%2' 'my dir\\' 'a,b'"#)
        );
        assert_eq!(shlex::split(&spelled(Shell::Posix)).unwrap(), words);
    }
}
