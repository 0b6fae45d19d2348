//! The forms that an input's graphs, strings and lists can take, each as a design. A set of tests that has them
//! all catches solutions that nobody has written yet.

use super::design::Design;
use super::dice::Dice;
use super::graph::Outline;
use super::motif::{Fold, Motif, Share, Weave};
use super::style::{Anchor, Series, Style};
use crate::description::model::{Field, SizeRole};
use crate::description::schema::Schema;

const ENDS: [Style; 2] = [Style::LOWEST, Style::HIGHEST];

/// What a shape is of use for.
#[derive(Clone, Copy)]
enum Needs {
    List,
    Numbers,
    Letters,
    Grid,
    /// Numbers that come right after a single one, such as the sum that they are to make.
    Target,
}

type Shape = (Needs, Fold, Weave, [Style; 2]);

const fn plain(needs: Needs, style: Style) -> Shape {
    (needs, Fold::None, Weave::One, [style; 2])
}

const SHAPES: [Shape; 22] = [
    plain(Needs::List, Style::Uniform),
    plain(Needs::List, Style::LOWEST),
    plain(Needs::List, Style::Ascending),
    plain(Needs::Numbers, Style::Descending),
    plain(Needs::Target, Style::at(Anchor::PartOfLast(2))),
    plain(Needs::Target, Style::at(Anchor::PartOfLast(1))),
    (Needs::List, Fold::None, Weave::InTurn(2), ENDS),
    (Needs::List, Fold::None, Weave::Phases(Share::AllBut(1), Share::ALL), ENDS),
    (Needs::Grid, Fold::None, Weave::Winding, ENDS),
    (Needs::Grid, Fold::None, Weave::Winding, [Style::HIGHEST, Style::LOWEST]),
    (Needs::Grid, Fold::None, Weave::Chequered, ENDS),
    (Needs::Letters, Fold::None, Weave::ThueMorse, ENDS),
    (Needs::Letters, Fold::None, Weave::Fibonacci, ENDS),
    plain(Needs::Letters, Style::Twins { mirrored: true }),
    plain(Needs::List, Style::Near { anchor: Anchor::Zero, spread: 1 }),
    (Needs::Numbers, Fold::Mirror, Weave::One, [Style::Ascending; 2]),
    (Needs::List, Fold::Repeat(Share::Root), Weave::One, [Style::Ascending; 2]),
    (
        Needs::List,
        Fold::None,
        Weave::Phases(Share::Sixteenths(8), Share::ALL),
        [Style::HIGHEST, Style::LOWEST],
    ),
    (Needs::Letters, Fold::None, Weave::Phases(Share::Few(1), Share::ALL), [Style::HIGHEST, Style::LOWEST]),
    plain(Needs::Numbers, Style::Near { anchor: Anchor::High, spread: 9 }),
    plain(Needs::List, Style::Runs),
    plain(Needs::Numbers, Style::Whole),
];

/// Graphs and lists take turns, and the shapes that catch the most come first.
pub fn shapes(schema: &Schema, dice: &mut Dice) -> Vec<Design> {
    let outlines = Outline::of_every_form().filter(|_| schema.fields.iter().any(Field::is_graph_part));
    let mut graphs: Vec<Design> = outlines.map(|outline| of_graph(schema, outline, dice)).collect();
    if !graphs.is_empty() && schema.fields.iter().any(|field| field.role == SizeRole::Edges) {
        let mut dense = graphs[1].clone();
        let others = schema.fields.iter().filter(|field| matches!(field.role, SizeRole::Length { .. }));
        others.for_each(|vertices| dense.lengths[vertices.id] = Share::Root);
        graphs.push(dense);
    }

    let of_use =
        SHAPES.iter().filter(|(needs, ..)| schema.fields.iter().any(|field| needs.is_met_by(field, schema)));
    let mut lists: Vec<Design> = of_use.map(|shape| of_lists(schema, shape, dice)).collect();
    if schema.fields.iter().filter(|field| holds_values(field)).count() > 1 {
        // The widest range of a query, or the lightest item with the highest price.
        let ends = [0, 1].map(|first| Design::fullest(schema, dice, |field| ENDS[(field.id + first) % 2]));
        lists.splice(lists.len().min(1)..lists.len().min(1), ends);
    }

    let mut places: Vec<(usize, Design)> = (0..).zip(graphs).chain((0..).step_by(2).zip(lists)).collect();
    places.sort_by_key(|(place, _)| *place);
    places.into_iter().map(|(_, design)| design).collect()
}

impl Needs {
    fn is_met_by(self, field: &Field, schema: &Schema) -> bool {
        holds_values(field)
            && match self {
                Needs::List => true,
                Needs::Numbers => field.is_number(),
                Needs::Letters => field.is_string(),
                Needs::Grid => field.depth > 1,
                Needs::Target => {
                    field.is_number() && schema.fields[..field.id].last().is_some_and(is_single_value)
                }
            }
    }
}

fn is_single_value(field: &Field) -> bool {
    field.depth == 0 && field.role == SizeRole::Value && field.is_number()
}

fn holds_values(field: &Field) -> bool {
    field.depth > 0 && !field.is_graph_part() && !field.is_unprinted()
}

fn of_lists(schema: &Schema, &(needs, fold, weave, styles): &Shape, dice: &mut Dice) -> Design {
    // A bound is more likely than a random target to divide evenly.
    let others = if matches!(needs, Needs::Target) { Style::HIGHEST } else { Style::Uniform };
    let mut design = Design::fullest(schema, dice, |_| others);
    for field in schema.fields.iter().filter(|field| needs.is_met_by(field, schema)) {
        design.motifs[field.id] =
            Motif::woven(fold, weave, styles.map(|style| Series::new(style, dice.word())));
    }
    // A pattern as long as its text has only one place to be.
    if schema.fields.iter().filter(|field| field.is_string()).count() > 1 {
        let is_chosen =
            |field: &&Field| matches!(field.role, SizeRole::Length { .. }) && field.range.has_two_ends;
        schema
            .fields
            .iter()
            .filter(is_chosen)
            .skip(1)
            .for_each(|later| design.lengths[later.id] = Share::Sixteenths(8));
    }
    design
}

/// Single numbers, such as a start and a goal, lie at opposite ends. A route that has no shortcut is the heaviest.
fn of_graph(schema: &Schema, outline: Outline, dice: &mut Dice) -> Design {
    let singles = || schema.fields.iter().filter(|field| is_single_value(field));
    let style = |field: &Field| match singles().position(|single| single.id == field.id) {
        Some(position) if singles().count() > 1 => ENDS[position.min(1)],
        _ if outline.is_one_route() => Style::HIGHEST,
        _ => Style::Uniform,
    };
    let mut design = Design { outline, ..Design::fullest(schema, dice, style) };
    design.suit_weights_to_form(schema);
    design
}
