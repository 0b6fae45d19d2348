//! The system calls that a resident program may make. Any other ends it, before it has an effect.
//!
//! This guards the next case against what this one did. It is no sandbox.

#![allow(unsafe_code)]

use std::io;

use libc::*;

/// The kernel's number for the architecture, and the calls that newer architectures do without.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ARCHITECTURE: Option<(u32, &[c_long])> = Some((0xc000_003e, &[
    SYS_dup2, SYS_poll, SYS_select, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_time, SYS_arch_prctl,
    SYS_getrlimit, SYS_fadvise64, SYS_sendfile,
]));
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<(u32, &[c_long])> = Some((0xc000_00b7, &[]));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<(u32, &[c_long])> = None;

/// Not under an emulator, or a kernel that has no filters.
pub fn can_forbid_lasting_effects() -> bool {
    // SAFETY: it only asks.
    ARCHITECTURE.is_some() && unsafe { prctl(PR_GET_SECCOMP) } >= 0
}

pub fn forbid_lasting_effects() -> io::Result<()> {
    #[rustfmt::skip]
    const HARMLESS: &[c_long] = &[
        // Streams, which the runtime lays out again for each case.
        SYS_read, SYS_write, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_writev, SYS_lseek, SYS_ftruncate, SYS_close,
        SYS_close_range, SYS_dup, SYS_dup3, SYS_ioctl,
        // Looking at files.
        SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
        SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd,
        // Memory.
        SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mbind, SYS_mincore,
        // Looking at the process and the machine.
        SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrandom,
        SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_uname,
        SYS_sysinfo, SYS_getcpu, SYS_sched_getaffinity,
        // Starting, waiting and ending.
        SYS_execve, SYS_prctl, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_futex,
        SYS_sched_yield, SYS_nanosleep, SYS_clock_nanosleep, SYS_restart_syscall, SYS_rt_sigaction,
        SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_tgkill, SYS_exit, SYS_exit_group,
        // PyPy sleeps by waiting for no stream.
        SYS_pselect6, SYS_ppoll,
        // Python tries this when `socket` is imported.
        SYS_epoll_create1,
        // A JVM asks a daemon for the user's name, and tries what kinds of socket there are.
        SYS_socket, SYS_socketpair, SYS_connect, SYS_getsockname, SYS_getsockopt, SYS_setsockopt,
    ];
    const WRITING: u32 = (O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_TMPFILE & !O_DIRECTORY) as u32;

    let (architecture, older_calls) = ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let answer = |action| step(BPF_RET | BPF_K, action, 0, 0);
    let (allow, kill) = (answer(SECCOMP_RET_ALLOW), answer(SECCOMP_RET_KILL_PROCESS));
    let only_if = |value: u32, steps: &[sock_filter]| {
        [&[step(BPF_JMP | BPF_JEQ | BPF_K, value, 0, steps.len() as u8)], steps].concat()
    };
    let argument = |index: usize| load(std::mem::offset_of!(seccomp_data, args) + 8 * index);
    let by_bits = |index, bits, set, unset| {
        vec![argument(index), step(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1), set, unset]
    };

    let rules = [
        #[cfg(target_arch = "x86_64")]
        (SYS_open, by_bits(1, WRITING, kill, allow)),
        (SYS_openat, by_bits(2, WRITING, kill, allow)),
        (SYS_prlimit64, by_bits(2, u32::MAX, kill, allow)),
        (SYS_fcntl, [vec![argument(1)], only_if(F_SETFL as u32, &[kill]), vec![allow]].concat()),
        (SYS_clone, by_bits(0, CLONE_THREAD as u32, allow, kill)),
        // Its flags are out of a filter's sight, and the C library falls back on `clone`.
        (SYS_clone3, vec![answer(SECCOMP_RET_ERRNO | ENOSYS as u32)]),
    ];
    let mut steps = vec![load(4), step(BPF_JMP | BPF_JEQ | BPF_K, architecture, 1, 0), kill, load(0)];
    for (call, rule) in HARMLESS.iter().chain(older_calls).map(|&call| (call, vec![allow])).chain(rules) {
        steps.extend(only_if(call as u32, &rule));
    }
    steps.push(kill);

    rustix::thread::set_no_new_privs(true)?;
    let filter = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: the kernel copies the filter, which lives until it returns.
    match unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as c_ulong, &filter) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
