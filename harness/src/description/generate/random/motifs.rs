//! Gives each field a motif, and takes its values from that.

use super::Random;
use crate::description::generate::motif::Motif;
use crate::description::generate::runtimes::ranks_against_java_sort;
use crate::description::generate::style::{Anchor, Series, Style, stratum};
use crate::description::model::Interval;
use crate::description::walk::{Ask, Subject, Turn};

/// How far a field has got in one subcase.
#[derive(Clone, Copy)]
pub struct Filling {
    subcase: u64,
    row: u64,
    motif: Motif,
}

impl Random<'_> {
    pub(super) fn styled(&mut self, ask: &Ask, range: Interval) -> i128 {
        let window = self.window(ask, range);
        if ask.attempt + ask.setbacks > 0 {
            return self.dice.within(window);
        }
        if ask.turn.position == 0
            || self.progress[ask.field.id].as_ref().is_none_or(|own| own.subcase != self.subcase)
        {
            self.progress[ask.field.id] = Some(self.start_row(ask));
        }
        let Some(Filling { row, motif, .. }) = &mut self.progress[ask.field.id] else {
            unreachable!("a row has started")
        };
        // A weight follows its edge's place in the graph, and not in the input.
        let (turn, row) = match ask.field.edge_of.and_then(|rule| self.predrawn[rule].line(ask.turn.position))
        {
            Some(line) => {
                (Turn { position: line.rank.into(), ..ask.turn }, u64::from(!line.joins_neighbours))
            }
            None => (ask.turn, *row),
        };
        match motif.series() {
            Some(Series { style: Style::Brackets, salt, .. }) => self.bracket(turn, salt, range),
            Some(Series { style: Style::Echo, salt, .. }) if ask.subject == Subject::Letter => {
                self.echo_letter(turn, salt, window)
            }
            Some(Series { style: Style::SlowToSort, .. }) => {
                if self.ranks.len() as u64 != turn.count {
                    self.ranks = ranks_against_java_sort(turn.count);
                }
                window.nearest(stratum(window, self.ranks[turn.position as usize].into(), turn.count).lo)
            }
            _ => motif.next(window, turn, row, self.recent, self.dice),
        }
    }

    /// The motif is drawn anew for each subcase, and varied for some rows of a matrix.
    fn start_row(&mut self, ask: &Ask) -> Filling {
        let Some(last) = self.progress[ask.field.id].filter(|own| own.subcase == self.subcase) else {
            return Filling { subcase: self.subcase, row: 0, motif: self.draw_motif(ask, ask.turn.count) };
        };
        let motif = match last.motif.series().filter(|_| self.design.is_none()) {
            Some(Series { salt, .. }) if salt % 8 < 2 && self.plan.theme.is_none() => {
                self.draw_motif(ask, ask.turn.count)
            }
            Some(Series { style, salt, .. }) if salt % 8 < 7 => {
                Motif::of(Series::new(style, self.dice.word() << 3 | salt & 7))
            }
            _ => last.motif,
        };
        Filling { row: last.row + 1, motif, ..last }
    }

    pub(super) fn draw_motif(&mut self, ask: &Ask, count: u64) -> Motif {
        let is_letter = ask.subject == Subject::Letter;
        // A few values show no more than a style does.
        let rarity = match count {
            ..4 => u64::MAX,
            4..12 => 10,
            _ => 2,
        };
        let style = match (self.design, self.plan.theme) {
            (Some(design), _) => return design.motifs[ask.field.id],
            (_, Some(theme)) => theme,
            _ if self.failures > 0 && self.dice.one_in(2) => Style::Uniform,
            _ if self.dice.one_in(rarity) => return Motif::random(self.dice, ask.field.has_rows(), &[]),
            _ if is_letter && self.text.len() > 1 && self.dice.one_in(5) => Style::Echo,
            _ if is_letter && self.dice.one_in(3) => {
                // Mazes and the like: mostly the class's first character, with enough of others to matter.
                let open_field = Style::Mostly { anchor: Anchor::Low, rarity: 2 };
                self.dice.pick(&[Style::Brackets, open_field, open_field])
            }
            _ => Style::random(self.dice, count == 1),
        };
        Motif::of(Series::new(style, self.dice.word()))
    }
}
