//! Time against size. Both axes are logarithmic, so a power of the size is a straight line.

use std::time::Duration;

use indicatif::HumanCount;
use maud::{Markup, html};

use super::svg::{self, px};
use crate::campaign::Growth;
use crate::cli::report::timings::{self, Longest};
use crate::support::units::time;

const SIZE: [f64; 2] = [600.0, 280.0];
const LEFT: f64 = 64.0;
const RIGHT: f64 = 560.0;
const TOP: f64 = 24.0;
const BOTTOM: f64 = 230.0;
/// A shorter run is drawn here.
const FLOOR: Duration = Duration::from_millis(1);

pub fn of_growth(growth: &Growth, limit: Duration) -> Markup {
    let law = timings::law(growth);
    let [(smallest, _), .., (largest, _)] = growth.rows[..] else { return html! { p.faint { (law) } } };
    let ceiling = growth.rows.iter().map(|&(_, cpu)| cpu).fold(limit, Duration::max).max(FLOOR * 10);
    let share =
        |value: f64, least: f64, most: f64| (value / least).ln() / (most / least).ln().max(f64::EPSILON);
    let x = |size: u128| {
        let size = size.clamp(smallest.max(1), largest.max(smallest).max(1));
        LEFT + 24.0 + (RIGHT - LEFT - 48.0) * share(size as f64, smallest.max(1) as f64, largest as f64)
    };
    let y = |cpu: Duration| {
        BOTTOM
            - (BOTTOM - TOP) * share(cpu.max(FLOOR).as_secs_f64(), FLOOR.as_secs_f64(), ceiling.as_secs_f64())
    };
    let decades =
        std::iter::successors(Some(FLOOR), |&tick| Some(tick * 10)).take_while(|&tick| tick <= ceiling);
    let spell = |size: u128| match u32::try_from(size) {
        Ok(size @ ..10_000_000) => HumanCount(size.into()).to_string(),
        _ => format!("{:.0e}", size as f64),
    };
    let shapes = html! {
        @for tick in decades {
            (svg::line("rule", [LEFT, y(tick)], [RIGHT, y(tick)]))
            (svg::label([LEFT - 8.0, y(tick)], "faint end", &time(tick)))
        }
        (svg::line("limit", [LEFT, y(limit)], [RIGHT, y(limit)]))
        (svg::label([LEFT + 4.0, y(limit) - 10.0], "limit start", &format!("time limit, {}", time(limit))))
        polyline.curve points=(svg::points(growth.rows.iter().map(|&(size, cpu)| [x(size), y(cpu)]))) {}
        @for &(size, cpu) in &growth.rows {
            @let took = Longest::in_growth(cpu, growth).to_string();
            circle.dot cx=(px(x(size))) cy=(px(y(cpu))) r="4" { title { (took) " on " (timings::size(growth, size)) } }
            (svg::label([x(size) - 4.0, y(cpu) - 13.0], "halo", &took))
            (svg::label([x(size), BOTTOM + 16.0], "faint", &spell(size)))
        }
        @let axis = if growth.is_of_values { "values in the input" } else { "the largest number" };
        (svg::label([(LEFT + RIGHT) / 2.0, BOTTOM + 38.0], "faint", axis))
    };
    svg::figure(&law, SIZE, shapes)
}
