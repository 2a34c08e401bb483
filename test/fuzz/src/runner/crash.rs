//! The C library's signals and clocks, with which a worker tells where it crashed or hung.
#![allow(unsafe_code)]

use std::{backtrace::Backtrace, ffi::c_int, fs, mem::zeroed, ptr::null_mut, time::Duration};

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
pub fn watch() {
    unsafe {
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
    // A hang is stopped anywhere in its loop, so only the outermost function of the pass tells one from another.
    let in_pass = functions.iter().take_while(|function| !function.ends_with("genxRunPass"));
    let is_ours = |function: &&&str| function.starts_with("genx_passes") && !function.contains(['{', '<']);
    let in_pass = in_pass.filter(|function| name == HANG && !function.contains("::pass::")).filter(is_ours).last();
    let place = in_pass.or(functions.first()).unwrap_or(&"");
    let details = functions[..functions.len().min(24)].join("\n");
    super::worker::answer(&Err(Finding { cause: format!("{name}: {place:.120}"), details }), true);
    unsafe { libc::_exit(1) }
}

/// What a running process has used, with the copies of it that have tried binary files.
pub fn cpu_time_of(process: u32) -> Duration {
    let status = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    // After the name come eleven other fields, then the user and system time of the process and of its children.
    let times = status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
    let ticks: u64 = times.filter_map(|field| field.parse::<u64>().ok()).sum();
    Duration::from_secs(ticks) / unsafe { libc::sysconf(libc::_SC_CLK_TCK) } as u32
}

/// What this process has used, with the workers that have ended.
pub fn cpu_time() -> Duration {
    let used = |who| unsafe {
        let mut usage: libc::rusage = zeroed();
        libc::getrusage(who, &mut usage);
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(used).sum()
}
