//! Runs one program at a time in a scratch folder, each in a job of its own.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{GetExitCodeProcess, INFINITE, WaitForSingleObject};

use super::call::checked;
use super::channel::{Handle, Kind, Stream};
use super::crash::Crash;
use super::job::{JobObject, cpu_of_thread, working_set};
use super::{files, janitor, spawn};
use crate::exec::limits::{Limits, Usage};
use crate::exec::os::launch::{Exit, Launch, Sample, Service};
use crate::support::paths::OURS;

/// The system does not tell whether a thread could run. A program is busy if its time has grown this lately,
/// which is several steps of a clock that moves every 16 ms.
const LATELY: Duration = Duration::from_millis(60);

/// Dropping it ends its program and removes its folder. As a [`Stream`], it is ready when the program has ended.
pub struct Warden {
    /// The programs' working directory.
    pub folder: PathBuf,
    running: Mutex<Option<Arc<Program>>>,
}

/// Measures the program that was running when it was made.
pub struct Probe(Option<Arc<Program>>);

struct Program {
    job: JobObject,
    process: Arc<OwnedHandle>,
    first_thread: OwnedHandle,
    /// Its time, and when that was first seen.
    progress: Mutex<(Duration, Instant)>,
}

impl Warden {
    pub fn new(scratch_parent: &Path) -> Result<Warden> {
        // SAFETY: it only sets flags, which programs inherit: no crash and no missing DLL opens a dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX) };
        let parent = files::name_for_any_tool(std::path::absolute(scratch_parent)?);
        let made = tempfile::TempDir::with_prefix_in(OURS, parent);
        let folder = made
            .map_err(|cause| anyhow!("cannot make a folder in {}: {cause}", scratch_parent.display()))?
            .keep();
        janitor::entrust(&folder);
        Ok(Warden { folder, running: Mutex::default() })
    }

    pub fn start(
        &self,
        launch: Launch,
        limits: Limits,
        service: Service,
        streams: &[&dyn Stream],
    ) -> Result<()> {
        let start = || {
            let streams =
                streams.iter().map(|stream| stream.handle().of_file()).collect::<Result<Vec<_>, _>>()?;
            let job = JobObject::new(limits, service)?;
            spawn::start(&launch, service, &self.folder, &streams, &job).map(|started| (job, started))
        };
        let (job, started) = start().with_context(|| format!("cannot start {}", launch.argv[0].display()))?;
        *self.running.lock().unwrap() = Some(Arc::new(Program {
            job,
            process: Arc::new(started.process),
            first_thread: started.first_thread,
            progress: Mutex::new((Duration::ZERO, Instant::now())),
        }));
        Ok(())
    }

    pub fn probe(&self) -> Probe {
        Probe(self.running.lock().unwrap().clone())
    }

    /// Nothing forks here.
    pub fn probe_of_forks(&self) -> Probe {
        self.probe()
    }

    /// Gives the program's own exit if it has ended already.
    pub fn kill(&self) -> Result<Exit> {
        let program = self.running.lock().unwrap().take().context("no program is running")?;
        let memory = program.usage().memory;
        program.job.kill_all(Crash::STOPPED.0);
        let mut status = 0;
        // SAFETY: the handle is open, and the status is a live local.
        unsafe {
            WaitForSingleObject(program.process.as_raw_handle(), INFINITE);
            checked(GetExitCodeProcess(program.process.as_raw_handle(), &mut status))?;
        }
        Ok(Exit { status: status as i32, usage: Usage { cpu: program.cpu(), memory }, trouble: 0 })
    }

    /// For a program that has ended. What it left running is killed.
    pub fn exit(&self, _: &Launch) -> Result<Exit> {
        self.kill()
    }
}

impl Stream for Warden {
    fn handle(&self) -> Handle<'_> {
        Handle(Kind::Process(
            self.running.lock().unwrap().as_ref().map(|program| Arc::clone(&program.process)),
        ))
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        // It fails if there is nothing to kill.
        let _ = self.kill();
        files::remove_tree(&self.folder);
    }
}

impl Probe {
    pub fn sample(&self, _memory_limit: u64) -> Sample {
        let Some(program) = &self.0 else { return Sample::default() };
        let usage = program.usage();
        let mut progress = program.progress.lock().unwrap();
        if usage.cpu > progress.0 {
            *progress = (usage.cpu, Instant::now());
        }
        Sample { usage, busy: progress.1.elapsed() < LATELY, ..Sample::default() }
    }

    pub fn peak_memory(&self) -> u64 {
        self.0.as_ref().map_or(0, |program| program.usage().memory)
    }
}

impl Program {
    fn usage(&self) -> Usage {
        Usage { cpu: self.cpu(), memory: self.job.memory().max(working_set(&self.process).peak) }
    }

    /// Wine keeps no account of a job, and has only a thread's time right.
    fn cpu(&self) -> Duration {
        self.job.cpu().max(cpu_of_thread(&self.first_thread))
    }
}
