//! Writes random descriptions that use every feature of the language. Some cannot be met.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Author {
    rng: Xoshiro256PlusPlus,
    /// The widest range to write.
    width: i32,
    /// Visible names that are small enough to be lengths, and visible arrays of numbers.
    counts: Vec<String>,
    arrays: Vec<String>,
    names: u32,
}

impl Author {
    pub fn new(seed: u64, width: i32) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            width,
            counts: Vec::new(),
            arrays: Vec::new(),
            names: 0,
        }
    }

    pub fn description(&mut self, lines: u32) -> String {
        let start = format!("{}; {}", self.count(), self.lines(lines, 0));
        if self.below(8) == 0 {
            format!("{start}; cases 1..2 until eof {{ {} }}", self.number(1))
        } else {
            start
        }
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.rng.random_range(0..bound)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    fn lines(&mut self, most: u32, depth: u32) -> String {
        let visible = (self.counts.len(), self.arrays.len());
        let mut text = self.line(depth);
        for _ in 0..self.below(most) {
            text = text + self.pick(&["; ", "\n", " # note\n"]) + &self.line(depth);
        }
        self.counts.truncate(visible.0);
        self.arrays.truncate(visible.1);
        text
    }

    fn line(&mut self, depth: u32) -> String {
        match self.below(if depth < 2 { 18 } else { 9 }) {
            0 => self.count(),
            1 | 2 => self.number(depth),
            3 => format!("{}, \"is\", {}", self.number(depth), self.text()),
            4 | 5 => self.array(),
            6 => self.text(),
            7 => self.ruled(depth),
            8 if !self.arrays.is_empty() => {
                format!("{}: in {}", self.name(), self.pick(&self.arrays.clone()))
            }
            8 => format!("{}: -0.1..0.{}", self.name(), self.pick(&["0", "1"])),
            9..13 => self.block(depth),
            13 | 14 => self.graph(),
            _ => self.promise(),
        }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn count(&mut self) -> String {
        let (name, lo) = (self.name(), self.pick(&[0, 1, 1, 2]));
        self.counts.push(name.clone());
        format!("{name}: {lo}..{}", lo + 1 + self.below(self.width.min(6) as u32))
    }

    fn length(&mut self) -> String {
        let name = self.pick(&self.counts.clone());
        self.pick(&["N", "N", "N", "N", "N-1", "N+1", "2", "N/2", "min(N, 2)", "N*2"]).replace('N', &name)
    }

    fn range(&mut self, has_index: bool) -> String {
        let (lo, width) = (self.pick(&[0, 1, 1, -1, 2]), self.below(self.width as u32 + 1) as i32);
        match self.below(10) {
            0 | 1 => format!("{lo}..{}", self.length()),
            2 => format!("{}..{}", self.length(), 2 + width),
            3 if has_index => self.pick(&["1..index", "index..3", "-index..index%2"]).to_owned(),
            4 => format!("{lo}..{} {}", lo + 3 + width, self.pick(&["prime", "step 2", "step 3"])),
            _ => format!("{lo}..{}", lo + width),
        }
    }

    fn modifier(&mut self, name: &str) -> String {
        match self.below(14) {
            0..3 => format!(
                " {}",
                self.pick(&["distinct", "increasing", "sorted", "decreasing", "nonincreasing"])
            ),
            3 => format!(" sum<={}", 2 * self.width),
            4 => format!(" sum{}3", self.pick(&["==", ">=", "<", ">"])),
            5 => self
                .pick(&[" where N != 1", " where N%2 == 0 or not N > 1", " where N^2 <= 9 and N >= 0"])
                .replace('N', name),
            _ => String::new(),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let name = self.name();
        format!(
            "{name}: {}{}",
            self.range(depth > 0),
            if depth > 0 { self.modifier(&name) } else { String::new() }
        )
    }

    fn array(&mut self) -> String {
        let name = self.name();
        let array = format!("{name}[{}]: {}{}", self.length(), self.range(true), self.modifier(&name));
        self.arrays.push(name);
        array
    }

    fn text(&mut self) -> String {
        let forms = [
            "X: [ab]{L}",
            "X: [a-c]{1..2}",
            "X: [LR]",
            "X[L]: [ab]{1..2} distinct",
            r#"X: ("go"|"stay put")"#,
            r#"X: [.#]{L}; count(X, ".") == 1"#,
            r#"X: [01]{1..2} where X[1] != "0", Y: [ab]{len(X)}"#,
        ];
        self.fill(&forms)
    }

    fn ruled(&mut self, depth: u32) -> String {
        let forms = [
            "X[L]: 0..2; count(X, 1) >= 1; count(X, 2) <= 1",
            "X[2] Y[2]: 0..1; distinct(X, Y)",
            "X[2]: 1..2; Y: 1..X[2]",
            "X Y: 1..3; sum(X*Y) <= 6",
            "X Y: 1..6; increasing(X, Y)",
            "X Y: 0..2; distinct(X, Y)",
        ];
        self.fill(&forms[..if depth > 0 { 6 } else { 5 }])
    }

    fn promise(&mut self) -> String {
        let forms = [
            "X: 1..3; Y[L+1]: 1..X covers",
            "X[L+2]: 0..1 covers nonincreasing",
            "repeat L+2 { X: 1..2 covers }",
            "X: [ab]{1..3} covers",
            "X: [()]{1..4} balanced",
            r"X: [a()[\]]{L+1} balanced",
            "repeat L as X { Y[2]: 1..X }",
            "repeat L { X: prev(X, 0)+1..14 }",
            "repeat L { X: prev(Y, 0)..3, Y: X..3 }",
            "X[L]: prev(X, 0)-1..prev(X, 0)+1",
            "X[L] Y[2]: 1..8; alldistinct(X, Y)",
            "repeat L { X Y: 1..12; alldistinct(X, Y) }",
            r#"repeat L+1 { "a" | "b", X: 1..2 }; count("b") >= 1; count("a") < 3"#,
            "X: 1..3; repeat X { Y[X]: 0..1; symmetric(Y) }",
            "X: 1..3; repeat X { Y: [01]{X}; symmetric(Y) }",
            "X: 3..4; polygon X convex { Y Yy: 0..2 }",
            r#"bag X; repeat L { "1", Y: 1..2 into X | "2", Y: from X | "3" if len(X) > 0, drop X }"#,
            r#"set X; repeat L { "+", Y: 1..3 into X | "?", Y: in X }"#,
            "X: -10^40..10^40 where len(X) < 3",
            "X[L+1]: -1..1; Y: min(X)..max(X) where 0 <= abs(Y) <= abs(sum(X)) + 1",
            "X Y: 0..1<<2 where gcd(X, Y) == 1",
            "X[L+1]: [ab]{1..2}; Y: in X",
        ];
        self.fill(&forms)
    }

    fn fill(&mut self, forms: &[&str]) -> String {
        let form = self.pick(forms).replace("[LR]", "[lr]");
        form.replace('X', &self.name()).replace('Y', &self.name()).replace('L', &self.length())
    }

    fn block(&mut self, depth: u32) -> String {
        let count = if self.below(5) == 0 { "0..2 until \"end\"".to_owned() } else { self.length() };
        let body = match self.below(4) {
            0 => format!("\"1\", {} | \"2\"; {}", self.number(depth + 1), self.lines(1, depth + 1)),
            _ => self.lines(2, depth + 1),
        };
        format!("{} {count} {{ {body} }}", self.pick(&["repeat", "cases"]))
    }

    fn graph(&mut self) -> String {
        let flags =
            ["", "", "connected", "directed", "acyclic", "loops", "multi", "ordered", "forest", "from 0"];
        let flags = format!("{} {}", self.pick(&flags), self.pick(&flags));
        let graph = format!("graph L {} {flags} {{ X Y }}", self.length());
        self.fill(&[
            &graph,
            &graph,
            "tree L { X Y }",
            "tree L ordered from 0 { X Y, wX: 1..2 }",
            "dag L { X, Y[X] }",
        ])
    }
}
