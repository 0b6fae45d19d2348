//! Things that make later runs faster, and take longer to make than one run saves. So they are made
//! after a verdict, and only once a second run has missed them.

use anyhow::Result;

use super::Toolchain;
use super::cache::{Entry, Key};
use super::class_archive::ClassArchive;
use super::header::Header;
use super::workshop::Workshop;

#[derive(Clone, PartialEq, Eq)]
pub enum Shortcut {
    Header(Header),
    Classes(ClassArchive),
}

impl Shortcut {
    fn key(&self) -> Key {
        match self {
            Shortcut::Header(header) => header.key(),
            Shortcut::Classes(archive) => archive.key(),
        }
    }
}

impl Toolchain {
    pub(super) fn take_shortcut(&self, shortcut: Shortcut) -> Option<Entry> {
        let entry = self.cache.find(&shortcut.key());
        let mut missed = self.missed.lock().unwrap();
        if entry.is_none() && !missed.contains(&shortcut) {
            missed.push(shortcut);
        }
        entry
    }

    /// `eager` also makes the shortcuts that no earlier run missed.
    pub fn prepare_for_next_time(&self, eager: bool, announce: impl Fn(&str)) -> Result<()> {
        for shortcut in self.missed.lock().unwrap().drain(..) {
            let wish = shortcut.key().with("missed");
            if !eager && self.cache.find(&wish).is_none() {
                self.cache.publish(&wish, &Workshop::open(&self.cache)?.product, Vec::new())?;
                continue;
            }
            match shortcut {
                Shortcut::Header(header) => {
                    announce("precompiling <bits/stdc++.h>, once, so that later builds are fast");
                    header.precompile(&self.cache)?;
                }
                Shortcut::Classes(archive) => {
                    announce("archiving the JVM's classes, once, so that later runs start sooner");
                    archive.make(&self.cache)?;
                }
            }
        }
        Ok(())
    }
}
