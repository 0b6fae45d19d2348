//! Puts a check's message into plain words.

use super::finding::FindingKind;
use super::frames::Location;
use super::messages::{Complaint, pattern};
use crate::support::text;

pub const SET_IT: &str = "give it a value where it is declared";

/// The cause and the cure.
pub fn explain(complaint: &Complaint, location: Option<&Location>) -> (String, Option<&'static str>) {
    if complaint.kind == FindingKind::Unset {
        return ("it uses a value that was never set".into(), Some(SET_IT));
    }
    let mut cause = String::new();
    match &complaint.groups {
        Some(groups) => groups.expand(complaint.meaning.cause, &mut cause),
        None => cause += complaint.meaning.cause,
    }
    let array = || location.and_then(array_at).map_or("an array".into(), |name| format!("`{name}`"));
    let blanks: [(&str, &dyn Fn() -> String); 3] = [
        ("{array}", &array),
        ("{access}", &|| access(complaint.text).into()),
        ("{outside}", &|| outside(complaint.text).unwrap_or("outside an array".into())),
    ];
    for (blank, words) in blanks {
        if cause.contains(blank) {
            cause = cause.replace(blank, &words());
        }
    }
    (cause.replace("has 1 elements", "has 1 element"), complaint.meaning.cure)
}

fn access(report: &str) -> &'static str {
    if report.contains("\nWRITE of size") { "a write" } else { "a read" }
}

/// Which object an access missed, and on which side. Between two globals, the nearer is meant.
fn outside(report: &str) -> Option<String> {
    let side = |is_past: bool| if is_past { "past the end" } else { "before the start" };
    let local = pattern(r"\[(\d+), (\d+)\) '([^':]+).*<== .*(over|under)flows");
    if let Some(found) = local.captures(report) {
        let size = found[2].parse::<u64>().ok()? - found[1].parse::<u64>().ok()?;
        return Some(format!("{} of `{}`, which has {size} bytes", side(&found[4] == "over"), &found[3]));
    }
    let neighbour = pattern(
        r"located (\d+) bytes (to the right of|after|to the left of|before) (?:global variable '([^']+)'.* of size (\d+)|(\d+)-byte region)",
    );
    let nearest = neighbour.captures_iter(report).min_by_key(|found| found[1].parse::<u64>().ok())?;
    let object = nearest.get(3).map_or("a block on the heap".into(), |name| format!("`{}`", name.as_str()));
    let size = nearest.get(4).or(nearest.get(5))?.as_str();
    let is_past = matches!(&nearest[2], "to the right of" | "after");
    Some(format!("{} of {object}, which has {size} bytes", side(is_past)))
}

/// What is subscripted at a place in the source. GCC points at a bracket, the opening one in C and the closing
/// one in C++. Clang points at the start.
fn array_at(location: &Location) -> Option<String> {
    let source = text::read(&location.file).ok()?;
    let line = source.lines().nth(location.line.checked_sub(1)? as usize)?;
    let (before, after) = line.split_at_checked(location.column?.checked_sub(1)?)?;
    let opening = match after.chars().next()? {
        '[' => before.len(),
        ']' => {
            let mut depth = 1;
            before.rfind(|letter| {
                depth += i32::from(letter == ']') - i32::from(letter == '[');
                depth == 0
            })?
        }
        // With a second subscript, nothing tells which of the two was bad.
        _ => return Some(pattern(r"^(\w+)\[[^\[\]]*\](?:[^\[.-]|$)").captures(after)?[1].to_owned()),
    };
    let array = pattern(r"\w+(?:\[[^\[\]]*\]|(?:\.|->)\w+)*$").find(&before[..opening])?;
    Some(array.as_str().to_owned())
}
