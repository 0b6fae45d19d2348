//! Points, and the polygon through them, on axes of one scale.

use maud::{Markup, html};

use super::extent;
use crate::cli::report::page::svg::{self, px};
use crate::cli::report::style::count;
use crate::description::Values;

const SIDE: f64 = 280.0;
const MARGIN: f64 = 28.0;
const MOST_DRAWN: usize = 2000;
const MOST_LABELLED: usize = 20;

pub fn draw(xs: &Values, ys: &Values, is_polygon: bool) -> Markup {
    let total = xs.values.len();
    let [(left, right), (bottom, top)] = [xs.range(), ys.range()];
    let scale = SIDE / right.abs_diff(left).max(top.abs_diff(bottom)).max(1) as f64;
    let inset =
        [bottom, top].map(|end| svg::width_of(&ys.spell(end))).into_iter().fold(0.0, f64::max) + MARGIN;
    let place =
        |x: i128, y: i128| [inset + x.abs_diff(left) as f64 * scale, MARGIN + top.abs_diff(y) as f64 * scale];
    let [far_right, far_bottom] = place(right, bottom);
    let every = total.div_ceil(MOST_DRAWN).max(1);
    let drawn = || xs.values.iter().zip(&ys.values).zip(1..).step_by(every);

    let shapes = html! {
        rect.rule x=(px(inset)) y=(MARGIN) width=(px(far_right - inset)) height=(px(far_bottom - MARGIN)) {}
        (svg::label([inset - 12.0, far_bottom], "faint end", &ys.spell(bottom)))
        (svg::label([inset, far_bottom + 18.0], "faint", &xs.spell(left)))
        @if far_bottom > 2.0 * MARGIN { (svg::label([inset - 12.0, MARGIN], "faint end", &ys.spell(top))) }
        @if far_right > inset + SIDE / 3.0 { (svg::label([far_right, far_bottom + 18.0], "faint", &xs.spell(right))) }
        @if is_polygon { polygon.area points=(svg::points(drawn().map(|((&x, &y), _)| place(x, y)))) {} }
        @for ((&x, &y), number) in drawn() {
            @let [across, down] = place(x, y);
            @let words = format!("{number}: ({}, {})", xs.spell(x), ys.spell(y));
            @if total <= MOST_LABELLED {
                circle.dot cx=(px(across)) cy=(px(down)) r="4" { title { (words) } }
                (svg::label([across + 6.0, down - 10.0], "halo start", &u32::to_string(&number)))
            } @else {
                circle.dot cx=(px(across)) cy=(px(down)) r="1.5" {}
            }
        }
    };
    let what = match is_polygon {
        true => format!("a polygon of {}", count(total as u64, "corner")),
        false => count(total as u64, "point"),
    };
    let mut caption = format!("{what}: {} {}, {} {}", xs.name, extent(xs), ys.name, extent(ys));
    if every > 1 {
        caption += &format!("; one in {every} is drawn");
    }
    let overhang = (svg::width_of(&xs.spell(right)) / 2.0).max(MARGIN);
    svg::figure(&caption, [far_right + overhang, far_bottom + MARGIN], shapes)
}
