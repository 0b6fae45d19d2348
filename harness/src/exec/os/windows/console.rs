//! The console that we were started from: its Ctrl-C, and its shell.

use std::collections::HashMap;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};

use super::call::{checked, owned};
use crate::support::interrupt;
use crate::support::shell::Shell;

/// Launchers such as `pipx`'s and `just` stand between us and the shell.
const MOST_ANCESTORS: usize = 8;

/// Programs are started in groups of their own, for which Ctrl-C is off, so it reaches only us.
pub fn catch_interrupts() -> io::Result<()> {
    extern "system" fn note(_event: u32) -> i32 {
        // A second one is left to the system, which ends us at once. The jobs and the janitor then clean up.
        (!interrupt::SIGNALLED.swap(true, Relaxed)).into()
    }
    // SAFETY: the handler runs on a thread of its own, and only sets a flag.
    checked(unsafe { SetConsoleCtrlHandler(Some(note), 1) })
}

/// There is no Ctrl-Z.
pub fn time_suspended() -> Duration {
    Duration::ZERO
}

/// The nearest shell among our ancestors, or else the one that Windows opens by default.
pub fn users_shell() -> Shell {
    let processes = processes().unwrap_or_default();
    let ancestors =
        std::iter::successors(processes.get(&std::process::id()), |(parent, _)| processes.get(parent));
    let shell = |(_, name): &(u32, String)| match &name[..] {
        "cmd.exe" => Some(Shell::Cmd),
        "powershell.exe" => Some(Shell::PowerShell5),
        "pwsh.exe" => Some(Shell::Pwsh),
        "bash.exe" | "sh.exe" | "zsh.exe" => Some(Shell::Posix),
        _ => None,
    };
    ancestors.take(MOST_ANCESTORS).find_map(shell).unwrap_or(Shell::PowerShell5)
}

/// Each one's parent, and the name of its file in lower case.
fn processes() -> io::Result<HashMap<u32, (u32, String)>> {
    // SAFETY: the handle is new.
    let snapshot = unsafe { owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)) }?;
    let mut entry =
        PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..PROCESSENTRY32W::default() };
    let mut processes = HashMap::new();
    // SAFETY: the entry states its own size, here and below.
    let mut has_one = unsafe { Process32FirstW(snapshot.as_raw_handle(), &mut entry) };
    while has_one != 0 {
        let name =
            String::from_utf16_lossy(entry.szExeFile.split(|&unit| unit == 0).next().unwrap_or_default());
        processes.insert(entry.th32ProcessID, (entry.th32ParentProcessID, name.to_lowercase()));
        // SAFETY: as above.
        has_one = unsafe { Process32NextW(snapshot.as_raw_handle(), &mut entry) };
    }
    Ok(processes)
}
