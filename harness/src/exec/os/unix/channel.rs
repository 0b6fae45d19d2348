//! Pipes to a program, sockets that carry messages and descriptors, and waiting for them.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, ioctl_fionbio, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, Shutdown, recvmsg, sendmsg, shutdown,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Stdin, stdout, stderr, and the three more of a resident.
const MOST_DESCRIPTORS: usize = 6;

/// A file, a channel or a warden: what can be waited for, or given to a program.
pub trait Stream {
    fn handle(&self) -> Handle<'_>;
}

/// What the system knows a [`Stream`] by.
pub struct Handle<'a>(BorrowedFd<'a>);

/// Our end of a connection to another process: a pipe, or a socket.
pub struct Channel(File);

impl<T: AsFd> Stream for T {
    fn handle(&self) -> Handle<'_> {
        Handle(self.as_fd())
    }
}

impl Stream for Channel {
    fn handle(&self) -> Handle<'_> {
        self.0.handle()
    }
}

impl Channel {
    /// Reading it never blocks. Each of these also gives the program's end.
    pub fn from_program() -> io::Result<(Channel, File)> {
        let (ours, theirs) = io::pipe()?;
        ioctl_fionbio(&ours, true)?;
        Ok((Channel::of(ours), OwnedFd::from(theirs).into()))
    }

    /// Writing it never blocks.
    pub fn to_program() -> io::Result<(Channel, File)> {
        let (theirs, ours) = io::pipe()?;
        ioctl_fionbio(&ours, true)?;
        Ok((Channel::of(ours), OwnedFd::from(theirs).into()))
    }

    pub fn both_ways() -> io::Result<(Channel, File)> {
        UnixStream::pair().map(|(ours, theirs)| (Channel::of(ours), OwnedFd::from(theirs).into()))
    }

    pub(super) fn of(descriptor: impl Into<OwnedFd>) -> Channel {
        Channel(descriptor.into().into())
    }

    /// The other end sees the end at once, even if some child still holds a copy of this one.
    pub(super) fn hang_up(&self) -> io::Result<()> {
        Ok(shutdown(&self.0, Shutdown::Both)?)
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0).read(buffer)
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits until one of `readers` can be read or one of `writers` written, and tells which readers can.
pub fn wait(readers: &[&dyn Stream], writers: &[&dyn Stream], timeout: Duration) -> io::Result<Vec<bool>> {
    let wishes = (readers.iter().map(|stream| (stream, PollFlags::IN)))
        .chain(writers.iter().map(|stream| (stream, PollFlags::OUT)));
    let mut events: Vec<PollFd> =
        wishes.map(|(stream, wish)| PollFd::from_borrowed_fd(stream.handle().0, wish)).collect();
    retry_on_intr(|| poll(&mut events, Timespec::try_from(timeout).ok().as_ref()))?;
    Ok(events[..readers.len()].iter().map(|event| !event.revents().is_empty()).collect())
}

pub fn send(mut socket: &Channel, message: &impl Serialize, streams: &[&dyn Stream]) -> io::Result<()> {
    let descriptors: Vec<_> = streams.iter().map(|stream| stream.handle().0).collect();
    let body = serde_json::to_vec(message)?;
    let header = (body.len() as u32).to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(&descriptors));
    }
    let parts = [IoSlice::new(&header), IoSlice::new(&body)];
    let sent = retry_on_intr(|| sendmsg(&socket.0, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&body[sent.saturating_sub(header.len())..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &Channel) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut parts = [IoSliceMut::new(&mut header)];
    let count = retry_on_intr(|| recvmsg(&socket.0, &mut parts, &mut control, RecvFlags::empty()))?.bytes;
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
