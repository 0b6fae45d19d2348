//! Input and output for the references: the standard parser, and nothing from the solutions.

// No reference calls every function.
#![allow(dead_code)]

pub struct Input(std::vec::IntoIter<usize>);

impl Input {
    pub fn read() -> Self {
        let text = std::io::read_to_string(std::io::stdin()).expect("the input is text");
        let words = text.trim_start_matches('\u{feff}').split_ascii_whitespace();
        let numbers: Vec<_> = words.map(|word| word.parse().expect("every word is a number")).collect();
        Input(numbers.into_iter())
    }

    pub fn number(&mut self) -> usize {
        self.0.next().expect("the input is complete")
    }

    pub fn numbers(&mut self, count: usize) -> Vec<usize> {
        (0..count).map(|_| self.number()).collect()
    }

    /// A count, then that many numbers.
    pub fn list(&mut self) -> Vec<usize> {
        let count = self.number();
        self.numbers(count)
    }

    /// A count, then that many lists.
    pub fn lists(&mut self) -> Vec<Vec<usize>> {
        (0..self.number()).map(|_| self.list()).collect()
    }

    /// The next number, unless it is a closing 0 or the input has ended.
    pub fn unless_zero(&mut self) -> Option<usize> {
        self.0.next().filter(|&number| number != 0)
    }

    /// Lists, up to a count of 0.
    pub fn lists_until_zero(&mut self) -> Vec<Vec<usize>> {
        std::iter::from_fn(|| self.unless_zero().map(|count| self.numbers(count))).collect()
    }

    pub fn rest(self) -> Vec<usize> {
        self.0.collect()
    }
}

/// Prints a line for each outcome: the first word for a win, the second for a loss.
pub fn print_outcomes(outcomes: impl Iterator<Item = bool>, [win, loss]: [&str; 2]) {
    print!("{}", outcomes.flat_map(|wins| [if wins { win } else { loss }, "\n"]).collect::<String>());
}

/// Prints the outcomes as one line of `W` and `L`.
pub fn print_letters(outcomes: impl Iterator<Item = bool>) {
    println!("{}", outcomes.map(|wins| if wins { 'W' } else { 'L' }).collect::<String>());
}
