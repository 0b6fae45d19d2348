//! Names, constants and expressions in C++.

use crate::description::model::{Expr, Field, Op, Part, Slot, Summary};
use crate::description::schema::Schema;

/// Its number keeps it apart from its namesakes, and from the words of C++.
pub fn variable(field: &Field) -> String {
    let name: String = field.name.chars().filter(char::is_ascii_alphanumeric).collect();
    let name = if name.starts_with(char::is_alphabetic) { &name } else { "block" };
    format!("{name}_{}", field.id)
}

pub fn integer(value: i128) -> String {
    match value {
        i128::MIN => "LOWEST".into(),
        i128::MAX => "HIGHEST".into(),
        _ if value.unsigned_abs() <= i64::MAX as u128 => value.to_string(),
        _ => format!("wide({}, {}u)", (value >> 64) as i64, value as u64),
    }
}

/// Any bytes, as text that cannot be taken for code or for a trigraph.
pub fn literal(text: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(spell).collect::<String>())
}

pub fn slot(schema: &Schema, slot: Slot) -> String {
    let field = &schema.fields[slot.field()];
    let parts = [(Part::Length, "length"), (Part::Size, "size"), (Part::Index, "index")];
    let member =
        parts.iter().find(|(part, _)| field.slot(*part) == slot).map_or("value", |(_, member)| member);
    format!("{}.{member}", variable(field))
}

pub fn expression(schema: &Schema, expr: &Expr) -> String {
    let name = |id: &usize| variable(&schema.fields[*id]);
    match expr {
        Expr::Const(value) => integer(*value),
        Expr::Var(held) | Expr::Live(held, _) => slot(schema, *held),
        Expr::Element { field, position, .. } => {
            format!("{}.at({})", name(field), expression(schema, position))
        }
        Expr::Whole(Summary::Sum, field, _) => format!("{}.sum()", name(field)),
        Expr::Whole(Summary::Least, field, _) => format!("{}.lowest()", name(field)),
        Expr::Whole(Summary::Greatest, field, _) => format!("{}.highest()", name(field)),
        Expr::Whole(Summary::Texts, field, _) => format!("Int({}.members.size())", name(field)),
        Expr::Binary(op, operands, _) => {
            let [left, right] = operands.each_ref().map(|operand| expression(schema, operand));
            let call = |function: &str| format!("{function}({left}, {right})");
            let infix = |operator: &str| format!("Int({left} {operator} {right})");
            match op {
                Op::Add => call("add"),
                Op::Sub => call("subtract"),
                Op::Mul => call("multiply"),
                Op::Div => call("divide"),
                Op::Rem => call("modulo"),
                Op::Pow => call("power"),
                Op::Min => call("least"),
                Op::Max => call("greatest"),
                Op::Distance => call("distance"),
                Op::Gcd => call("common_divisor"),
                Op::Equal => infix("=="),
                Op::Less => infix("<"),
                Op::And => infix("&&"),
                Op::Or => infix("||"),
            }
        }
    }
}
