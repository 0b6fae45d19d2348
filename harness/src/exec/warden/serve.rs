//! What a warden process does.

use std::convert::Infallible;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use crate::exec::limits::Usage;
use crate::exec::os::channel::{self, Socket};
use crate::exec::os::process::{self, Children, Reaped};
use crate::exec::os::{files, signals, tree};
use crate::exec::wire::{Exit, Order};
use crate::support::paths::OURS;

/// Serves the socket on stdin until it closes, with a scratch folder made inside `parent`.
pub fn serve(parent: &Path) -> io::Result<()> {
    let (harness, alarm) = (channel::stdin_socket()?, signals::alarm_on_child_exit()?);
    process::adopt_orphans()?;
    let folder = match tempfile::TempDir::with_prefix_in(OURS, parent) {
        Ok(folder) => folder.keep(),
        Err(error) => return channel::send(&harness, &Err::<(), _>(error.to_string()), &[]),
    };
    let _closed = take_orders(&harness, &alarm, &folder);
    files::remove_tree(&folder);
    Ok(())
}

fn take_orders(harness: &Socket, alarm: &Socket, folder: &Path) -> io::Result<Infallible> {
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
        exit.write(harness)?;
    }
}

fn wait_for(pid: i32, harness: &Socket, mut alarm: &Socket) -> io::Result<Reaped> {
    loop {
        let ready = channel::wait(&[harness, alarm], &[], Duration::MAX)?;
        if ready[0] {
            // Not yet reaped, so the id is still the program's own.
            process::kill_group(pid);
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
    if !cfg!(target_os = "linux") {
        process::kill_group(program);
    }
    loop {
        match process::reap(false) {
            Children::None => return,
            Children::Reaped(_) => {}
            Children::Running => {
                let children = tree::children(std::process::id() as i32);
                children.iter().copied().for_each(process::kill);
                process::reap(!children.is_empty());
            }
        }
    }
}
