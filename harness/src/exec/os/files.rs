//! What the standard library leaves to each system about files.

use std::fs::File;
use std::io::{self, Read, Seek};

pub use super::system::files::{HAS_LINKS, link, make_executable, make_public_script};
pub use super::system::files::{Stamp, is_executable, is_machine_code, is_still_at};
pub use super::system::files::{file_in_memory, read_at, reopen, write_at};
pub use super::system::files::{hold_folder, patiently, remove_tree, remove_unless_held};
pub use super::system::files::{name_for_any_tool, path_from_bytes};
use crate::support::blob::{Blob, LARGEST_IN_MEMORY};

pub fn contents(mut file: &File) -> io::Result<Blob> {
    let len = file.metadata()?.len();
    if len >= LARGEST_IN_MEMORY {
        return file.rewind().and_then(|()| Blob::collect(file.take(len)));
    }
    let mut bytes = vec![0; len as usize];
    read_at(file, &mut bytes, 0).map(|()| Blob::Memory(bytes))
}
