//! Works out which fields decide an input's size, so that the generator can keep them small.

use crate::description::model::{Expr, Field, FieldId, Op, Recall, SizeRole};
use crate::description::schema::{Block, Count, Item, Schema};

pub fn assign(mut schema: Schema) -> Schema {
    let mut fields = schema.fields.clone();
    let mut finder = RoleFinder { schema: &schema, fields: &mut fields };
    finder.visit(&schema.items, 0, 0);
    // Backwards, so that a role reaches the bounds of a bound.
    schema.fields.iter().rev().for_each(|field| finder.pass_to_bounds(field));
    rivals(&schema).into_iter().for_each(|id| fields[id].has_rival = true);
    schema.fields.iter().flat_map(|owner| &owner.recalls).for_each(|recall| mark_drift(recall, &mut fields));
    schema.fields = fields;
    schema
}

struct RoleFinder<'a> {
    schema: &'a Schema,
    fields: &'a mut [Field],
}

impl RoleFinder<'_> {
    /// `depth` lists enclose the items, and `above` of those can grow. Returns how many such are nested in them.
    fn visit(&mut self, items: &[Item], above: u32, depth: u32) -> u32 {
        let heights = items.iter().map(|item| match item {
            Item::Field(id) => self.field(&self.schema.fields[*id], above, depth),
            Item::Block(block) => self.block(block, above, depth),
            Item::Word(_) | Item::EndLine | Item::Instruction(_) => 0,
        });
        heights.max().unwrap_or(0)
    }

    fn field(&mut self, field: &Field, above: u32, depth: u32) -> u32 {
        self.fields[field.id].depth = depth + u32::from(field.size.is_some()) + u32::from(field.is_string());
        let grows = |expr: &Expr| expr.constant().is_none();
        let is_string = field.is_string() && field.range.hi.constant() != Some(1);
        let is_list = field.size.as_ref().is_some_and(grows) && !field.is_graph_part();
        let height = u32::from(is_list) + u32::from(is_string);
        let role = SizeRole::Length { depth: above + height };
        if let Some(size) = field.size.as_ref().filter(|_| is_list) {
            self.give_all(size, role);
        }
        if is_string {
            self.give(field.id, role);
        }
        height
    }

    fn block(&mut self, block: &Block, above: u32, depth: u32) -> u32 {
        let is_fixed = matches!(block.count, Count::Exactly(Expr::Const(_)));
        let (own, depth) = (u32::from(!block.is_pack && !is_fixed), depth + u32::from(!block.is_pack));
        self.fields[block.counter].depth = if block.alternatives.len() > 1 { depth } else { 0 };
        let inner = block.alternatives.iter().map(|items| self.visit(items, above + own, depth));
        let height = own + inner.max().unwrap_or(0);
        let mut role =
            if block.is_pack { SizeRole::Subcases } else { SizeRole::Length { depth: above + height } };
        if let Some((rule, graph)) = block.graph(self.schema) {
            self.give_all(&graph.vertices, role);
            role = SizeRole::Edges;
            for item in block.alternatives.iter().flatten().filter(|_| !graph.shape.as_lists) {
                if let &Item::Field(id) = item {
                    self.fields[id].edge_of = (self.fields[id].depth == depth).then_some(rule);
                }
            }
        }
        match &block.count {
            Count::Exactly(count) => self.give_all(count, role),
            Count::Until(_) => self.give(block.counter, role),
        }
        height
    }

    fn pass_to_bounds(&mut self, field: &Field) {
        let role = self.fields[field.id].role;
        if role.is_length() {
            self.give_all(&field.range.lo, role);
        }
        for id in field.range.hi.mentions() {
            if self.fields[id].depth <= u32::from(self.fields[id].is_string()) {
                self.give(id, SizeRole::Extent);
            }
        }
    }

    fn give_all(&mut self, expr: &Expr, role: SizeRole) {
        let schema = self.schema;
        expr.visit(&mut |part| match part {
            Expr::Var(slot) if *slot == schema.fields[slot.field()].ranged() => self.give(slot.field(), role),
            Expr::Element { field, .. } => self.give(*field, role),
            _ => {}
        });
    }

    fn give(&mut self, id: FieldId, role: SizeRole) {
        self.fields[id].role = self.fields[id].role.max(role);
    }
}

/// The divisors in upper bounds, and all but the last name of each sum.
fn rivals(schema: &Schema) -> Vec<FieldId> {
    let mut rivals = Vec::new();
    for field in &schema.fields {
        field.range.hi.visit(&mut |part| {
            if let Expr::Binary(Op::Div | Op::Sub, operands, _) = part {
                rivals.extend(operands[1].mentions());
            }
        });
    }
    for rule in &schema.rules {
        if let Some(term) = rule.summand() {
            rivals.extend(term.mentions().into_iter().filter(|id| !rule.feeders.contains(id)));
        }
    }
    rivals
}

/// Marks the fields whose bounds lead from a `prev` to its source, on one side alone.
fn mark_drift(recall: &Recall, fields: &mut [Field]) {
    let last = recall.sources.iter().copied().max().unwrap_or_default();
    let follows = |expr: &Expr, leaders: &[FieldId]| expr.mentions().iter().any(|id| leaders.contains(id));
    for drift in [1, -1] {
        let ends = |field: &Field| {
            if drift > 0 {
                [field.range.lo.clone(), field.range.hi.clone()]
            } else {
                [field.range.hi.clone(), field.range.lo.clone()]
            }
        };
        let mut chain = vec![recall.holder];
        for field in fields.iter().take(last + 1).filter(|field| field.is_number()) {
            let [near, far] = ends(field);
            chain.extend((follows(&near, &chain) && !follows(&far, &chain)).then_some(field.id));
        }
        let mut needed = recall.sources.clone();
        for &id in chain[1..].iter().rev() {
            if needed.contains(&id) {
                needed.extend(ends(&fields[id])[0].mentions());
                fields[id].drift = drift;
            }
        }
    }
}
