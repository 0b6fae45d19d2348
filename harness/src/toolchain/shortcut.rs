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

pub struct Shortcuts {
    cache: Cache,
    missed: Mutex<Vec<Box<dyn Shortcut>>>,
}

impl Shortcuts {
    pub fn new(cache: Cache) -> Shortcuts {
        Shortcuts { cache, missed: Mutex::default() }
    }

    pub fn take(&self, shortcut: impl Shortcut + 'static) -> Option<Entry> {
        let entry = self.cache.find(&shortcut.key());
        let mut missed = self.missed.lock().unwrap();
        if entry.is_none() && missed.iter().all(|other| other.key() != shortcut.key()) {
            missed.push(Box::new(shortcut));
        }
        entry
    }

    pub fn make_missed(&self, environment: &Environment, eager: bool, announce: impl Fn(&str)) -> Result<()> {
        for shortcut in self.missed.lock().unwrap().drain(..) {
            let (mut dir, wish) = (BuildDir::open(&self.cache, environment)?, shortcut.key().with("missed"));
            if eager || self.cache.find(&wish).is_some() {
                announce(shortcut.announcement());
                shortcut.make(&mut dir)?;
                dir.publish(&shortcut.key(), &[])?;
            } else {
                dir.publish(&wish, &[])?;
            }
        }
        Ok(())
    }
}
