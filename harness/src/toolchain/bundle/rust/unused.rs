//! Cuts from a bundle the modules that nothing uses.
//!
//! It goes by names, as macros leave no surer way, and keeps a module when in doubt. What it gets wrong all
//! the same fails to compile, and the whole bundle is used instead.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{apply, with_spaces};
use super::outline::{self, Item, Kind, Use};
use super::syntax::{Token, tokens};

/// Code with one of these attributes acts without being named.
const SELF_STARTING: [&str; 5] =
    ["global_allocator", "no_mangle", "export_name", "link_section", "panic_handler"];
const STANDARD_CRATES: [&str; 3] = ["std", "core", "alloc"];

/// `None` if all are used. The modules that are written out in the solution's own `source` stay.
pub fn cut(bundle: &str, source: &str) -> Option<String> {
    let items = outline::items(bundle);
    let all = outline::flattened(&items);
    let mut usage = Usage { text: bundle, tokens: tokens(bundle), all, ..Usage::default() };
    usage.words.insert("main");
    usage.keep_items_of(&items);
    for written in outline::items(source).iter().filter(|item| !item.children().is_empty()) {
        let copies = items.iter().filter(|item| item.name == written.name);
        copies
            .flat_map(|copy| outline::flattened(std::slice::from_ref(copy)))
            .for_each(|item| usage.keep(item));
    }
    while usage.keep_more(&items) {}

    let unused = usage.all.iter().filter(|item| usage.is_optional(item) && !usage.is_kept(item));
    let cuts: Vec<_> = unused.map(|item| (with_spaces(bundle, item.span.clone()), String::new())).collect();
    (!cuts.is_empty()).then(|| apply(bundle, cuts))
}

#[derive(Default)]
struct Usage<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    all: Vec<&'a Item>,
    /// Where each item that is kept starts.
    kept: HashSet<usize>,
    /// Every word in those items.
    words: HashSet<&'a str>,
    /// The words there that could name a module or a macro.
    segments: HashSet<&'a str>,
}

impl<'a> Usage<'a> {
    fn is_kept(&self, item: &Item) -> bool {
        self.kept.contains(&item.span.start)
    }

    /// A module, or a `pub use` that only passes on what the bundle defines.
    fn is_optional(&self, item: &Item) -> bool {
        match &item.kind {
            Kind::Module(_) => true,
            Kind::Use(Use { is_public: true, globs, .. }) => {
                let words = self.words_in(&item.span);
                let is_ours = |word: &&str| {
                    self.named(word).any(|other| matches!(other.kind, Kind::Module(_) | Kind::Macro { .. }))
                };
                words.iter().any(is_ours)
                    && !words.iter().any(|word| STANDARD_CRATES.contains(word))
                    && globs.iter().all(|glob| self.named(glob).any(|other| !other.children().is_empty()))
            }
            _ => false,
        }
    }

    fn keep_items_of(&mut self, module: &'a [Item]) {
        for item in module {
            if !self.is_optional(item) {
                self.keep(item);
            }
        }
    }

    fn keep(&mut self, item: &'a Item) {
        self.kept.insert(item.span.start);
        if let Kind::Module(items) = &item.kind {
            return self.keep_items_of(items);
        }
        let tokens = &self.tokens[self.positions(&item.span)];
        let mut is_in_use = false;
        for (at, token) in tokens.iter().enumerate() {
            is_in_use = token.text == "use" || is_in_use && token.text != ";";
            let after: Vec<&str> = tokens[at + 1..].iter().take(2).map(|next| next.text).collect();
            let is_segment = is_in_use || matches!(after[..], [":", ":"] | ["!", ..]);
            let is_standard =
                at >= 3 && tokens[at - 1].text == ":" && STANDARD_CRATES.contains(&tokens[at - 3].text);
            if token.is_word() && is_segment && !is_standard {
                self.segments.insert(token.text);
            }
            // A format string may name a constant, as in "{MOD}".
            let captures = token.text.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
            self.words.extend(captures.chain([token.text]));
        }
    }

    /// Keeps what has come into use, with the modules around it, and tells whether there was any.
    fn keep_more(&mut self, module: &'a [Item]) -> bool {
        let mut has_grown = false;
        for item in module {
            let has_grown_inside = !self.is_only_for_tests(item) && self.keep_more(item.children());
            if !self.is_kept(item) && (has_grown_inside || self.is_optional(item) && self.is_used(item)) {
                self.keep(item);
                has_grown = true;
            }
            has_grown |= has_grown_inside;
        }
        has_grown
    }

    fn is_only_for_tests(&self, item: &Item) -> bool {
        item.conditions(self.text).contains("cfg(test)")
    }

    fn is_used(&self, item: &Item) -> bool {
        if let Kind::Use(import) = &item.kind {
            // What a module passes on cannot be reached before the module can.
            return self.is_in_kept_module(item) && self.brings_a_used_name(import, &mut HashSet::new());
        }
        let acts_unnamed = |inner: &Item| match &inner.kind {
            Kind::Module(_) => false,
            Kind::Macro { .. } => self.segments.contains(inner.name.as_str()),
            Kind::Impl { header } => self.are_all_kept(header.iter().flat_map(|span| self.words_in(span))),
            Kind::MacroCall => {
                let words = self.words_in(&inner.span);
                let macros =
                    item.children().iter().filter(|local| words.first() == Some(&local.name.as_str()));
                self.are_all_kept(macros.flat_map(|local| self.words_in(&local.span)).chain(words.clone()))
            }
            _ => self.words_in(&inner.span).iter().any(|word| SELF_STARTING.contains(word)),
        };
        self.segments.contains(item.name.as_str())
            || !self.is_only_for_tests(item) && item.children().iter().any(acts_unnamed)
    }

    fn is_in_kept_module(&self, item: &Item) -> bool {
        let holds_it = |module: &&&Item| module.children().iter().any(|inner| inner.span == item.span);
        self.all.iter().find(holds_it).is_none_or(|module| self.is_kept(module))
    }

    /// An `impl` can matter only once each type and trait of ours that it names is kept.
    fn are_all_kept(&self, mut words: impl Iterator<Item = &'a str>) -> bool {
        words.all(|word| {
            let is_definition = |item: &&Item| matches!(item.kind, Kind::Type | Kind::Trait { .. });
            let definitions: Vec<&Item> = self.named(word).filter(is_definition).collect();
            definitions.is_empty() || definitions.iter().any(|item| self.is_kept(item))
        })
    }

    /// `entered` has the modules that globs have led into so far.
    fn brings_a_used_name(&self, import: &Use, entered: &mut HashSet<usize>) -> bool {
        let is_used = |name: &String| {
            let members = self.named(name).flat_map(|item| match &item.kind {
                Kind::Trait { members } => &members[..],
                _ => &[],
            });
            members.chain([name]).any(|word| self.words.contains(word.as_str()))
        };
        let mut modules: Vec<&Item> = import.globs.iter().flat_map(|glob| self.named(glob)).collect();
        modules.retain(|module| entered.insert(module.span.start));
        import.names.iter().any(is_used)
            || modules.iter().flat_map(|module| module.children()).any(|item| match &item.kind {
                Kind::Use(inner) if inner.is_public && !inner.globs.is_empty() && !self.is_optional(item) => {
                    true
                }
                Kind::Use(inner) => inner.is_public && self.brings_a_used_name(inner, entered),
                Kind::MacroCall => self.words_in(&item.span).iter().any(|word| self.words.contains(word)),
                _ => !item.name.is_empty() && is_used(&item.name),
            })
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &'a Item> {
        self.all.iter().copied().filter(move |item| item.name == name)
    }

    fn words_in(&self, span: &Range<usize>) -> Vec<&'a str> {
        self.tokens[self.positions(span)]
            .iter()
            .filter(|token| token.is_word())
            .map(|token| token.text)
            .collect()
    }

    fn positions(&self, span: &Range<usize>) -> Range<usize> {
        let first_from = |offset: usize| self.tokens.partition_point(|token| token.span.start < offset);
        first_from(span.start)..first_from(span.end)
    }
}
