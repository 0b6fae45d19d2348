//! The arithmetic of statements: `2*10^5`, `N(N-1)/2`, `|S_i|`, `min(n,10)`.

use super::pattern::pattern;

/// Longer formulas are not read, which also bounds the parser's depth.
const MAX_LENGTH: usize = 200;

/// A name with its subscripts, as in `A_{i,j}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub base: String,
    pub subscripts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(String),
    Name(Symbol),
    Negative(Box<Formula>),
    /// An absolute value, or a length.
    Bars(Box<Formula>),
    Binary(Box<Formula>, char, Box<Formula>),
    Call(String, Vec<Formula>),
}

impl Symbol {
    pub fn plain(base: &str) -> Symbol {
        Symbol { base: base.to_owned(), subscripts: Vec::new() }
    }

    /// `A_i` for `A_1`.
    pub fn at_any_position(&self) -> Symbol {
        Symbol { base: self.base.clone(), subscripts: vec!["i".to_owned(); self.subscripts.len().min(1)] }
    }

    pub fn is_on_diagonal(&self) -> bool {
        matches!(&self.subscripts[..], [row, column] if row == column && row == "i")
    }

    pub fn parse(text: &str) -> Option<Symbol> {
        let found = pattern!(r"^([A-Za-z]+\d?'*)(?:_(?:\{(.+)\}|(\w+)))?('*)$").captures(text)?;
        let script = found.get(2).or(found.get(3)).map_or("", |own| own.as_str());
        let subscripts = match pattern!("^(?:(i)([j0-9inm])|([0-9])([ij]))$").captures(script) {
            Some(pair) => pair.iter().skip(1).flatten().map(|index| index.as_str().to_owned()).collect(),
            None => script.split_terminator(',').map(String::from).collect(),
        };
        let is_one_name =
            !script.contains('}') || script.find('{') < script.find('}') && script.contains('{');
        is_one_name.then(|| Symbol { base: format!("{}{}", &found[1], &found[4]), subscripts })
    }
}

impl Formula {
    pub fn parse(text: &str) -> Option<Formula> {
        let mut parser = FormulaParser { rest: text };
        (text.len() <= MAX_LENGTH).then(|| parser.sum())?.filter(|_| parser.rest.is_empty())
    }

    pub fn name(base: &str) -> Formula {
        Formula::Name(Symbol::plain(base))
    }

    pub fn of(number: i64) -> Formula {
        let magnitude = Formula::Number(number.unsigned_abs().to_string());
        if number < 0 { Formula::Negative(magnitude.into()) } else { magnitude }
    }

    pub fn join(self, operator: char, right: Formula) -> Formula {
        Formula::Binary(self.into(), operator, right.into())
    }

    /// Its value, if it is written as one.
    pub fn integer(&self) -> Option<i64> {
        match self {
            Formula::Number(digits) => digits.parse().ok(),
            Formula::Negative(inner) => inner.integer().map(|value| -value),
            _ => None,
        }
    }

    /// Its value, given those of its names. `None` if one has none, or it is no whole number that fits.
    pub fn value(&self, of: &dyn Fn(&Symbol) -> Option<i64>) -> Option<i64> {
        match self {
            Formula::Number(_) => self.integer(),
            Formula::Name(symbol) => of(symbol),
            Formula::Negative(inner) => inner.value(of)?.checked_neg(),
            Formula::Binary(left, operator, right) => {
                let left = left.value(of)?;
                let right = right.value(of)?;
                match operator {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
            Formula::Bars(_) | Formula::Call(..) => None,
        }
    }

    /// Moves it by so many units of the last of `places` decimal places.
    pub fn plus_units(self, units: i64, places: usize) -> Formula {
        if units == 0 || places == 0 {
            return self.plus(units);
        }
        let scale = 10_i128.pow(places as u32);
        let decimal = |scaled: i128| {
            Formula::Number(format!("{}.{:0places$}", scaled.abs() / scale, scaled.abs() % scale))
        };
        match self.value(&|_| None).map(|whole| i128::from(whole) * scale + i128::from(units)) {
            Some(scaled @ ..0) => Formula::Negative(decimal(scaled).into()),
            Some(scaled) => decimal(scaled),
            None => self.join(if units < 0 { '-' } else { '+' }, decimal(units.into())),
        }
    }

    /// Folds the step into a number that ends the formula.
    pub fn plus(self, step: i64) -> Formula {
        if let Some(sum) = self.integer().and_then(|value| value.checked_add(step)) {
            return Formula::of(sum);
        }
        if let Formula::Binary(left, sign @ ('+' | '-'), right) = &self
            && let Some(own) = right.integer()
            && let Some(step) = step.checked_add(if *sign == '+' { own } else { -own })
        {
            return left.as_ref().clone().plus(step);
        }
        match step {
            0 => self,
            ..0 => self.join('-', Formula::of(step.saturating_neg())),
            _ => self.join('+', Formula::of(step)),
        }
    }

    pub fn symbols(&self) -> Vec<&Symbol> {
        match self {
            Formula::Number(_) => Vec::new(),
            Formula::Name(symbol) => vec![symbol],
            Formula::Negative(inner) | Formula::Bars(inner) => inner.symbols(),
            Formula::Binary(left, _, right) => [left.symbols(), right.symbols()].concat(),
            Formula::Call(_, arguments) => arguments.iter().flat_map(Formula::symbols).collect(),
        }
    }

    /// In the description's language. `leaf` spells each name and each pair of bars, or refuses it.
    pub fn spell(&self, leaf: &dyn Fn(&Formula) -> Option<String>) -> Option<String> {
        let operand = |inner: &Formula, least: u8| {
            let text = inner.spell(leaf)?;
            let is_compound_leaf = matches!(inner, Formula::Name(_)) && text.contains(['+', '-', '*']);
            Some(if inner.precedence() < least || is_compound_leaf { format!("({text})") } else { text })
        };
        Some(match self {
            Formula::Number(digits) => digits.clone(),
            Formula::Name(_) | Formula::Bars(_) => leaf(self)?,
            Formula::Negative(inner) => format!("-{}", operand(inner, 2)?),
            Formula::Binary(left, operator, right) => {
                let own = self.precedence();
                format!(
                    "{}{operator}{}",
                    operand(left, own + u8::from(*operator == '^'))?,
                    operand(right, own + 1)?
                )
            }
            Formula::Call(name, arguments) => {
                let arguments: Option<Vec<String>> = arguments.iter().map(|own| own.spell(leaf)).collect();
                format!("{name}({})", arguments?.join(", "))
            }
        })
    }

    fn precedence(&self) -> u8 {
        match self {
            Formula::Binary(_, '+' | '-', _) | Formula::Negative(_) => 1,
            Formula::Binary(_, '*' | '/', _) => 2,
            Formula::Binary(..) => 3,
            _ => 4,
        }
    }
}

struct FormulaParser<'a> {
    rest: &'a str,
}

impl<'a> FormulaParser<'a> {
    fn eat(&mut self, signs: &str) -> Option<char> {
        let sign = self.rest.chars().next().filter(|own| signs.contains(*own))?;
        self.rest = &self.rest[sign.len_utf8()..];
        Some(sign)
    }

    fn take(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(pattern.find(self.rest)?.end());
        self.rest = rest;
        Some(taken)
    }

    fn sum(&mut self) -> Option<Formula> {
        let mut sum = match self.eat("+-") {
            Some('-') => Formula::Negative(self.product()?.into()),
            _ => self.product()?,
        };
        while let Some(operator) = self.eat("+-") {
            sum = sum.join(operator, self.product()?);
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Formula> {
        let mut product = self.power()?;
        loop {
            let is_implied = self.rest.starts_with(|own: char| own.is_ascii_alphabetic() || own == '(');
            let Some(operator) = self.eat("*/").or(is_implied.then_some('*')) else { return Some(product) };
            product = match (product, operator, self.power()?) {
                (Formula::Number(factor), '*', Formula::Binary(ten, '^', exponent))
                    if ten.integer() == Some(10)
                        && exponent.integer().is_some_and(|own| (0..=18).contains(&own)) =>
                {
                    Formula::Number(format!("{factor}e{}", exponent.integer()?))
                }
                (left, _, right) => left.join(operator, right),
            };
        }
    }

    fn power(&mut self) -> Option<Formula> {
        let base = self.atom()?;
        Some(if self.eat("^").is_some() { base.join('^', self.atom()?) } else { base })
    }

    fn atom(&mut self) -> Option<Formula> {
        if let Some(digits) = self.take(pattern!(r"^\d+(?:\.\d+)?(?:e\d+)?")) {
            return Some(Formula::Number(digits.to_owned()));
        }
        if let Some(call) = self.take(pattern!(r"^(?:min|max|gcd)(?:\{\(|[({])")) {
            let mut arguments = vec![self.sum()?];
            while self.eat(",").is_some() {
                arguments.push(self.sum()?);
            }
            if call.contains("{(") {
                self.eat(")")?;
            }
            return self.eat(")}").map(|_| Formula::Call(call[..3].to_owned(), arguments));
        }
        if let Some(name) =
            self.take(pattern!(r"^[A-Za-z]+\d?'*(?:_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d+|[A-Za-z]))?'*"))
        {
            return Symbol::parse(name).map(Formula::Name);
        }
        let (opening, inner) = (self.eat("({|")?, self.sum()?);
        if opening == '|' {
            self.eat("|").map(|_| Formula::Bars(inner.into()))
        } else {
            self.eat(")}").map(|_| inner)
        }
    }
}

/// A formula, or a number in words.
pub fn amount(text: &str) -> Option<Formula> {
    const WORDS: [&str; 11] =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    match WORDS.iter().position(|word| *word == text) {
        Some(value) => Some(Formula::of(value as i64)),
        None => Formula::parse(text.strip_prefix('‹')?.strip_suffix('›')?),
    }
}

/// `a_1,…,a_n` is `a_i`.
pub fn without_ellipsis(list: &str) -> String {
    pattern!(r"([A-Za-z]+)_(?:[01]|\{[^{}]*\}),(?:[^,]+,)*?…,?[A-Za-z]+_(?:\w|\{[^{}]*\})")
        .replace_all(list, "${1}_i")
        .into_owned()
}
