//! What a warden process does.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use super::channel::{self, Channel};
use super::process::{self, Children, Order, Reaped, WARDEN_ARGUMENT};
use super::{files, kernel, signals};
use crate::exec::limits::Usage;
use crate::exec::os::launch::Exit;
use crate::support::paths::OURS;

/// Tells whether this process was a warden, whose work is now done.
pub fn serve_if_asked(arguments: &[OsString]) -> bool {
    match arguments {
        [_, first, scratch_parent] if first == WARDEN_ARGUMENT => {
            // There is nobody left to tell of an error.
            let _ = serve(scratch_parent.as_ref());
            true
        }
        _ => false,
    }
}

/// Serves the socket on stdin until it closes, with a scratch folder made inside `parent`.
fn serve(parent: &Path) -> io::Result<()> {
    let harness = Channel::of(io::stdin().as_fd().try_clone_to_owned()?);
    let alarm = signals::alarm_on_child_exit()?;
    kernel::adopt_orphans();
    let folder = match tempfile::TempDir::with_prefix_in(OURS, parent) {
        Ok(folder) => folder.keep(),
        Err(error) => return channel::send(&harness, &Err::<(), _>(error.to_string()), &[]),
    };
    let _closed = take_orders(&harness, &alarm, &folder);
    files::remove_tree(&folder);
    Ok(())
}

fn take_orders(harness: &Channel, alarm: &Channel, folder: &Path) -> io::Result<Infallible> {
    channel::send(harness, &Ok::<_, ()>(folder.as_os_str()), &[])?;
    loop {
        let (Order::Start(launch, limits, service), descriptors) = channel::receive(harness)? else {
            continue;
        };
        let exit = match process::start(&launch, limits, service, folder, descriptors) {
            Ok(pid) => {
                let reaped = wait_for(pid, harness, alarm);
                sweep(pid);
                reaped.map(|Reaped { status, usage, .. }| Exit { status, usage, trouble: 0 })?
            }
            Err(error) => Exit { status: 0, usage: Usage::default(), trouble: process::error_number(&error) },
        };
        report(&exit, harness)?;
    }
}

fn report(exit: &Exit, mut harness: &Channel) -> io::Result<()> {
    let Usage { cpu, memory } = exit.usage;
    let fields = [exit.status.into(), cpu.as_micros() as i64, memory as i64, exit.trouble.into()];
    harness.write_all(fields.map(i64::to_ne_bytes).as_flattened())
}

fn wait_for(pid: i32, harness: &Channel, mut alarm: &Channel) -> io::Result<Reaped> {
    loop {
        let ready = channel::wait(&[harness, alarm], &[], Duration::MAX)?;
        if ready[0] {
            // Not yet reaped, so the id is still the program's own.
            process::kill_with_offspring(pid);
            channel::receive::<Order>(harness)?;
        }
        if ready[1] {
            let _ = alarm.read(&mut [0; 64])?;
        }
        while let Children::Reaped(reaped) = process::reap(false) {
            if reaped.pid == pid {
                return Ok(reaped);
            }
        }
    }
}

/// Kills every descendant, a generation at a time: each death hands us the next one as orphans.
/// Only our own unreaped children are signalled, so no id can have been reused.
fn sweep(program: i32) {
    if !kernel::adopts_orphans() {
        process::kill_group(program);
    }
    loop {
        match process::reap(false) {
            Children::None => return,
            Children::Reaped(_) => {}
            Children::Running => {
                let children = kernel::children(std::process::id() as i32);
                children.iter().copied().for_each(process::kill);
                process::reap(!children.is_empty());
            }
        }
    }
}
