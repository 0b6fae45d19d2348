//! Files on Windows.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use serde::{Deserialize, Serialize};
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION, GENERIC_READ,
};
use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_ATTRIBUTE_TEMPORARY, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_DELETE_ON_CLOSE, FILE_LIST_DIRECTORY, FILE_READ_ATTRIBUTES, FILE_SHARE_DELETE, FILE_SHARE_READ,
    FILE_SHARE_WRITE, FILE_WRITE_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandle,
    GetFileInformationByHandleEx, GetShortPathNameW, ReOpenFile,
};

use super::call::{checked, owned, wide};
use crate::support::paths::OURS;

/// Making one takes a right that few users have.
pub const HAS_LINKS: bool = false;

const SHARE_ALL: u32 = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
const PATIENCE: Duration = Duration::from_secs(2);
/// In UTF-16 units.
const LONGEST_PATH: usize = 32_768;

/// Changes whenever a file is written or replaced, even by a tool that puts its date back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    index: (u32, u32),
    len: u64,
    changed: i64,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        Stamp::of_open(&open_anything(path, FILE_READ_ATTRIBUTES, SHARE_ALL).ok()?).ok()
    }

    fn of_open(file: &File) -> io::Result<Stamp> {
        let mut identity = BY_HANDLE_FILE_INFORMATION::default();
        let mut dates = FILE_BASIC_INFO::default();
        let size = size_of_val(&dates) as u32;
        // SAFETY: each structure is the one that its call fills.
        unsafe {
            checked(GetFileInformationByHandle(file.as_raw_handle(), &mut identity))?;
            checked(GetFileInformationByHandleEx(
                file.as_raw_handle(),
                FileBasicInfo,
                (&raw mut dates).cast(),
                size,
            ))?;
        }
        Ok(Stamp {
            index: (identity.nFileIndexHigh, identity.nFileIndexLow),
            len: u64::from(identity.nFileSizeHigh) << 32 | u64::from(identity.nFileSizeLow),
            // FAT keeps no date of change.
            changed: if dates.ChangeTime > 0 { dates.ChangeTime } else { dates.LastWriteTime },
        })
    }

    pub fn is_older_than(&self, other: &Stamp) -> bool {
        self.changed < other.changed
    }
}

/// A folder too.
fn open_anything(path: &Path, access: u32, sharing: u32) -> io::Result<File> {
    File::options()
        .access_mode(access)
        .share_mode(sharing)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

pub fn is_still_at(file: &File, path: &Path) -> bool {
    Stamp::of_open(file).is_ok_and(|own| Stamp::of(path).is_some_and(|there| there.index == own.index))
}

/// Keeps [`remove_unless_held`] from it while the handle is open. It can still be renamed.
pub fn hold_folder(path: &Path) -> io::Result<File> {
    open_anything(path, FILE_LIST_DIRECTORY | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES, SHARE_ALL)
}

/// An open that does not share reading fails while anyone holds the folder, and keeps new holders out. It would
/// keep the removal out too, so the folder is first moved into `trash`.
pub fn remove_unless_held(path: &Path, trash: &Path) {
    let Ok(sole) = open_anything(path, FILE_LIST_DIRECTORY, SHARE_ALL & !FILE_SHARE_READ) else { return };
    let Ok(bin) = tempfile::TempDir::with_prefix_in(OURS, trash) else { return };
    let _ = fs::rename(path, bin.path().join("evicted"));
    drop(sole);
}

/// A virus scanner, an indexer or a process that is just ending may hold a file open for a moment.
pub fn patiently<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let began = Instant::now();
    loop {
        let result = change();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error).map(|code| code as u32);
        let is_held =
            matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_DIR_NOT_EMPTY));
        if !is_held || began.elapsed() > PATIENCE {
            return result;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

pub fn remove_tree(folder: &Path) {
    let _ = patiently(|| fs::remove_dir_all(folder));
}

/// As a tool printed it: older ones write in the system's code page.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8(bytes).map(PathBuf::from).unwrap_or_else(|error| {
        let bytes = error.as_bytes();
        let mut units = vec![0; bytes.len()];
        let len = bytes.len() as i32;
        // SAFETY: both lengths are the buffers' own, and no byte becomes more than one unit.
        let count = unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), len, units.as_mut_ptr(), len) };
        OsString::from_wide(&units[..count.max(0) as usize]).into()
    })
}

/// MinGW and Java lose letters that the system's code page lacks, so such a path is given by its short name.
pub fn name_for_any_tool(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path;
    }
    let mut short = vec![0; LONGEST_PATH];
    // SAFETY: the name ends in a zero, and the length is the buffer's.
    match unsafe { GetShortPathNameW(wide(&path).as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) } as usize
    {
        len @ 1..LONGEST_PATH => OsString::from_wide(&short[..len]).into(),
        _ => path,
    }
}

pub fn is_executable(_: &Path) -> bool {
    true
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn make_public_script(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn link(_target: &Path, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_machine_code(path: &Path) -> bool {
    let mut start = [0; 2];
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe"))
        && File::open(path).and_then(|file| read_at(&file, &mut start, 0)).is_ok()
        && start == *b"MZ"
}

/// A file that stays in the system's cache while there is room, and vanishes with its last handle.
pub fn file_in_memory() -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true).share_mode(SHARE_ALL);
    options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE).attributes(FILE_ATTRIBUTE_TEMPORARY);
    let file = tempfile::Builder::new().prefix(OURS).disable_cleanup(true).make(|path| options.open(path))?;
    Ok(file.into_file())
}

/// The same file, read-only.
pub fn reopen(file: &File) -> io::Result<File> {
    // SAFETY: the handle that it gives is new.
    unsafe { owned(ReOpenFile(file.as_raw_handle(), GENERIC_READ, SHARE_ALL, 0)) }.map(File::from)
}

/// This and [`write_at`] move the file's position.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let is_whole = bytes.is_empty() || file.seek_read(bytes, offset)? == bytes.len();
    if is_whole { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    if file.seek_write(bytes, offset)? == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
}
