//! A helper process that removes our scratch folders if we are killed: this binary, run again with [`ARGUMENT`].

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::LazyLock;

use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

use super::files::remove_tree;

const ARGUMENT: &str = "--internal-janitor";

/// With no janitor, all goes well unless we are killed.
pub fn entrust(folder: &Path) {
    static JANITOR: LazyLock<Option<ChildStdin>> = LazyLock::new(|| start().ok().flatten());
    if let (Some(mut janitor), Ok(name)) = (JANITOR.as_ref(), serde_json::to_string(folder)) {
        let _ = janitor.write_all(format!("{name}\n").as_bytes());
    }
}

/// It has no console to be closed with, and keeps no folder of the user's in use.
fn start() -> io::Result<Option<ChildStdin>> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(ARGUMENT).creation_flags(DETACHED_PROCESS).current_dir(env::temp_dir());
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.stdin)
}

/// Tells whether this process was a helper, whose work is now done.
pub fn serve_if_asked(arguments: &[OsString]) -> bool {
    if !matches!(arguments, [_, first] if first == ARGUMENT) {
        return false;
    }
    let mut folders: Vec<PathBuf> = Vec::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        folders.retain(|folder| folder.exists());
        folders.extend(serde_json::from_str(&line));
    }
    folders.iter().for_each(|folder| remove_tree(folder));
    true
}
