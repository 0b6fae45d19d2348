//! Splices local headers into a C or C++ source.
//!
//! The judge's macros are unknown, but for `LOCAL`. So a header is left out only where that rules it out,
//! or where an earlier copy is sure to have been compiled; otherwise its guard decides.
//!
//! A header that `__has_include` asks for is one that the judge lacks, as debugging headers are meant to be.
//! It stays out if the code has an `#else` for that, or if the caller has found that it can be spared.

mod condition;
mod file;
pub mod lexer;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use super::{Bundle, LocalOnly, Reached, check_growth, folder_of, identity};
use file::{Action, Directive, File, Header};
use lexer::CLexeme;

pub fn code_spans(text: &str) -> Vec<Range<usize>> {
    let tokens = lexer::tokens(text.as_bytes()).into_iter();
    tokens.filter(|token| token.kind != CLexeme::Comment).map(|token| token.span).collect()
}

pub fn splice(source: &Path, include: &[PathBuf], local: LocalOnly, spared: &[PathBuf]) -> Result<Bundle> {
    let mut splicer = HeaderSplicer { include, local, spared, ..HeaderSplicer::default() };
    splicer.splice(source)?;
    let HeaderSplicer { out, optional, mut left_out, files, .. } = splicer;
    left_out.retain(|header| !files.contains_key(header));
    Ok(Bundle { optional, left_out, ..Bundle::of(out) })
}

pub fn reach(source: &Path, include: &[PathBuf], reached: &mut Reached) {
    let mut pending = vec![source.to_owned()];
    while let Some(path) = pending.pop() {
        let Some(Ok(file)) = reached.add(&path).then(|| File::read(&path)) else { continue };
        for Directive { action, mentions, .. } in file.directives.iter().rev() {
            let included = if let Action::Include(header) = action { Some(header) } else { None };
            pending.extend(mentions.iter().chain(included).filter_map(|header| find(header, &path, include)));
        }
    }
}

fn find(header: &Header, includer: &Path, include: &[PathBuf]) -> Option<PathBuf> {
    let beside = || Some(folder_of(includer).join(&header.name)).filter(|path| path.is_file());
    match header.angled {
        // `<queue>` must not find the program compiled from queue.cpp.
        true => in_library(header, include).or_else(|| beside().filter(|_| !is_system(&header.name))),
        false => beside().or_else(|| in_library(header, include)),
    }
}

fn in_library(header: &Header, include: &[PathBuf]) -> Option<PathBuf> {
    include.iter().map(|folder| folder.join(&header.name)).find(|path| path.is_file())
}

/// Whether the compiler is likely to have this header itself; many write `"bits/stdc++.h"`.
fn is_system(name: &str) -> bool {
    const C_HEADERS: &str = "assert complex ctype errno fcntl fenv float inttypes iso646 limits locale malloc \
        math memory omp pthread setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib \
        string strings time unistd wchar wctype";
    !name.contains(['.', '/'])
        || ["bits/", "ext/", "sys/", "tr1/", "tr2/"].iter().any(|folder| name.starts_with(folder))
        || name.ends_with("intrin.h")
        || C_HEADERS.split(' ').any(|stem| name.strip_suffix(".h") == Some(stem))
}

/// The conditional branches around a place in the bundle, outermost first, each by a serial number.
type Branches = Vec<usize>;

type Answer = (Range<usize>, &'static str);

/// An open `#if`, as a judge will see it.
#[derive(Default)]
struct Conditional {
    has_been_taken: bool,
    is_skipping: bool,
}

#[derive(Default)]
struct HeaderSplicer<'a> {
    include: &'a [PathBuf],
    local: LocalOnly,
    spared: &'a [PathBuf],
    /// The headers that `__has_include` has asked for: those that went in, and the rest.
    optional: Vec<PathBuf>,
    left_out: Vec<PathBuf>,
    conditionals: Vec<Conditional>,
    out: String,
    files: HashMap<PathBuf, Rc<File>>,
    /// The files being spliced, each with the number of branches around it.
    open: Vec<(PathBuf, usize)>,
    branches: Branches,
    branches_seen: usize,
    /// For each guard macro, real or made up, the places where it is sure to be defined.
    guarded: HashMap<String, Vec<Branches>>,
    /// The guards made up for headers that say `#pragma once`.
    made_up: HashMap<PathBuf, String>,
    /// Each macro, with the files that define it.
    definers: HashMap<String, HashSet<PathBuf>>,
}

impl HeaderSplicer<'_> {
    fn splice(&mut self, path: &Path) -> Result<()> {
        let id = identity(path);
        let file = self.load(path, &id)?;
        let made_up = file.once.then(|| self.made_up_guard(&id));
        let guard = made_up.as_ref().or(file.guard.as_ref());
        let copies = guard.map(|guard| self.guarded.entry(guard.clone()).or_default());
        let is_first_copy = copies.as_ref().is_none_or(|copies| copies.is_empty());
        if let Some(copies) = copies {
            if copies.iter().any(|place| self.branches.starts_with(place)) {
                return Ok(());
            }
            copies.push(self.branches.clone());
        }
        check_growth(path, self.out.len(), self.open.len())?;

        // A first copy under no condition is the only copy, and needs no guard.
        let made_up = made_up.filter(|_| !is_first_copy || !self.branches.is_empty());
        if let Some(guard) = &made_up {
            self.out += &format!("#ifndef {guard}\n#define {guard}\n");
        }
        let outside = self.branches.clone();
        if file.guard.as_ref().is_some_and(|guard| self.is_defined_elsewhere(guard, &id)) {
            self.enter_branch();
        }
        self.open.push((id, self.branches.len()));
        self.copy(&file, path)?;
        self.open.pop();
        self.branches = outside;
        if made_up.is_some() {
            self.out += "#endif\n";
        }
        Ok(())
    }

    fn load(&mut self, path: &Path, id: &Path) -> Result<Rc<File>> {
        if !self.files.contains_key(id) {
            let file = File::read(path)?;
            if let Some(span) = file.unclosed.clone() {
                return Err(file.source.error(
                    span,
                    "this is never closed",
                    "it runs to the end of the file",
                ));
            }
            self.files.insert(id.to_owned(), Rc::new(file));
        }
        Ok(Rc::clone(&self.files[id]))
    }

    fn made_up_guard(&mut self, id: &Path) -> String {
        let number = self.made_up.len() + 1;
        self.made_up.entry(id.to_owned()).or_insert_with(|| format!("BUNDLED_ONCE_{number}")).clone()
    }

    fn is_defined_elsewhere(&self, name: &str, id: &Path) -> bool {
        self.definers.get(name).is_some_and(|files| files.iter().any(|file| file != id))
    }

    fn enter_branch(&mut self) {
        self.branches_seen += 1;
        self.branches.push(self.branches_seen);
    }

    fn copy(&mut self, file: &File, path: &Path) -> Result<()> {
        let text = &file.source.text;
        let mut copied = 0;
        let mut cut = |out: &mut String, span: &Range<usize>| {
            *out += &text[copied..span.start];
            copied = span.end;
        };
        for (position, directive) in file.directives.iter().enumerate() {
            let answers = self.answer_probes(file, position, path);
            let is_skipped = self.judge_skips(directive, &answers);
            if !(is_skipped && matches!(directive.action, Action::Define(_))) {
                self.follow(&directive.action);
            }
            match &directive.action {
                Action::PragmaOnce => cut(&mut self.out, &directive.span),
                Action::Include(_) if is_skipped => {}
                Action::Include(header) => {
                    if let Some(found) = self.resolve(header, file, path)? {
                        cut(&mut self.out, &directive.span);
                        self.include(&found, header, file)?;
                    }
                }
                Action::If | Action::Else => {
                    for (probe, answer) in answers {
                        cut(&mut self.out, &probe);
                        self.out += &format!("({answer})");
                    }
                }
                _ => {}
            }
        }
        self.out += &text[copied..];
        // A last line that is unfinished, or continued, must not swallow what comes next.
        while !self.out.ends_with('\n')
            || self.out[..self.out.len() - 1].trim_end_matches(' ').ends_with('\\')
        {
            self.out.push('\n');
        }
        Ok(())
    }

    /// Tracks the conditionals and macros that decide whether a header is sure to be in already.
    fn follow(&mut self, action: &Action) {
        if matches!(action, Action::Else | Action::EndIf) {
            self.branches.pop();
        }
        match action {
            Action::If | Action::Else => self.enter_branch(),
            Action::Define(name) => {
                let file = self.open.last().map(|(id, _)| id.clone());
                self.definers.entry(name.clone()).or_default().extend(file);
            }
            Action::Undefine(name) => drop(self.guarded.remove(name)),
            _ => {}
        }
    }

    /// The span and the value of each `__has_include` that asks for a local header.
    fn answer_probes(&mut self, file: &File, position: usize, path: &Path) -> Vec<Answer> {
        let directive = &file.directives[position];
        let mut answers = Vec::new();
        for header in
            directive.mentions.iter().filter(|_| matches!(directive.action, Action::If | Action::Else))
        {
            let Some(id) = find(header, path, self.include).map(|found| identity(&found)) else { continue };
            let is_there = self.local == LocalOnly::Spliced
                || self.files.contains_key(&id)
                || self.admit(id, file.has_alternative(position));
            answers.push((header.span.clone(), if is_there { "1" } else { "0" }));
        }
        answers
    }

    /// Whether a header that is asked for goes in. It gets the same answer each time.
    fn admit(&mut self, id: PathBuf, has_alternative: bool) -> bool {
        if !self.optional.contains(&id) && !self.left_out.contains(&id) {
            let stays_out = has_alternative || self.spared.contains(&id);
            if stays_out { &mut self.left_out } else { &mut self.optional }.push(id.clone());
        }
        self.optional.contains(&id)
    }

    /// Tracks the conditionals that are settled, and tells whether one rules out what comes next.
    fn judge_skips(&mut self, directive: &Directive, answers: &[Answer]) -> bool {
        match directive.action {
            Action::If => self.conditionals.push(Conditional::default()),
            Action::EndIf => drop(self.conditionals.pop()),
            _ => {}
        }
        if let (Action::If | Action::Else, Some(open)) = (&directive.action, self.conditionals.last_mut()) {
            let words = directive.words.iter().filter_map(|(start, word)| {
                match answers.iter().find(|(probe, _)| probe.contains(start)) {
                    Some((probe, answer)) => (probe.start == *start).then_some(*answer),
                    None => Some(word.as_str()),
                }
            });
            let lacks_local = self.local == LocalOnly::LeftOut && !self.definers.contains_key("LOCAL");
            let holds = condition::holds(&words.collect::<Vec<_>>(), lacks_local);
            open.is_skipping = open.has_been_taken || holds == Some(false);
            open.has_been_taken |= holds == Some(true);
        }
        self.conditionals.iter().any(|open| open.is_skipping)
    }

    /// The local file to splice, or `None` for a directive that stays as it is.
    fn resolve(&self, header: &Header, file: &File, path: &Path) -> Result<Option<PathBuf>> {
        let found = find(header, path, self.include);
        if found.is_none() && !header.angled && self.branches.is_empty() && !is_system(&header.name) {
            let cure = "add its folder to `include`, or write it in <> if the judge has it";
            return Err(file.source.error(
                header.span.clone(),
                format!("cannot find `{}`", header.name),
                cure,
            ));
        }
        Ok(found)
    }

    /// A file may include itself under a condition. Its second copy has to stop the cycle.
    fn include(&mut self, found: &Path, header: &Header, includer: &File) -> Result<()> {
        let id = identity(found);
        let copies: Vec<_> = self.open.iter().filter(|(open, _)| *open == id).collect();
        let [.., _, (_, branches)] = copies[..] else { return self.splice(found) };
        let title = format!("`{}` includes itself without end", header.name);
        if *branches == self.branches.len() {
            return Err(includer.source.error(header.span.clone(), title, "give that file `#pragma once`"));
        }
        self.out += &format!("#error {title}");
        Ok(())
    }
}
