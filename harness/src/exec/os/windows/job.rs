//! A job object: one program and all that it starts, limited, measured and killed together.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_JOB_TIME, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
    WaitForSingleObject,
};

use super::call::{checked, owned};
use crate::exec::limits::{Limits, MB};
use crate::exec::os::launch::Service;

/// The system counts time in these.
const TICK: Duration = Duration::from_nanos(100);
const MOST_PROCESSES: usize = 256;
const LONGEST_DEATH_MS: u32 = 5000;

pub struct JobObject(pub(super) OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl JobObject {
    /// Its limits are a second guard, far enough out that the watch gives the verdict. The one on memory counts
    /// all that is committed, touched or not.
    pub fn new(limits: Limits, service: Service) -> io::Result<JobObject> {
        // SAFETY: the handle is new.
        let job = unsafe { owned(CreateJobObjectW(null(), null())) }?;
        let mut wanted = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: usize::try_from(limits.memory * 2 + 4096 * MB).unwrap_or(usize::MAX),
            ..Default::default()
        };
        let basic = &mut wanted.BasicLimitInformation;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        if service == Service::OneRun {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
            basic.PerJobUserTimeLimit = (limits.cpu + Duration::from_secs(2)).div_duration_f64(TICK) as i64;
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&wanted) as u32);
        // SAFETY: the structure is the one that the class names.
        checked(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const wanted).cast(), size)
        })?;
        Ok(JobObject(job))
    }

    /// Of all its processes, those that have ended too.
    pub fn cpu(&self) -> Duration {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one that the class names.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) };
        span(account.TotalUserTime as u64 + account.TotalKernelTime as u64)
    }

    /// The peak working set of the process that has had the largest, or what all have now if that is more.
    pub fn memory(&self) -> u64 {
        let sets: Vec<WorkingSet> = self.processes().iter().map(working_set).collect();
        sets.iter().map(|set| set.peak).fold(sets.iter().map(|set| set.now).sum(), u64::max)
    }

    /// Returns once they are gone, so that their files can be removed.
    pub fn kill_all(&self, status: i32) {
        let processes = self.processes();
        // SAFETY: all the handles are open.
        unsafe {
            TerminateJobObject(self.0.as_raw_handle(), status as u32);
            for process in processes {
                WaitForSingleObject(process.as_raw_handle(), LONGEST_DEATH_MS);
            }
        }
    }

    fn processes(&self) -> Vec<OwnedHandle> {
        let mut list = ProcessIds { assigned: 0, listed: 0, ids: [0; MOST_PROCESSES] };
        // SAFETY: the structure is the one that the class names.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: each handle is new.
        let open = |&id: &usize| unsafe { owned(OpenProcess(access, 0, id as u32)) };
        list.ids.iter().take(list.listed as usize).flat_map(open).collect()
    }

    /// A failure leaves `answer` as it was.
    ///
    /// # Safety
    /// `T` must be the structure of that class.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (place, size) = (std::ptr::from_mut(answer).cast(), size_of::<T>() as u32);
        // SAFETY: the size is the structure's own.
        unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, place, size, null_mut()) };
    }
}

pub struct WorkingSet {
    pub now: u64,
    pub peak: u64,
}

/// The peak stays after the process has ended.
pub(super) fn working_set(process: &OwnedHandle) -> WorkingSet {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the size is the structure's own. A failure leaves it at zero.
    unsafe {
        K32GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
        )
    };
    WorkingSet { now: counters.WorkingSetSize as u64, peak: counters.PeakWorkingSetSize as u64 }
}

pub(super) fn cpu_of_thread(thread: &OwnedHandle) -> Duration {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: all four are live locals. A failure leaves them at zero.
    unsafe { GetThreadTimes(thread.as_raw_handle(), &mut created, &mut exited, &mut kernel, &mut user) };
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    span(ticks(kernel) + ticks(user))
}

fn span(ticks: u64) -> Duration {
    Duration::from_nanos(ticks * TICK.as_nanos() as u64)
}
