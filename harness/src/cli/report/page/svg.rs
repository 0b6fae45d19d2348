//! What all drawings share. Their colours are in the style sheet.

use maud::{Markup, html};

/// Of one character of a label.
pub const CHARACTER_WIDTH: f64 = 7.3;

/// Rounded, to keep the page short.
pub fn px(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

pub fn width_of(label: &str) -> f64 {
    label.chars().count() as f64 * CHARACTER_WIDTH
}

/// The caption also describes the drawing to those who cannot see it.
pub fn figure(caption: &str, [width, height]: [f64; 2], shapes: Markup) -> Markup {
    html! {
        figure {
            figcaption { (caption) }
            svg role="img" aria-label=(caption) width=(px(width)) viewBox={ "0 0 " (px(width)) " " (px(height)) } { (shapes) }
        }
    }
}

pub fn label([x, y]: [f64; 2], class: &str, text: &str) -> Markup {
    html! { text class=(class) x=(px(x)) y=(px(y)) { (text) } }
}

pub fn line(class: &str, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> Markup {
    html! { line class=(class) x1=(px(x1)) y1=(px(y1)) x2=(px(x2)) y2=(px(y2)) {} }
}

/// As the attribute `points` takes them.
pub fn points(places: impl IntoIterator<Item = [f64; 2]>) -> String {
    places.into_iter().map(|[x, y]| format!("{},{} ", px(x), px(y))).collect()
}
