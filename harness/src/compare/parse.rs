//! Checkers by name, and the flags of Kattis's default validator.

use std::fmt;
use std::str::FromStr;

use super::{Comparison, Tolerance, Whitespace};
use crate::support::text;

const NAMES: [&str; 7] = ["tokens", "nocase", "white-diff", "lines", "exact", "float:1e-6", "kattis"];
const KATTIS_FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words: Vec<String> = text.replace(',', " ").split_whitespace().map(String::from).collect();
        if let Some(flags) = words.strip_prefix(&["kattis".to_owned()]) {
            return Self::kattis(flags);
        }
        let mut comparison = Self::default();
        let mut spacing = None;
        for part in text.split(',').map(str::trim) {
            let clashes = match part.split_once(':').map_or((part, None), |(a, b)| (a.trim(), Some(b.trim())))
            {
                ("tokens", None) => spacing.replace(Whitespace::Ignored).is_some(),
                ("white-diff", None) => spacing.replace(Whitespace::Breaks).is_some(),
                ("lines", None) => spacing.replace(Whitespace::Lines).is_some(),
                ("exact", None) => spacing.replace(Whitespace::Exact).is_some(),
                ("nocase", None) => std::mem::replace(&mut comparison.ignore_case, true),
                ("float", Some(bound)) => comparison.tolerance.replace(tolerance(bound)?).is_some(),
                ("float", None) => return Err("`float` needs a tolerance, as in `float:1e-6`".into()),
                ("kattis", None) => return Err("`kattis` comes first, and takes only its own flags".into()),
                _ => return Err(unknown(part, "a built-in checker", &NAMES)),
            };
            if clashes {
                return Err(format!("`{part}` repeats or contradicts an earlier part of `{text}`"));
            }
        }
        Ok(Self { spacing: spacing.unwrap_or_default(), ..comparison })
    }
}

impl Comparison {
    /// Kattis's default validator: tokens in any letter case, unless `flags` ask for more.
    pub fn kattis(flags: &[String]) -> Result<Self, String> {
        let mut comparison = Self { ignore_case: true, ..Self::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "case_sensitive" => comparison.ignore_case = false,
                "space_change_sensitive" => comparison.spacing = Whitespace::Exact,
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let bound = flags.next().and_then(|text| bound(text));
                    let bound =
                        bound.ok_or_else(|| format!("`{flag}` needs a number, as in `{flag} 1e-6`"))?;
                    let tolerance = comparison.tolerance.get_or_insert_default();
                    if flag != "float_relative_tolerance" {
                        tolerance.absolute = bound;
                    }
                    if flag != "float_absolute_tolerance" {
                        tolerance.relative = bound;
                    }
                }
                _ => return Err(unknown(flag, "a flag of Kattis's default validator", &KATTIS_FLAGS)),
            }
        }
        Ok(comparison)
    }
}

/// For tools other than this one.
impl Comparison {
    pub fn minds_all_spacing(&self) -> bool {
        self.spacing == Whitespace::Exact
    }

    pub fn minds_some_spacing(&self) -> bool {
        matches!(self.spacing, Whitespace::Breaks | Whitespace::Lines)
    }

    pub fn ignores_case(&self) -> bool {
        self.ignore_case
    }

    /// The absolute and the relative error that a number may have.
    pub fn errors(&self) -> Option<(f64, f64)> {
        self.tolerance.map(|own| (own.absolute, own.relative))
    }

    /// Kattis has nothing between ignoring all spacing and minding all of it, and what lies between gets the first.
    pub fn kattis_flags(&self) -> Vec<String> {
        let words = [
            (!self.ignore_case).then(|| "case_sensitive".into()),
            (self.spacing == Whitespace::Exact).then(|| "space_change_sensitive".into()),
            self.errors().map(|errors| match errors {
                (absolute, relative) if absolute == relative => format!("float_tolerance {absolute:e}"),
                (absolute, relative) => {
                    format!("float_absolute_tolerance {absolute:e} float_relative_tolerance {relative:e}")
                }
            }),
        ];
        words.into_iter().flatten().collect()
    }
}

/// As `checker` takes it.
impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.tolerance.is_some_and(|own| own.rounding == 0.0) {
            return write!(out, "kattis,{}", self.kattis_flags().join(","));
        }
        let spacing = match self.spacing {
            Whitespace::Ignored => "tokens",
            Whitespace::Breaks => "white-diff",
            Whitespace::Lines => "lines",
            Whitespace::Exact => "exact",
        };
        let float = self.errors().map(|(bound, _)| format!(",float:{bound:e}")).unwrap_or_default();
        write!(out, "{spacing}{}{float}", if self.ignore_case { ",nocase" } else { "" })
    }
}

fn bound(text: &str) -> Option<f64> {
    text.parse().ok().filter(|bound: &f64| bound.is_finite() && *bound >= 0.0)
}

fn tolerance(text: &str) -> Result<Tolerance, String> {
    let bound = bound(text).ok_or_else(|| format!("`{text}` is not a tolerance, such as `1e-6`"))?;
    if bound < 1.0 {
        return Ok(Tolerance { absolute: bound, relative: bound, rounding: 2.0 * f64::EPSILON });
    }
    // `1e6` has lost its minus sign, and `6` counts digits.
    let digits = text.split_once(['e', 'E']).map_or(text, |(_, exponent)| exponent).parse::<u8>();
    let digits = digits.ok().filter(|digits| (1..=15).contains(digits)).unwrap_or(6);
    Err(format!("a tolerance of `{text}` would accept almost any number; did you mean `float:1e-{digits}`?"))
}

fn unknown(word: &str, kind: &str, known: &[&str]) -> String {
    match text::nearest_name(word, known.iter().copied()) {
        Some(nearest) => format!("`{word}` is not {kind}; did you mean `{nearest}`?"),
        None => format!("`{word}` is not {kind}; those are {}", known.join(", ")),
    }
}
