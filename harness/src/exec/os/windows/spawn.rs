//! Starts a process inside a job. The standard library could only put it there once it had begun to run.

use std::ffi::OsString;
use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_UNICODE_ENVIRONMENT, CreateProcessW, DeleteProcThreadAttributeList,
    EXTENDED_STARTUPINFO_PRESENT, InitializeProcThreadAttributeList, LPPROC_THREAD_ATTRIBUTE_LIST,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROC_THREAD_ATTRIBUTE_JOB_LIST, PROCESS_INFORMATION,
    STARTF_USESTDHANDLES, STARTUPINFOEXW, STARTUPINFOW, UpdateProcThreadAttribute,
};

use super::call::{checked, owned, wide};
use super::command_line;
use super::job::JobObject;
use crate::exec::os::launch::{Launch, RESIDENT_VARIABLE, Service};

pub(super) struct Started {
    pub(super) process: OwnedHandle,
    pub(super) first_thread: OwnedHandle,
}

/// `streams` are its stdin, stdout and stderr, and then those that its service needs. It inherits no others.
pub(super) fn start(
    launch: &Launch,
    service: Service,
    folder: &Path,
    streams: &[BorrowedHandle<'_>],
    job: &JobObject,
) -> io::Result<Started> {
    let ([stdin, stdout, stderr], more) = streams.split_first_chunk().ok_or(io::ErrorKind::InvalidInput)?;
    let standard = [*stdin, *stdout, *stderr];
    let spares = standard.iter().filter(|_| service == Service::Resident);
    let copies =
        standard.iter().chain(more).chain(spares).map(inheritable).collect::<io::Result<Vec<_>>>()?;
    let handles: Vec<HANDLE> = copies.iter().map(AsRawHandle::as_raw_handle).collect();

    let (program, mut line) = command_line::of(&launch.argv)?;
    let numbers: String =
        handles[standard.len()..].iter().map(|&handle| format!(" {}", handle as usize)).collect();
    let residence =
        (service == Service::Resident).then(|| (RESIDENT_VARIABLE, format!("unguarded{numbers}").into()));
    let ours =
        ["TMP", "TEMP", "TMPDIR"].map(|name| (name, OsString::from(folder))).into_iter().chain(residence);
    let changes = ours.map(|(name, value)| (name.into(), Some(value))).chain(launch.env.iter().cloned());
    let environment = command_line::environment(changes);

    let jobs = [job.0.as_raw_handle()];
    let mut attributes = Attributes::new(&[
        (PROC_THREAD_ATTRIBUTE_HANDLE_LIST, &handles),
        (PROC_THREAD_ATTRIBUTE_JOB_LIST, &jobs),
    ])?;
    let startup = STARTUPINFOEXW {
        StartupInfo: STARTUPINFOW {
            cb: size_of::<STARTUPINFOEXW>() as u32,
            dwFlags: STARTF_USESTDHANDLES,
            hStdInput: handles[0],
            hStdOutput: handles[1],
            hStdError: handles[2],
            ..Default::default()
        },
        lpAttributeList: attributes.list(),
    };
    // It shares our console: with none, each tool that it started would open a window.
    let flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NEW_PROCESS_GROUP;
    let mut made = PROCESS_INFORMATION::default();
    // SAFETY: every text ends in a zero, all that is pointed to outlives the call, and both handles are new.
    unsafe {
        checked(CreateProcessW(
            wide(program).as_ptr(),
            line.as_mut_ptr(),
            null(),
            null(),
            1,
            flags,
            environment.as_ptr().cast(),
            wide(folder).as_ptr(),
            (&raw const startup).cast(),
            &mut made,
        ))?;
        Ok(Started { process: owned(made.hProcess)?, first_thread: owned(made.hThread)? })
    }
}

fn inheritable(handle: &BorrowedHandle) -> io::Result<OwnedHandle> {
    let copy = handle.try_clone_to_owned()?;
    // SAFETY: the copy is ours alone.
    checked(unsafe { SetHandleInformation(copy.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) })?;
    Ok(copy)
}

/// It points into the lists of handles, which must outlive it.
struct Attributes<'a> {
    space: Vec<usize>,
    _lists: std::marker::PhantomData<&'a [HANDLE]>,
}

impl<'a> Attributes<'a> {
    fn new(lists: &[(u32, &'a [HANDLE])]) -> io::Result<Attributes<'a>> {
        let count = lists.len() as u32;
        let mut size = 0;
        // SAFETY: with no list, it only tells the size that one needs, and fails by design.
        unsafe { InitializeProcThreadAttributeList(null_mut(), count, 0, &mut size) };
        let mut space = vec![0_usize; size.div_ceil(size_of::<usize>())];
        // SAFETY: the space has that size.
        checked(unsafe {
            InitializeProcThreadAttributeList(space.as_mut_ptr().cast(), count, 0, &mut size)
        })?;
        let mut attributes = Attributes { space, _lists: std::marker::PhantomData };
        for &(name, handles) in lists {
            let (value, size) = (handles.as_ptr().cast(), size_of_val(handles));
            // SAFETY: the list is initialised, and the handles outlive it.
            checked(unsafe {
                UpdateProcThreadAttribute(
                    attributes.list(),
                    0,
                    name as usize,
                    value,
                    size,
                    null_mut(),
                    null(),
                )
            })?;
        }
        Ok(attributes)
    }

    fn list(&mut self) -> LPPROC_THREAD_ATTRIBUTE_LIST {
        self.space.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: it was initialised.
        unsafe { DeleteProcThreadAttributeList(self.list()) };
    }
}
