//! The files that a package puts in a program's working directory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use anyhow::{Context, Result};

use crate::problem::Placed;
use crate::support::blob::{Blob, EMPTY};

/// Each folder comes before its files.
#[derive(Default)]
pub struct Surroundings(Vec<(String, Blob)>);

pub static BARE: Surroundings = Surroundings(Vec::new());

impl Surroundings {
    pub fn load<'a>(files: impl IntoIterator<Item = &'a Placed>) -> Result<Surroundings> {
        let files: BTreeMap<_, _> = files.into_iter().map(|(name, path)| (name, path)).collect();
        let folders: BTreeSet<&str> =
            files.keys().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..=end])).collect();
        let read = files.iter().map(|(&name, path)| {
            let file = File::open(path).and_then(Blob::collect);
            Ok((name.clone(), file.with_context(|| format!("cannot read {}", path.display()))?))
        });
        let all = folders.into_iter().map(|name| Ok((name.into(), EMPTY.clone()))).chain(read);
        all.collect::<Result<_>>().map(Surroundings)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A job's `files`: those given, and each of these whose name is still free.
    pub fn with<'a>(&'a self, given: &[(&'a str, &'a Blob)]) -> Vec<(&'a str, &'a Blob)> {
        let own = self.0.iter().map(|(name, file)| (&**name, file));
        let free = own.filter(|(name, _)| given.iter().all(|(taken, _)| taken != name));
        given.iter().copied().chain(free).collect()
    }
}
