//! Whether the answers for one number repeat.

use std::collections::HashMap;

use super::answers::Row;
use crate::games::search::seen_period;

/// The rows from the first for as long as the number grows by equal steps, and each has an answer.
pub struct Sequence {
    pub last: i128,
    pub period: Option<Period>,
}

#[derive(Clone, Copy)]
pub struct Period {
    pub length: i128,
    pub start: i128,
}

impl Sequence {
    /// `None` unless the inputs differ in one number.
    pub fn of(rows: &[Row]) -> Option<Sequence> {
        let number = |row: &Row| if let [only] = row.input.numbers[..] { Some(only) } else { None };
        let first = number(rows.first()?)?;
        let step = number(rows.get(1)?)?.checked_sub(first)?;
        let mut kinds: HashMap<Vec<&str>, u32> = HashMap::new();
        let mut values = Vec::new();
        for (row, position) in rows.iter().zip(0..) {
            let is_in_step = number(row)?.checked_sub(first) == step.checked_mul(position);
            let Some(answer) = row.answer.as_ref().ok().filter(|_| is_in_step) else { break };
            let unused = kinds.len() as u32;
            values.push(*kinds.entry(answer.split_whitespace().collect()).or_insert(unused));
        }
        let last = number(&rows[values.len().checked_sub(1)?])?;
        let period = seen_period(&values).map(|(start, length)| Period {
            length: step * length as i128,
            start: first + step * start as i128,
        });
        Some(Sequence { last, period })
    }
}
