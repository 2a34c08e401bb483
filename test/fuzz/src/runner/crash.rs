//! The C library's signals and clocks, with which a worker tells where it crashed or hung.
#![allow(unsafe_code)]

use std::{
    backtrace::Backtrace,
    ffi::c_int,
    fs,
    mem::zeroed,
    ptr::null_mut,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use genx_fuzz::Finding;

const SIGNALS: [(c_int, &str); 7] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGPROF, HANG),
];
pub const HANG: &str = "hang";
const ADDRESS_SPACE: u64 = 4 << 30;

/// Bounds the memory of this process, and has it answer with a finding when a signal ends it.
pub fn watch(seconds: u32) {
    static SECONDS: AtomicU32 = AtomicU32::new(0);
    /// The compiler's children inherit no timer. They tell in an error that they have run out of time.
    extern "C" fn bound_child() {
        let seconds = SECONDS.load(Relaxed).into();
        // SAFETY: it only reads its argument.
        unsafe { libc::setrlimit(libc::RLIMIT_CPU, &libc::rlimit { rlim_cur: seconds, rlim_max: seconds + 1 }) };
    }
    SECONDS.store(seconds, Relaxed);
    // SAFETY: `bound_child` makes one system call. `report` never returns, so only its own answer is at stake.
    unsafe {
        libc::pthread_atfork(None, None, Some(bound_child));
        libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: ADDRESS_SPACE, rlim_max: ADDRESS_SPACE });
        for (signal, _) in SIGNALS {
            libc::signal(signal, report as extern "C" fn(c_int) as libc::sighandler_t);
        }
    }
}

/// Calls it a hang if the process uses so much more CPU time.
pub fn allow(seconds: u32) {
    unsafe extern "C" {
        fn setitimer(which: c_int, new: *const libc::itimerval, old: *mut libc::itimerval) -> c_int;
    }
    // SAFETY: zeros are a valid interval, and no old timer is stored.
    unsafe {
        let it_value = libc::timeval { tv_sec: seconds.into(), tv_usec: 0 };
        setitimer(libc::ITIMER_PROF, &libc::itimerval { it_value, ..zeroed() }, null_mut());
    }
}

/// This does more than a handler may. If it fails or blocks, the parent reports a finding without the functions.
extern "C" fn report(signal: c_int) {
    let name = SIGNALS.iter().find(|row| row.0 == signal).map_or("signal", |row| row.1);
    let trace = Backtrace::force_capture().to_string();
    let functions = trace.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    let is_telling = |function: &&str| ["genx_", "_Z"].iter().any(|name| function.starts_with(name));
    let functions: Vec<_> =
        functions.filter(is_telling).filter(|function| !function.starts_with("genx_fuzz")).collect();
    let place = functions.first().unwrap_or(&"");
    let details = functions[..functions.len().min(24)].join("\n");
    super::worker::answer(
        &Err(Finding { cause: if name == HANG { name.to_owned() } else { format!("{name}: {place:.120}") }, details }),
        true,
    );
    // SAFETY: it runs nothing more.
    unsafe { libc::_exit(1) }
}

/// What a running process has used, with the children in which it has compiled.
pub fn cpu_time_of(process: u32) -> Duration {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    // After the name come eleven other fields, then the user and system time of the process and of its children.
    let times = status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
    let ticks: u64 = times.filter_map(|field| field.parse::<u64>().ok()).sum();
    // SAFETY: it takes only a number.
    Duration::from_secs(ticks) / unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u32
}

/// What this process has used, with the workers that have ended.
pub fn cpu_time() -> Duration {
    // SAFETY: zeros are a valid `rusage`.
    let used = |who| unsafe {
        let mut usage: libc::rusage = zeroed();
        libc::getrusage(who, &mut usage);
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(used).sum()
}
