//! A whole input as a motif for each name, which can be made at any size. What is slow at a small size
//! can then be tried at the full one.

use super::dice::Dice;
use super::graph::{Form, Outline};
use super::motif::{Fold, Motif, Share, Weave};
use super::style::{Series, Style};
use crate::description::model::{Field, Kind, Pattern, SizeRole};
use crate::description::schema::Schema;

#[derive(Clone)]
pub struct Design {
    /// One for each field. A counter's motif picks its block's alternatives.
    pub(super) motifs: Vec<Motif>,
    /// How much of its bound each length takes.
    pub(super) lengths: Vec<Share>,
    pub(super) outline: Outline,
    pub(super) salt: u64,
}

/// One thing that a design decides.
#[derive(Clone, Copy)]
enum Trait<'a> {
    Length(&'a Field),
    Values(&'a Field),
    Graph,
}

impl Design {
    pub(in crate::description) fn random(schema: &Schema, constants: &[i128], dice: &mut Dice) -> Design {
        let motif = |field: &Field| {
            let is_bound = field.role == SizeRole::Extent && !dice.one_in(4);
            let style = match dice.below(8) {
                _ if is_bound => Style::HIGHEST,
                0..3 => return Motif::random(dice, field.has_rows(), constants),
                3..5 if schema.fields.len() > 3 => Style::Uniform,
                _ => Style::plain(dice, constants),
            };
            Motif::of(Series::new(style, dice.word()))
        };
        let motifs = schema.fields.iter().map(motif).collect();
        let length = |field: &Field| match field.role {
            SizeRole::Subcases => dice.pick(&[Share::Few(1), Share::ALL]),
            _ if dice.one_in(if field.has_rival { 2 } else { 6 }) => Share::random(dice),
            _ => Share::ALL,
        };
        let lengths = schema.fields.iter().map(length).collect();
        let mut design = Design { motifs, lengths, outline: Outline::spanning(dice), salt: dice.word() };
        design.suit_weights_to_form(schema);
        design
    }

    /// One subcase, with every length and every bound on later values at its most.
    pub(super) fn fullest(schema: &Schema, dice: &mut Dice, style: impl Fn(&Field) -> Style) -> Design {
        let motif = |field: &Field| {
            let style = match field.role {
                SizeRole::Extent if field.depth == 0 => Style::HIGHEST,
                _ if field.is_unprinted() => Style::Uniform,
                _ => style(field),
            };
            Motif::of(Series::new(style, dice.word()))
        };
        let motifs = schema.fields.iter().map(motif).collect();
        let length =
            |field: &Field| if field.role == SizeRole::Subcases { Share::Few(1) } else { Share::ALL };
        let lengths = schema.fields.iter().map(length).collect();
        Design { motifs, lengths, outline: Outline::spanning(dice), salt: dice.word() }
    }

    /// A funnel improves its hub at every step only if the path is light and each way off it lighter than the last.
    pub(super) fn suit_weights_to_form(&mut self, schema: &Schema) {
        let weights = schema.fields.iter().filter(|field| field.edge_of.is_some());
        for field in weights.filter(|_| self.outline.form == Form::Funnel) {
            let stripes = [Style::LOWEST, Style::Descending].map(|style| Series::new(style, self.salt));
            self.motifs[field.id] = Motif::woven(Fold::None, Weave::Rows, stripes);
        }
    }

    pub(in crate::description) fn varied(
        &self,
        schema: &Schema,
        constants: &[i128],
        dice: &mut Dice,
    ) -> Design {
        let (mut design, traits) = (Design { salt: dice.word(), ..self.clone() }, traits(schema));
        for _ in 0..dice.pick(&[1, 1, 1, 2, 3]).min(traits.len()) {
            match dice.pick(&traits) {
                Trait::Length(field) if dice.one_in(2) => design.lengths[field.id] = Share::ALL,
                Trait::Length(field) => design.lengths[field.id] = Share::random(dice),
                Trait::Values(field) => design.motifs[field.id].vary(dice, field.has_rows(), constants),
                Trait::Graph => {
                    design.outline.vary(dice);
                    design.suit_weights_to_form(schema);
                }
            }
        }
        design
    }

    /// A line for each thing that it decides.
    pub(in crate::description) fn words(&self, schema: &Schema) -> Vec<String> {
        let line = |own| match own {
            Trait::Graph => format!("the graph: {}", self.outline),
            Trait::Length(field) => {
                let name = match field.kind {
                    Kind::Letters(_) => format!("len({})", field.name),
                    Kind::Counter { .. } => "the number of blocks".to_owned(),
                    _ => field.name.clone(),
                };
                match self.lengths[field.id] {
                    Share::AllBut(_) => format!("{name}: the most"),
                    Share::Few(_) => format!("{name}: small"),
                    Share::Root => format!("{name}: the square root of the most"),
                    share => format!("{name}: {share} of the most"),
                }
            }
            Trait::Values(field) => {
                let motif = &self.motifs[field.id];
                let of = |noun| {
                    motif
                        .to_string()
                        .replace("the largest prime", "one value")
                        .replace("multiples of a hash table's size", "one value")
                        .replace("lowest", "first")
                        .replace("highest", "last")
                        .replace("value", noun)
                };
                match field.kind {
                    Kind::Counter { .. } => format!("the lines: {}", of("kind")),
                    Kind::Letters(_) => format!("{}: {}", field.name, of("letter")),
                    _ if field.depth > 0 => format!("{}: {motif}", field.name),
                    _ => format!("{}: {}", field.name, motif.first_style()),
                }
            }
        };
        traits(schema).into_iter().map(line).collect()
    }

    /// Those that lack one of its compositions.
    pub(in crate::description) fn simpler(&self, schema: &Schema) -> Vec<Design> {
        let mut designs = Vec::new();
        for own in traits(schema) {
            if let Trait::Values(field) = own {
                for motif in self.motifs[field.id].simpler() {
                    designs.push(self.clone());
                    designs.last_mut().unwrap().motifs[field.id] = motif;
                }
            }
        }
        designs
    }
}

fn traits(schema: &Schema) -> Vec<Trait<'_>> {
    let (mut traits, mut has_graph) = (Vec::new(), false);
    for field in &schema.fields {
        if field.is_graph_part() {
            traits.extend((!std::mem::replace(&mut has_graph, true)).then_some(Trait::Graph));
            continue;
        }
        if let Pattern::Corner(..) = field.pattern {
            continue;
        }
        let varies = !schema.declared.bounds(field.ranged()).is_point();
        traits.extend((field.role.is_length() && varies).then_some(Trait::Length(field)));
        let has_values = match field.kind {
            Kind::Counter { .. } => field.depth > 0,
            _ => field.is_string() || varies && !field.role.is_length(),
        };
        traits.extend(has_values.then_some(Trait::Values(field)));
    }
    traits
}
