//! Pipes to a program, and waiting for them. Only a named pipe can be waited for, by a read of no bytes.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, HANDLE, WAIT_FAILED, WAIT_OBJECT_0,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_BYTE, PeekNamedPipe,
};
use windows_sys::Win32::System::Threading::{
    CreateEventW, INFINITE, WaitForMultipleObjects, WaitForSingleObject,
};

use super::call::{checked, owned, wide};

const BUFFER: u32 = 1 << 16;

/// A file, a channel or a warden: what can be waited for, or given to a program.
pub trait Stream {
    fn handle(&self) -> Handle<'_>;
}

/// What the system knows a [`Stream`] by.
pub struct Handle<'a>(pub(super) Kind<'a>);

pub(super) enum Kind<'a> {
    File(BorrowedHandle<'a>),
    Channel(&'a Channel),
    /// It is ready once it has ended. With none, it never is.
    Process(Option<Arc<OwnedHandle>>),
}

impl<'a> Handle<'a> {
    pub(super) fn of_file(self) -> io::Result<BorrowedHandle<'a>> {
        if let Kind::File(handle) = self.0 { Ok(handle) } else { Err(ErrorKind::InvalidInput.into()) }
    }
}

/// Our end of a connection to a program.
pub struct Channel {
    pipe: Arc<Pipe>,
    /// A write that the pipe had no room for, and that goes on by itself.
    unfinished: Mutex<Option<Operation>>,
    blocks: bool,
}

struct Pipe {
    handle: OwnedHandle,
    /// Set when the operation in progress is done.
    event: OwnedHandle,
}

impl<T: AsHandle> Stream for T {
    fn handle(&self) -> Handle<'_> {
        Handle(Kind::File(self.as_handle()))
    }
}

impl Stream for Channel {
    fn handle(&self) -> Handle<'_> {
        Handle(Kind::Channel(self))
    }
}

impl Channel {
    /// Reading it never blocks. Each of these also gives the program's end.
    pub fn from_program() -> io::Result<(Channel, File)> {
        Channel::new(false)
    }

    /// Writing it never blocks. After `WouldBlock`, the next write must begin with the same bytes.
    pub fn to_program() -> io::Result<(Channel, File)> {
        Channel::new(false)
    }

    pub fn both_ways() -> io::Result<(Channel, File)> {
        Channel::new(true)
    }

    fn new(blocks: bool) -> io::Result<(Channel, File)> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let name = format!(r"\\.\pipe\judge-{}-{}", std::process::id(), MADE.fetch_add(1, Relaxed));
        // With one instance, which must be the first, anyone else's use of the name is an error here.
        let access = PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
        let mode = PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS;
        // SAFETY: the name ends in a zero, and the handle is new.
        let handle = unsafe {
            owned(CreateNamedPipeW(wide(&name).as_ptr(), access, mode, 1, BUFFER, BUFFER, 0, null()))
        }?;
        let theirs = File::options().read(true).write(true).open(&name)?;
        // SAFETY: the handle is new. The event is one that stays set until the next operation starts.
        let event = unsafe { owned(CreateEventW(null(), 1, 0, null())) }?;
        Ok((Channel { pipe: Arc::new(Pipe { handle, event }), unfinished: Mutex::default(), blocks }, theirs))
    }

    /// Whether a read would not have to wait. At the end of the stream, peeking fails.
    fn has_news(&self) -> bool {
        let mut waiting = 0;
        // SAFETY: with no buffer, only the count is written.
        let peeked = unsafe {
            PeekNamedPipe(
                self.pipe.handle.as_raw_handle(),
                null_mut(),
                0,
                null_mut(),
                &mut waiting,
                null_mut(),
            )
        };
        peeked == 0 || waiting > 0
    }
}

/// A read or a write that has begun. The system uses its parts until it is done, which dropping it ensures.
struct Operation {
    pipe: Arc<Pipe>,
    state: Box<OVERLAPPED>,
    bytes: Vec<u8>,
}

// SAFETY: the only pointer in `OVERLAPPED` that we set is the event's handle, which any thread may use.
unsafe impl Send for Operation {}

impl Operation {
    fn read(pipe: &Arc<Pipe>, most: usize) -> io::Result<Operation> {
        // SAFETY: the operation owns the bytes.
        let read = |pipe, bytes: &mut [u8], state| unsafe {
            ReadFile(pipe, bytes.as_mut_ptr(), bytes.len() as u32, null_mut(), state)
        };
        Operation::begin(pipe, vec![0; most.min(BUFFER as usize)], read)
    }

    fn write(pipe: &Arc<Pipe>, bytes: &[u8]) -> io::Result<Operation> {
        // SAFETY: the operation owns the bytes.
        let write = |pipe, bytes: &mut [u8], state| unsafe {
            WriteFile(pipe, bytes.as_ptr(), bytes.len() as u32, null_mut(), state)
        };
        Operation::begin(pipe, bytes[..bytes.len().min(BUFFER as usize)].to_vec(), write)
    }

    fn begin(
        pipe: &Arc<Pipe>,
        mut bytes: Vec<u8>,
        call: impl FnOnce(HANDLE, &mut [u8], *mut OVERLAPPED) -> i32,
    ) -> io::Result<Operation> {
        let mut state = Box::new(OVERLAPPED { hEvent: pipe.event.as_raw_handle(), ..OVERLAPPED::default() });
        match checked(call(pipe.handle.as_raw_handle(), &mut bytes, &mut *state)) {
            Err(error) if error.raw_os_error() != Some(ERROR_IO_PENDING as i32) => Err(error),
            _ => Ok(Operation { pipe: Arc::clone(pipe), state, bytes }),
        }
    }

    /// The number of bytes, or `WouldBlock` if it is not done and not `awaited`.
    fn result(&self, awaited: bool) -> io::Result<usize> {
        let mut count = 0;
        // SAFETY: the state is that with which the operation began.
        match checked(unsafe {
            GetOverlappedResult(self.pipe.handle.as_raw_handle(), &*self.state, &mut count, awaited.into())
        }) {
            Err(error) if error.raw_os_error() == Some(ERROR_IO_INCOMPLETE as i32) => {
                Err(ErrorKind::WouldBlock.into())
            }
            result => result.map(|()| count as usize),
        }
    }
}

impl Drop for Operation {
    fn drop(&mut self) {
        if self.result(false).is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
            // SAFETY: as in `result`.
            unsafe { CancelIoEx(self.pipe.handle.as_raw_handle(), &*self.state) };
            let _ = self.result(true);
        }
    }
}

impl Read for &Channel {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        if !self.blocks && !self.has_news() {
            return Err(ErrorKind::WouldBlock.into());
        }
        let read = |operation: Operation| operation.result(true).map(|count| (operation, count));
        match Operation::read(&self.pipe, buffer.len()).and_then(read) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(0),
            Err(error) => Err(error),
            // A program's write of no bytes is not the end of the stream.
            Ok((_, 0)) if !buffer.is_empty() => Err(ErrorKind::Interrupted.into()),
            Ok((operation, count)) => buffer.write(&operation.bytes[..count]),
        }
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut unfinished = self.unfinished.lock().unwrap();
        let operation = unfinished.take().map_or_else(|| Operation::write(&self.pipe, bytes), Ok)?;
        let result = operation.result(self.blocks);
        *unfinished =
            result.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock).then_some(operation);
        result
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits until one of `readers` can be read or one of `writers` written, and tells which readers can.
pub fn wait(readers: &[&dyn Stream], writers: &[&dyn Stream], timeout: Duration) -> io::Result<Vec<bool>> {
    let readers: Vec<Kind> = readers.iter().map(|stream| stream.handle().0).collect();
    let ready = || readers.iter().map(is_ready).collect::<Vec<bool>>();
    let at_once = ready();
    if at_once.contains(&true) || timeout.is_zero() {
        return Ok(at_once);
    }

    let mut signals = Vec::new();
    for writer in writers {
        match writer.handle().0 {
            Kind::Channel(channel) if channel.unfinished.lock().unwrap().is_some() => {
                signals.push(channel.pipe.event.as_raw_handle());
            }
            _ => return Ok(at_once),
        }
    }
    let mut reads = Vec::new();
    for reader in &readers {
        match reader {
            Kind::Channel(channel) => {
                let Ok(operation) = Operation::read(&channel.pipe, 0) else { return Ok(ready()) };
                reads.push(operation);
                signals.push(channel.pipe.event.as_raw_handle());
            }
            Kind::Process(process) => signals.extend(process.as_deref().map(OwnedHandle::as_raw_handle)),
            Kind::File(_) => {}
        }
    }
    let millis = u32::try_from(timeout.as_millis()).unwrap_or(INFINITE);
    // SAFETY: the count is the list's, and the streams keep each handle open.
    if unsafe { WaitForMultipleObjects(signals.len() as u32, signals.as_ptr(), 0, millis) } == WAIT_FAILED {
        return Err(io::Error::last_os_error());
    }
    drop(reads);
    Ok(ready())
}

fn is_ready(reader: &Kind) -> bool {
    match reader {
        Kind::File(_) => true,
        Kind::Channel(channel) => channel.has_news(),
        // SAFETY: the handle is open.
        Kind::Process(Some(process)) => {
            (unsafe { WaitForSingleObject(process.as_raw_handle(), 0) }) == WAIT_OBJECT_0
        }
        Kind::Process(None) => false,
    }
}
