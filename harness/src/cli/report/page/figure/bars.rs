//! An array as bars.

use std::collections::BTreeSet;

use indicatif::HumanCount;
use maud::{Markup, html};

use super::{extent, share};
use crate::cli::report::page::svg::{self, px};
use crate::cli::report::style::count;
use crate::description::Values;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 110.0;
/// Room for labels above and below.
const MARGIN: f64 = 20.0;
const NARROWEST_LABELLED: f64 = 28.0;
/// Beyond this, each bar stands for several values.
const MOST_BARS: usize = 140;

pub fn draw(array: &Values) -> Markup {
    let values = &array.values;
    let (least, most) = array.range();
    let range = (least.min(0), most.max(0));
    let y = |value| MARGIN + HEIGHT * (1.0 - share(value, range));
    let floor = y(range.0) + if least < 0 { MARGIN } else { 0.0 };

    let label_width = [least, most].map(|end| svg::width_of(&array.spell(end)) + 8.0).into_iter();
    let label_width = label_width.fold(NARROWEST_LABELLED, f64::max);
    let has_labels = label_width * values.len() as f64 <= WIDTH;
    let per_bar = values.len().div_ceil(MOST_BARS).max(1);
    let step = if has_labels { label_width } else { WIDTH / values.len().div_ceil(per_bar) as f64 };
    let width = if has_labels { step * values.len() as f64 } else { WIDTH };
    let bar = |class: &str, position: usize, low: i128, high: i128| {
        html! {
            rect class=(class) x=(px(step * (position as f64 + 0.1))) y=(px(y(high)))
                width=(px(step * 0.8)) height=(px((y(low) - y(high)).max(1.5))) {
                @if per_bar == 1 { title { (array.name) "[" (position + 1) "] = " (array.spell(values[position])) } }
            }
        }
    };
    let shapes = html! {
        (svg::line("rule", [0.0, y(0)], [width, y(0)]))
        @for (position, group) in values.chunks(per_bar).enumerate() {
            @let low = *group.iter().min().expect("no group is empty");
            @let high = *group.iter().max().expect("no group is empty");
            @if per_bar == 1 { (bar("bar", position, low.min(0), high.max(0))) } @else { (bar("bar", position, low, high)) }
            @if has_labels {
                @let x = step * (position as f64 + 0.5);
                (svg::label([x, if low < 0 { y(low) + 10.0 } else { y(high) - 9.0 }], "", &array.spell(low)))
                (svg::label([x, floor + 11.0], "faint", &(position + 1).to_string()))
            }
        }
        @if !has_labels {
            (svg::label([0.0, floor + 11.0], "faint start", "1"))
            (svg::label([width, floor + 11.0], "faint end", &HumanCount(values.len() as u64).to_string()))
        }
    };
    svg::figure(&caption(array, has_labels, per_bar), [width, floor + MARGIN], shapes)
}

fn caption(array: &Values, has_labels: bool, per_bar: usize) -> String {
    let Values { name, values, .. } = array;
    let mut caption = format!("{name}: {}", count(values.len() as u64, "value"));
    if has_labels {
        return caption;
    }
    caption += &format!(", {}", extent(array));
    if let different @ 2.. = values.iter().collect::<BTreeSet<_>>().len() {
        caption += &format!(", {} different", HumanCount(different as u64));
        caption += if values.is_sorted() { ", rising" } else { "" };
        caption += if values.iter().rev().is_sorted() { ", falling" } else { "" };
    }
    if per_bar > 1 {
        caption += &format!("; each bar spans the range of {}", HumanCount(per_bar as u64));
    }
    caption
}
