//! A temporary folder that goes away however the harness ends, even if it is killed.

use std::path::Path;

use anyhow::Result;

/// It belongs to a warden that runs no program, and that removes it when this is dropped or the harness dies.
#[cfg(not(test))]
pub struct ScratchFolder(super::os::Warden);

#[cfg(not(test))]
impl ScratchFolder {
    pub fn inside(parent: &Path) -> Result<ScratchFolder> {
        super::os::Warden::new(parent).map(ScratchFolder)
    }

    pub fn path(&self) -> &Path {
        &self.0.folder
    }
}

/// A warden is this binary run again, which the binary of the unit tests cannot be.
#[cfg(test)]
pub struct ScratchFolder(tempfile::TempDir);

#[cfg(test)]
impl ScratchFolder {
    pub fn inside(parent: &Path) -> Result<ScratchFolder> {
        Ok(ScratchFolder(tempfile::tempdir_in(parent)?))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl ScratchFolder {
    pub fn new() -> Result<ScratchFolder> {
        ScratchFolder::inside(&std::env::temp_dir())
    }
}

impl std::fmt::Debug for ScratchFolder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.path().fmt(formatter)
    }
}
