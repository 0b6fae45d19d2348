//! What the harness and its helper processes say to each other over a socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Launch, Limits, Usage};

/// Holds the number of a fork server's socket. Also spelled in `fork_server.c` and `fork_server.py`.
pub const SERVER_SOCKET_VARIABLE: &str = "JUDGE_FORK_SERVER";

/// The size of a fork server's buffer.
const LONGEST_FORK_ORDER: usize = 4096;

/// Stdin, stdout, stderr, and a fork server's socket.
const MOST_DESCRIPTORS: usize = 4;

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with the program's descriptors, and is answered by one [`Exit`].
    Start(Launch, Limits),
    /// Ignored if the program has already ended.
    Kill,
}

/// How a run ended. Four native 64-bit integers, so that C and Python write it with no library.
pub struct Exit {
    pub status: i32,
    pub usage: Usage,
    /// From a warden, the `errno` of a failed start. From a fork server, 1 if it is no longer clean.
    pub trouble: i32,
}

impl Exit {
    pub fn write(&self, mut socket: &UnixStream) -> io::Result<()> {
        let Usage { cpu, memory } = self.usage;
        let fields = [self.status.into(), cpu.as_micros() as i64, memory as i64, self.trouble.into()];
        socket.write_all(fields.map(i64::to_ne_bytes).as_flattened())
    }

    pub fn read(mut socket: &UnixStream) -> io::Result<Exit> {
        let mut fields = [[0; 8]; 4];
        socket.read_exact(fields.as_flattened_mut())?;
        let [status, micros, memory, trouble] = fields.map(i64::from_ne_bytes);
        let usage = Usage { cpu: Duration::from_micros(micros as u64), memory: memory as u64 };
        Ok(Exit { status: status as i32, usage, trouble: trouble as i32 })
    }
}

/// Asks a fork server for one run: a count, and then that many C strings. `None` if they do not fit.
pub fn fork_order(arguments: &[OsString]) -> Option<Vec<u8>> {
    let mut order = vec![i8::try_from(arguments.len()).ok()? as u8];
    for argument in arguments {
        order.extend(argument.as_encoded_bytes().iter().chain(&[0]));
    }
    (order.len() <= LONGEST_FORK_ORDER).then_some(order)
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let header = (body.len() as u32).to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(&header), IoSlice::new(&body)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&body[sent.saturating_sub(header.len())..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut parts = [IoSliceMut::new(&mut header)];
    let count = retry_on_intr(|| recvmsg(socket, &mut parts, &mut control, RecvFlags::empty()))?.bytes;
    socket.read_exact(&mut header[count..])?;

    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    for descriptor in &descriptors {
        fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
    }
    let mut body = vec![0; u32::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
