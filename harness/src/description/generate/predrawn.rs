//! What is drawn whole for one rule, and then handed out a value at a time.

use super::dice::Dice;
use super::graph::{self, Edge, Form};
use super::style::{Series, Style};
use crate::description::model::{GraphPart, Interval, interruptible};
use crate::description::rules::Shape;
use crate::description::walk::Turn;

#[derive(Clone, Default)]
pub struct Predrawn {
    values: Vec<i128>,
    edges: Vec<Edge>,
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
    pub fn draw_rising(
        &mut self,
        mut series: Series,
        window: Interval,
        gap: i128,
        count: u64,
        dice: &mut Dice,
    ) {
        self.clear();
        let positions = interruptible::each(0..count);
        self.values.extend(positions.map(|position| series.next(window, Turn { position, count }, 0, dice)));
        interruptible::sort(&mut self.values);
        (0..)
            .zip(&mut self.values)
            .for_each(|(position, value)| *value = value.saturating_add(position * gap));
    }

    pub fn disorder(&mut self, style: Style, dice: &mut Dice) {
        let count = self.values.len() as u64;
        let somewhere = |dice: &mut Dice| dice.below(count) as usize;
        match style {
            Style::Ascending | Style::LOWEST => {}
            Style::Descending | Style::HIGHEST => self.values.reverse(),
            Style::Spike { .. } => self.values.swap(somewhere(dice), somewhere(dice)),
            Style::Runs | Style::EQUAL => self.values.rotate_left(somewhere(dice)),
            _ => dice.shuffle(&mut self.values),
        }
    }

    pub fn draw_graph(&mut self, shape: Shape, vertices: u64, edges: u64, form: Form, dice: &mut Dice) {
        self.first_vertex = shape.first_vertex;
        self.edges = graph::sample(shape, vertices, edges, form, dice);
        if shape.as_lists {
            self.edges.sort_by_key(|&(tail, _)| tail);
        }
    }

    /// `position` is the edge's, the vertex's for a degree, or the one within an adjacency list.
    pub fn vertex(&mut self, part: GraphPart, position: u64) -> Option<i128> {
        let vertex = match part {
            GraphPart::Tail => self.edges.get(position as usize)?.0,
            GraphPart::Head => self.edges.get(position as usize)?.1,
            GraphPart::Successor => self.edges.get(self.cursor + position as usize)?.1,
            GraphPart::Degree => {
                self.cursor = self.edges.partition_point(|&(tail, _)| tail < position);
                return Some(self.edges[self.cursor..].partition_point(|&(tail, _)| tail == position) as i128);
            }
        };
        Some(i128::from(vertex) + self.first_vertex)
    }
}
