//! What is drawn whole for one rule, and then handed out a value at a time.

use super::dice::Dice;
use super::graph::{self, Line, Outline};
use super::motif::Motif;
use super::runtimes::ranks_against_java_sort;
use super::style::Style;
use crate::description::model::{GraphPart, Interval, interruptible};
use crate::description::rules::Shape;
use crate::description::walk::Turn;

#[derive(Clone, Default)]
pub struct Predrawn {
    values: Vec<i128>,
    lines: Vec<Line>,
    first_vertex: i128,
    /// The next value, or the first edge of the adjacency list in hand.
    cursor: usize,
}

impl Predrawn {
    pub fn clear(&mut self) {
        self.values.clear();
        self.cursor = 0;
    }

    pub fn is_spent(&self) -> bool {
        self.cursor >= self.values.len()
    }

    pub fn next_value(&mut self) -> i128 {
        self.cursor += 1;
        self.values[self.cursor - 1]
    }

    /// Sorts any numbers from `window` and moves the k-th up by k gaps, so ties turn into consecutive runs.
    pub fn draw_rising(&mut self, motif: Motif, window: Interval, gap: i128, count: u64, dice: &mut Dice) {
        self.cursor = 0;
        self.values = drawn(motif, window, count, dice);
        interruptible::sort(&mut self.values);
        let is_even = matches!(motif.first_style(), Style::Progression { .. });
        if !is_even || !self.values.is_sorted_by(|a, b| b.saturating_sub(*a) >= gap) {
            (0..)
                .zip(&mut self.values)
                .for_each(|(position, value)| *value = value.saturating_add(position * gap));
        }
    }

    /// Puts the rising values in an order that looks like the motif.
    pub fn disorder(&mut self, motif: Motif, dice: &mut Dice) {
        let count = self.values.len() as u64;
        let somewhere = |dice: &mut Dice| dice.below(count) as usize;
        match motif.series().map(|series| series.style) {
            Some(Style::Ascending | Style::LOWEST | Style::Progression { .. }) => {}
            Some(Style::Descending | Style::HIGHEST) => self.values.reverse(),
            Some(Style::Spike { .. }) => self.values.swap(somewhere(dice), somewhere(dice)),
            Some(Style::Runs | Style::EQUAL) => self.values.rotate_left(somewhere(dice)),
            Some(Style::SlowToSort) => {
                self.values =
                    ranks_against_java_sort(count).iter().map(|&rank| self.values[rank as usize]).collect()
            }
            Some(_) => dice.shuffle(&mut self.values),
            None => {
                let mut places = drawn(motif, Interval::new(0, count.into()), count, dice);
                (0..).zip(&mut places).for_each(|(position, height)| *height = *height << 32 | position);
                interruptible::sort(&mut places);
                let rising = self.values.clone();
                places
                    .into_iter()
                    .zip(rising)
                    .for_each(|(place, value)| self.values[place as u32 as usize] = value);
            }
        }
    }

    pub fn reverse(&mut self) {
        self.values.reverse();
    }

    pub fn set_corners(&mut self, corners: &[[i128; 2]]) {
        self.values = corners.as_flattened().to_vec();
    }

    pub fn coordinate(&self, corner: u64, axis: usize) -> Option<i128> {
        self.values.get(2 * corner as usize + axis).copied()
    }

    pub fn draw_graph(&mut self, shape: Shape, vertices: u64, edges: u64, outline: Outline, dice: &mut Dice) {
        self.first_vertex = shape.first_vertex;
        self.lines = graph::sample(shape, vertices, edges, outline, dice);
        if shape.as_lists {
            self.lines.sort_by_key(|line| line.tail);
        }
    }

    pub fn line(&self, position: u64) -> Option<&Line> {
        self.lines.get(position as usize)
    }

    /// `position` is the edge's, the vertex's for a degree, or the one within an adjacency list.
    pub fn vertex(&mut self, part: GraphPart, position: u64) -> Option<i128> {
        let vertex = match part {
            GraphPart::Tail => self.line(position)?.tail,
            GraphPart::Head => self.line(position)?.head,
            GraphPart::Successor => self.line(self.cursor as u64 + position)?.head,
            GraphPart::Degree => {
                self.cursor = self.lines.partition_point(|line| line.tail < position);
                return Some(self.lines[self.cursor..].partition_point(|line| line.tail == position) as i128);
            }
        };
        Some(i128::from(vertex) + self.first_vertex)
    }
}

fn drawn(mut motif: Motif, window: Interval, count: u64, dice: &mut Dice) -> Vec<i128> {
    let positions = interruptible::each(0..count);
    positions.map(|position| motif.next(window, Turn { position, count }, 0, [0; 2], dice)).collect()
}
