//! Things that make later runs faster, and take longer to make than one run saves. So they are made
//! after a verdict, and only once a second run has missed them.

use std::sync::Mutex;

use anyhow::Result;

use super::build_dir::BuildDir;
use super::cache::{Cache, Entry, Key};
use super::environment::Environment;

pub trait Shortcut: Send {
    fn key(&self) -> Key;

    fn announcement(&self) -> &'static str;

    /// A tool that cannot make it leaves the entry without it, so that no later run waits for another try.
    fn make(&self, dir: &mut BuildDir) -> Result<()>;
}

/// Shortcuts that would each have served one build, the best first.
struct Miss {
    choices: Vec<Box<dyn Shortcut>>,
    had_a_lesser_one: bool,
}

pub struct Shortcuts {
    cache: Cache,
    misses: Mutex<Vec<Miss>>,
}

impl Shortcuts {
    pub fn new(cache: Cache) -> Shortcuts {
        Shortcuts { cache, misses: Mutex::default() }
    }

    /// The first of `choices` that has been made, and its position.
    pub fn take_first(&self, choices: Vec<impl Shortcut + 'static>) -> Option<(usize, Entry)> {
        let found = choices
            .iter()
            .enumerate()
            .find_map(|(index, choice)| Some((index, self.cache.find(&choice.key())?)));
        let better = choices.into_iter().take(found.as_ref().map_or(usize::MAX, |&(index, _)| index));
        let choices: Vec<_> = better.map(|choice| Box::new(choice) as Box<dyn Shortcut>).collect();
        let mut misses = self.misses.lock().unwrap();
        if choices.first().is_some_and(|best| misses.iter().all(|miss| miss.choices[0].key() != best.key())) {
            misses.push(Miss { choices, had_a_lesser_one: found.is_some() });
        }
        found
    }

    pub fn make_missed(&self, environment: &Environment, eager: bool, announce: impl Fn(&str)) -> Result<()> {
        let open = || BuildDir::open(&self.cache, environment);
        for Miss { choices, had_a_lesser_one } in self.misses.lock().unwrap().drain(..) {
            let mut due = None;
            for choice in choices.iter().rev() {
                let wish = choice.key().with("missed");
                match self.cache.find(&wish) {
                    Some(_) => due = Some(choice),
                    None => drop(open()?.publish(&wish, &[])?),
                }
            }
            let due = due.or(choices.first().filter(|_| eager && !had_a_lesser_one));
            if let Some(shortcut) = due.filter(|shortcut| self.cache.find(&shortcut.key()).is_none()) {
                announce(shortcut.announcement());
                let mut dir = open()?;
                shortcut.make(&mut dir)?;
                dir.publish(&shortcut.key(), &[])?;
            }
        }
        Ok(())
    }
}
