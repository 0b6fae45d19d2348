//! One description as a C++ function, which takes the steps that `read/` takes.

use super::expression::{expression, integer, literal, variable};
use super::rule::CppRule;
use crate::description::model::{
    BagUse, Class, End, Expr, Field, FieldId, Huge, HugeEnd, Interval, Kind, RuleId, Span, Spelling,
};
use crate::description::rules::spelling::brackets;
use crate::description::schema::{Block, Count, Instruction, Item, Schema, first_word};

/// Of a rule that is quoted in a message.
const LONGEST_QUOTE: usize = 80;

pub fn write(name: &str, schema: &Schema) -> String {
    let mut function = Function { schema, text: String::new(), depth: 0 };
    for line in schema.source.trim().lines() {
        // A comment that ended in a backslash would swallow the next line.
        let line = line.replace(char::is_control, " ");
        function.line(format!("// {}", line.trim_end_matches(['\\', '/', ' '])));
    }
    function.nested(format!("void {name}(bool strictly)"), |function| {
        function.declare();
        function.line("start_reading(strictly);");
        function.items(&schema.items);
        function.line("finish_reading();");
    });
    function.text + "\n"
}

struct Function<'a> {
    schema: &'a Schema,
    text: String,
    depth: usize,
}

impl<'a> Function<'a> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn nested(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    fn of(&self, expr: &Expr) -> String {
        expression(self.schema, expr)
    }

    fn name(&self, id: FieldId) -> String {
        variable(&self.schema.fields[id])
    }

    fn rule(&self, id: RuleId) -> CppRule<'a> {
        CppRule { schema: self.schema, id }
    }

    fn quote(&self, span: Span) -> String {
        let words: Vec<&str> = self.schema.quote(span).split_whitespace().collect();
        words.join(" ").chars().take(LONGEST_QUOTE).collect()
    }

    /// A failure blames the field's latest value.
    fn require_of(&mut self, field: &Field, condition: String, span: Span) {
        let rule = literal(self.quote(span).as_bytes());
        self.line(format!("REQUIRE({condition}, {}.breaks({rule}));", variable(field)));
    }

    fn require(&mut self, condition: String, span: Span) {
        let why = literal(format!("`{}` does not hold", self.quote(span)).as_bytes());
        self.line(format!("REQUIRE({condition}, {why});"));
    }

    fn declare(&mut self) {
        for field in &self.schema.fields {
            let class = if matches!(field.kind, Kind::Bag { .. }) { "Bag" } else { "Name" };
            self.line(format!("{class} {}({});", variable(field), literal(field.name.as_bytes())));
        }
        for id in 0..self.schema.rules.len() {
            self.line(format!("{} {};", self.rule(id).class(), self.rule(id).variable()));
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Word(word) => self.line(format!("word({});", literal(word.as_bytes()))),
                Item::Field(id) => self.field(&self.schema.fields[*id]),
                Item::EndLine => self.line("end_line();"),
                Item::Block(block) => self.block(block),
                Item::Instruction(Instruction::Empty(bag)) => self.line(self.name(*bag) + ".make_empty();"),
                Item::Instruction(Instruction::Drop(bag, _)) => self.line(self.name(*bag) + ".drop();"),
                Item::Instruction(Instruction::Guard(test, span)) => self.require(self.of(test), *span),
            }
        }
    }

    fn field(&mut self, field: &Field) {
        let name = variable(field);
        self.line(format!("{name}.start({});", field.size.as_ref().map_or("1".into(), |size| self.of(size))));
        self.open(&field.opens, field);
        match field.size {
            Some(_) => {
                let head = format!("for ({name}.index = 1; {name}.index <= {name}.size; {name}.index++)");
                self.nested(head, |function| function.value(field));
            }
            None => self.value(field),
        }
        if field.is_stored || field.is_quoted {
            self.line(format!("{name}.finish();"));
        }
        self.close(&field.opens);
    }

    /// Before the first element of an array, or the first pass of a counter's block.
    fn open(&mut self, rules: &[RuleId], owner: &Field) {
        for &id in rules {
            self.line(format!("{} = {}();", self.rule(id).variable(), self.rule(id).class()));
        }
        for recall in &owner.recalls {
            self.line(format!("{}.value = {};", self.name(recall.holder), self.of(&recall.first)));
        }
    }

    fn close(&mut self, rules: &[RuleId]) {
        for &id in rules {
            if let Some(condition) = self.rule(id).closes() {
                self.require(condition, self.schema.rules[id].span);
            }
        }
    }

    fn value(&mut self, field: &Field) {
        let name = variable(field);
        let read_number = format!("{name}.value = {name}.read_number({});", field.range.places);
        match &field.kind {
            Kind::Pick(texts) => {
                let texts: Vec<String> = texts.iter().map(|text| literal(text.as_bytes())).collect();
                // Two bare literals would be taken for the ends of one string.
                self.line(format!(
                    "{name}.value = {name}.read_one_of({{std::string({})}});",
                    texts.join("), std::string(")
                ));
            }
            Kind::Letters(class) => self.letters(field, class),
            Kind::Quote(array) => {
                self.line(format!("{name}.read();"));
                self.line(format!("{name}.value = number_of({name}.token);"));
                self.require_of(
                    field,
                    format!("{}.members.count({name}.value)", self.name(*array)),
                    field.range.span,
                );
            }
            Kind::Member(array) => {
                self.line(read_number);
                self.require_of(
                    field,
                    format!("{}.members.count({name}.value)", self.name(*array)),
                    field.range.span,
                );
                self.limit(field, &format!("{name}.value"));
            }
            Kind::Number | Kind::Bag { .. } | Kind::Counter { .. } => {
                self.line(read_number);
                self.range(field, &format!("{name}.value"));
            }
        }
        self.admit(field);
        self.recall(field, &[Item::Field(field.id)]);
    }

    fn letters(&mut self, field: &Field, class: &Class) {
        let name = variable(field);
        let letters = literal(&class.letters);
        self.line(format!("{name}.read();"));
        self.line(format!("{name}.length = {name}.token.size();"));
        self.range(field, &format!("{name}.length"));
        let spelling = match &class.spelling {
            Spelling::Free => None,
            Spelling::Covering => Some(format!("{name}.has_all_of({letters})")),
            Spelling::Balanced => {
                Some(format!("{name}.is_balanced({})", literal(brackets::pairs(class).as_flattened())))
            }
            Spelling::Overlapping { other, end } => {
                let method = if *end == End::Front { "starts_like" } else { "ends_like" };
                Some(format!("{name}.{method}({}.token)", self.name(*other)))
            }
            Spelling::ByPlace(places) => {
                let fits = |(place, allowed): (usize, &Vec<u8>)| {
                    format!(
                        "std::string({}).find({name}.token[{place}]) != std::string::npos",
                        literal(allowed)
                    )
                };
                Some(places.iter().enumerate().map(fits).collect::<Vec<_>>().join(" && "))
            }
            Spelling::Integer(huge) => Some(self.between(&name, huge)),
        };
        for condition in [format!("{name}.is_made_of({letters})")].into_iter().chain(spelling) {
            self.require_of(field, condition, field.range.span);
        }
        self.line(format!("{name}.value = number_of({name}.token);"));
    }

    fn between(&self, name: &str, huge: &Huge) -> String {
        let spell = |end: &HugeEnd| match end {
            HugeEnd::Written(digits) => literal(digits.as_bytes()),
            HugeEnd::Named(field) => self.name(*field) + ".token",
            HugeEnd::Computed(expr) => format!("spelled({})", self.of(expr)),
        };
        let limit = huge.limit.map(|limit| [limit.lo, limit.hi].map(|end| format!("\"{end}\"")));
        let ranges = [huge.ends.each_ref().map(spell)].into_iter().chain(limit);
        ranges.map(|[lo, hi]| format!("{name}.is_between({lo}, {hi})")).collect::<Vec<_>>().join(" && ")
    }

    fn range(&mut self, field: &Field, value: &str) {
        let range = &field.range;
        let step = if range.step.constant() == Some(1) {
            String::new()
        } else {
            format!(", {}", self.of(&range.step))
        };
        let mut condition =
            format!("in_range({value}, {}, {}{step})", self.of(&range.lo), self.of(&range.hi));
        if range.is_even {
            condition += &format!(" && {value} % 2 == 0");
        }
        if range.prime {
            condition += &format!(" && is_prime({value})");
        }
        self.require_of(field, condition, range.span);
        self.limit(field, value);
    }

    /// What a `set` leaves.
    fn limit(&mut self, field: &Field, value: &str) {
        let Interval { lo, hi } = field.range.limit;
        if field.range.limit != Interval::ALL {
            let why = format!("{}.breaks(\"the subtask's range\")", variable(field));
            self.line(format!("REQUIRE(in_range({value}, {}, {}), {why});", integer(lo), integer(hi)));
        }
    }

    /// Has its store, its condition, its rules and its bag take in the value.
    fn admit(&mut self, field: &Field) {
        let name = variable(field);
        if field.is_stored || field.is_quoted {
            self.line(format!("{name}.keep_{}();", if field.size.is_some() { "value" } else { "letters" }));
        }
        if let Some((test, span)) = &field.condition {
            self.require_of(field, self.of(test), *span);
        }
        for &id in &field.feeds {
            self.require_of(field, self.rule(id).takes(field), self.schema.rules[id].span);
        }
        let Some((bag, usage)) = field.bag else { return };
        let call = |method: &str| format!("{}.{method}({name}.value)", self.name(bag));
        let (condition, change) = match usage {
            BagUse::Add { to_a_set } => (to_a_set.then(|| format!("!{}", call("has"))), Some(call("put"))),
            BagUse::Remove => (Some(call("has")), Some(call("remove"))),
            BagUse::Read => (Some(call("has")), None),
        };
        condition.into_iter().for_each(|condition| self.require_of(field, condition, field.range.span));
        change.into_iter().for_each(|change| self.line(change + ";"));
    }

    /// After an element, or a pass, that had these items.
    fn recall(&mut self, owner: &Field, items: &[Item]) {
        for recall in &owner.recalls {
            let has_come = |&&source: &&FieldId| {
                items.iter().any(|item| matches!(item, Item::Field(id) if *id == source))
            };
            if let Some(&source) = recall.sources.iter().find(has_come) {
                self.line(format!("{}.value = {}.value;", self.name(recall.holder), self.name(source)));
            }
        }
    }

    fn block(&mut self, block: &Block) {
        let counter = &self.schema.fields[block.counter];
        let name = variable(counter);
        let goes_on = match &block.count {
            Count::Exactly(count) => {
                self.line(format!("{name}.start({});", self.of(count)));
                format!("{name}.index <= {name}.size")
            }
            Count::Until(Some(line)) => format!("!closes({})", literal(line.as_bytes())),
            Count::Until(None) => "!sees_the_end()".into(),
        };
        let is_counted = matches!(block.count, Count::Exactly(_));
        self.open(&block.rules, counter);
        self.nested(format!("for ({name}.index = 1; {goes_on}; {name}.index++)"), |function| {
            function.line(format!("size_t start_of_{name} = position;"));
            function.pass(block, counter);
            function.line(format!("finish_pass(start_of_{name}, {is_counted});"));
        });
        if !is_counted && !counter.is_open_ended() {
            self.line(format!("{name}.token = spelled({name}.index - 1);"));
            self.range(counter, &format!("({name}.index - 1)"));
        }
        self.close(&block.rules);
    }

    fn pass(&mut self, block: &Block, counter: &Field) {
        if let [only] = &block.alternatives[..] {
            self.items(only);
            return self.recall(counter, only);
        }
        for (choice, items) in block.alternatives.iter().enumerate() {
            let word = literal(first_word(items).map_or(&[], |word| word.as_bytes()));
            let head = format!("{}if (sees({word}))", if choice > 0 { "else " } else { "" });
            self.nested(head, |function| {
                function.line(format!("{}.value = {choice};", variable(counter)));
                function.admit(counter);
                function.items(items);
                function.recall(counter, items);
            });
        }
        self.line("else reject(\"the line is of none of its kinds\");");
    }
}
