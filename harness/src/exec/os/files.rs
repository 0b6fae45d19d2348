//! What the standard library leaves to each platform about files.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::support::blob::{Blob, LARGEST_IN_MEMORY};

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

/// A file that needs no disk, and vanishes with its last descriptor.
pub fn file_in_memory() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(descriptor) = rustix::fs::memfd_create("judge", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(descriptor.into());
    }
    tempfile::tempfile()
}

/// The same file, read-only where the platform allows.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd())).or_else(|_| file.try_clone())
}

pub fn contents(mut file: &File) -> io::Result<Blob> {
    let len = file.metadata()?.len();
    if len >= LARGEST_IN_MEMORY {
        return file.rewind().and_then(|()| Blob::collect(io::Read::take(file, len)));
    }
    let mut bytes = vec![0; len as usize];
    file.read_exact_at(&mut bytes, 0).map(|()| Blob::Memory(bytes))
}

pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}
