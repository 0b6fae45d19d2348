//! Files on Linux and macOS.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use super::kernel::{file_in_memory, reopen};

pub const HAS_LINKS: bool = true;

/// Changes whenever a file is written or replaced, even by a tool that puts its date back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    len: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        let file = fs::metadata(path).ok()?;
        Some(Stamp { inode: file.ino(), len: file.len(), changed: (file.ctime(), file.ctime_nsec()) })
    }

    pub fn is_older_than(&self, other: &Stamp) -> bool {
        self.changed < other.changed
    }
}

pub fn is_still_at(file: &File, path: &Path) -> bool {
    let inode = |metadata: io::Result<Metadata>| metadata.ok().map(|metadata| metadata.ino());
    inode(file.metadata()).is_some_and(|own| inode(path.metadata()) == Some(own))
}

/// Keeps [`remove_unless_held`] from it while the file is open.
pub fn hold_folder(path: &Path) -> io::Result<File> {
    let folder = File::open(path)?;
    folder.lock_shared().map(|()| folder)
}

pub fn remove_unless_held(path: &Path, _trash: &Path) {
    let Ok(folder) = File::open(path) else { return };
    if folder.try_lock().is_ok() && is_still_at(&folder, path) {
        let _ = fs::remove_dir_all(path);
    }
}

/// Nobody can keep a file from being moved or removed by having it open.
pub fn patiently<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    change()
}

/// Every tool takes any name.
pub fn name_for_any_tool(path: PathBuf) -> PathBuf {
    path
}

pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

/// Lets the owner read, write and run it.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

/// Lets anyone run a file that is to be passed on.
pub fn make_public_script(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Whether the file starts as a program does. Its mode says little: on a Windows drive every file
/// is executable.
pub fn is_machine_code(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|file| file.read_exact_at(&mut start, 0)).is_ok()
        && matches!(&start, b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe")
}

/// Removes a folder, even if a program has locked itself out of parts of it.
pub fn remove_tree(folder: &Path) {
    fn unlock(folder: &Path) {
        let _ = make_executable(folder);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .for_each(|entry| unlock(&entry.path()));
    }
    if fs::remove_dir_all(folder).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        unlock(folder);
        let _ = fs::remove_dir_all(folder);
    }
}

pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}
