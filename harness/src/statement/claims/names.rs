//! From the statement's symbols to variables, and from variables to the description's names.

use crate::statement::formula::{Formula, Symbol};
use crate::statement::layout::{Layout, Lettering, Variable};
use crate::statement::reading::{Section, Statement, formulas};

/// The description's name for the position of a table's row.
pub const ROW: &str = "row";

pub struct Names<'a> {
    layout: &'a Layout,
    names: Vec<String>,
    /// Which variables are strings.
    pub is_text: Vec<bool>,
    /// Symbols that are no part of the input, and stand for a string's length.
    pub lengths: Vec<(String, usize)>,
    /// Symbols that are no part of the input, and that one equation defines.
    definitions: Vec<(String, Formula)>,
}

impl<'a> Names<'a> {
    pub fn of(statement: &Statement, layout: &'a Layout) -> Names<'a> {
        let mut names: Vec<String> = Vec::new();
        for (id, variable) in layout.variables.iter().enumerate() {
            let stem = stem(variable);
            let is_free = |name: &String| {
                name != ROW && !(0..id).any(|earlier| names[earlier] == *name && layout.sees(id, earlier))
            };
            let mut choices =
                [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
            names.push(choices.find(is_free).unwrap_or_default());
        }
        let is_text = layout.variables.iter().map(|own| own.lettering == Lettering::Text).collect();
        let mut names = Names { layout, names, is_text, lengths: Vec::new(), definitions: Vec::new() };
        names.definitions = names.defined_in(statement);
        names
    }

    /// `p=998244353` or `n=2^m`.
    fn defined_in(&self, statement: &Statement) -> Vec<(String, Formula)> {
        let told = statement.sentences.iter().filter(|sentence| sentence.section != Section::Notes);
        let equations = told
            .flat_map(|sentence| formulas(&sentence.text))
            .filter_map(|(_, formula)| formula.split_once('='));
        let mut equations: Vec<(&str, &str)> = equations.collect();
        equations.sort_unstable();
        equations.dedup();
        let is_input = |symbol: &&Symbol| !self.meanings(symbol).is_empty();
        let definition = |same_name: &[(&str, &str)]| {
            let [(name, value)] = same_name else { return None };
            let symbol =
                Symbol::parse(name).filter(|symbol| symbol.subscripts.is_empty() && !is_input(&symbol))?;
            let value = Formula::parse(value).filter(|value| value.symbols().iter().all(is_input))?;
            let is_example = value.integer().is_some_and(|value| value < 100);
            (!is_example && !matches!(*name, "i" | "j")).then_some((symbol.base, value))
        };
        equations.chunk_by(|(one, _), (other, _)| one == other).filter_map(definition).collect()
    }

    /// Whether a symbol that is no part of the input has a meaning all the same.
    pub fn is_defined(&self, symbol: &str) -> bool {
        self.lengths.iter().any(|(name, _)| name == symbol)
            || self.definitions.iter().any(|(name, _)| name == symbol)
    }

    pub fn name(&self, id: usize) -> &str {
        &self.names[id]
    }

    /// Every variable that the symbol may mean: `x_i` covers both `x_1` and `x_2`.
    pub fn meanings(&self, symbol: &Symbol) -> Vec<usize> {
        let all = || {
            self.layout.variables.iter().enumerate().filter(|(_, own)| own.lettering != Lettering::Literal)
        };
        let mut kin: Vec<_> = all().filter(|(_, own)| own.base == symbol.base).collect();
        if kin.is_empty() {
            // Statements slip between `N` and `n`.
            kin = all().filter(|(_, own)| own.base.eq_ignore_ascii_case(&symbol.base)).collect();
        }
        let is_subscripted = !symbol.subscripts.is_empty();
        if kin.iter().any(|(_, own)| own.is_subscripted == is_subscripted) {
            kin.retain(|(_, own)| own.is_subscripted == is_subscripted);
        }
        let tagged = |(_, own): &(usize, &Variable)| {
            own.tag.as_ref().is_some_and(|tag| symbol.subscripts.last() == Some(tag))
        };
        if kin.iter().any(tagged) {
            kin.retain(tagged);
        } else if !symbol.subscripts.iter().all(|subscript| is_index(subscript)) {
            // The 2 of `c_{2,i}` may tell a list from its namesakes.
            let is_of_list = symbol.subscripts.last().is_some_and(|last| is_index(last));
            kin.retain(|(id, list)| {
                is_of_list && list.size.is_some() && self.layout.list_around(*id).is_none()
            });
        }
        kin.into_iter().map(|(id, _)| id).collect()
    }

    /// A formula as the bounds of `user` may write it. `None` if it names something that they cannot see.
    pub fn spell(&self, formula: &Formula, user: usize) -> Option<String> {
        self.spell_seeing(formula, user, &|used| self.layout.sees(user, used))
    }

    /// The same for a condition or a rule, which may name `user` too.
    pub fn spell_with_own(&self, formula: &Formula, user: usize) -> Option<String> {
        self.spell_seeing(formula, user, &|used| used == user || self.layout.sees(user, used))
    }

    /// A size or a count, which is drawn with whatever subscript its row had.
    pub fn spell_count(&self, formula: &Formula, user: usize) -> Option<String> {
        formula.spell(&|leaf| match leaf {
            Formula::Name(symbol) if symbol.base == "i" => Some("index".to_owned()),
            Formula::Name(symbol) => self.spell(leaf, user).or_else(|| {
                let general = Symbol { subscripts: vec!["i".to_owned()], ..symbol.clone() };
                self.spell(&Formula::Name(general), user)
            }),
            _ => self.spell(leaf, user),
        })
    }

    fn spell_seeing(&self, formula: &Formula, user: usize, sees: &dyn Fn(usize) -> bool) -> Option<String> {
        let variables = &self.layout.variables;
        // An array's bare name means its element at the same position.
        let is_usable = |used: usize| {
            sees(used) && (!variables[used].is_array() || variables[used].size == variables[user].size)
        };
        let find = |symbol: &Symbol| self.meanings(symbol).into_iter().rfind(|&used| is_usable(used));
        let number = |symbol: &Symbol| match self.lengths.iter().find(|(base, _)| *base == symbol.base) {
            Some(&(_, text)) => sees(text).then(|| format!("len({})", self.names[text])),
            None => find(symbol).filter(|&used| !self.is_text[used]).map(|used| self.names[used].clone()),
        };
        formula.spell(&|leaf| match leaf {
            Formula::Name(symbol) => number(symbol).or_else(|| match &*symbol.base {
                "i" | "j" if symbol.subscripts.is_empty() => self.index(&symbol.base, user),
                _ if symbol.subscripts.len() == 1 => self.element(symbol, user),
                letters if symbol.subscripts.is_empty() && letters.len() == 2 => {
                    let factors = letters.chars().map(|letter| number(&Symbol::plain(&letter.to_string())));
                    Some(factors.collect::<Option<Vec<_>>>()?.join("*"))
                }
                _ if symbol.subscripts.is_empty() => {
                    let (_, value) = self.definitions.iter().find(|(name, _)| *name == symbol.base)?;
                    self.spell_seeing(value, user, sees)
                }
                _ => None,
            }),
            Formula::Bars(inner) => match inner.as_ref() {
                Formula::Name(symbol) if find(symbol).is_some_and(|used| self.is_text[used]) => {
                    Some(format!("len({})", self.names[find(symbol)?]))
                }
                _ => Some(format!("abs({})", self.spell_seeing(inner, user, sees)?)),
            },
            _ => None,
        })
    }

    /// `A_N`, or `c_x` where x is a value of the input.
    fn element(&self, symbol: &Symbol, user: usize) -> Option<String> {
        let is_it = |id: &usize| {
            let own = &self.layout.variables[*id];
            own.base == symbol.base && own.is_array() && own.shift == 0 && self.layout.sees(user, *id)
        };
        let (array, position) = ((0..user).rfind(is_it)?, Formula::parse(&symbol.subscripts[0])?);
        let position = self.spell(&position, user).filter(|own| !own.contains("index"))?;
        Some(format!("{}[{position}]", self.names[array]))
    }

    /// The statement's `i` for an element or a pass, or its `i` and `j` in a table.
    fn index(&self, letter: &str, user: usize) -> Option<String> {
        let variable = &self.layout.variables[user];
        let (name, shift) = match (letter, variable.is_array(), self.layout.pass_around(user)) {
            ("i", true, None) | ("j", true, Some(_)) => ("index", variable.shift),
            ("i" | "j", false, Some(block)) => ("index", block.first - 1),
            ("i", true, Some(block)) => (ROW, block.first - 1),
            _ => return None,
        };
        Some(if shift == 0 { name.to_owned() } else { format!("{name}{shift:+}") })
    }
}

/// Whether a subscript stands for any position.
pub fn is_index(subscript: &str) -> bool {
    matches!(
        subscript,
        "i" | "j" | "k" | "l" | "q" | "t" | "p" | "h" | "w" | "r" | "c" | "v" | "u" | "x" | "y"
    )
}

fn stem(variable: &Variable) -> String {
    let written =
        format!("{}{}", variable.base.replace('\'', "p"), variable.tag.as_deref().unwrap_or_default());
    match written.replace(|own: char| !own.is_ascii_alphanumeric(), "") {
        _ if variable.lettering == Lettering::Literal => String::new(),
        name if !name.is_empty() => name,
        _ if variable.lettering == Lettering::Text => "text".to_owned(),
        _ => "value".to_owned(),
    }
}
