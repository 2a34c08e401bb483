//! Reads bytecode or bitcode in a copy of the process first.
//!
//! Upstream's readers trust these formats, so a damaged file can make them crash, loop or allocate without bound. No
//! check short of reading the file can tell.

use std::{
    ffi::{c_char, c_int},
    fs, io,
};

use genx_visa::limits::{READING_BYTES, READING_SECONDS};

const BYTES_PER_SECOND: usize = 2 << 20;
const CRASHES: [c_int; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP];

unsafe extern "C" {
    fn LLVMInstallFatalErrorHandler(handler: extern "C" fn(*const c_char));
}

/// Says why a file of so many `bytes` cannot be read, if `read` does not return.
pub fn attempt(bytes: usize, read: impl Fn()) -> Result<(), String> {
    let seconds = READING_SECONDS.most + (bytes / BYTES_PER_SECOND) as u64;
    let mut patience = seconds as u32 + 1;
    loop {
        match status_of(|| confine(seconds, patience), &read) {
            // Where no process can be started, or the program collects its children itself, the trial is left out.
            Ok(0) | Err(_) => return Ok(()),
            Ok(status) => match libc::WTERMSIG(status) {
                // The machine is busy, or the copy waits for a lock that another thread held when it was made.
                libc::SIGALRM => patience *= 2,
                libc::SIGXCPU => return Err(READING_SECONDS.into()),
                _ => {
                    let most = READING_BYTES.most;
                    return Err(format!("the file is damaged, or takes more than {most} bytes of memory to read"));
                }
            },
        }
    }
}

fn status_of(prepare: impl FnOnce(), work: impl FnOnce()) -> io::Result<c_int> {
    let child = unsafe { libc::fork() };
    if child == 0 {
        prepare();
        work();
        unsafe { libc::_exit(0) }
    }
    let mut status = 0;
    while child < 0 || unsafe { libc::waitpid(child, &mut status, 0) } < 0 {
        let error = io::Error::last_os_error();
        if child < 0 || error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(status)
}

/// Bounds the copy, and lets it end without a word, a core file or any of the program's handlers.
fn confine(seconds: u64, patience: u32) {
    extern "C" fn give_up(_: *const c_char) {
        unsafe { libc::_exit(1) }
    }
    let bound = |resource, most| unsafe {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        libc::getrlimit(resource, &mut limit);
        libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit.rlim_cur.min(most), ..limit });
    };
    bound(libc::RLIMIT_CPU, seconds);
    if let Some(bytes) = mapped_bytes() {
        bound(libc::RLIMIT_AS, bytes + READING_BYTES.most);
    }
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        for signal in CRASHES.into_iter().chain([libc::SIGALRM, libc::SIGXCPU]) {
            libc::signal(signal, libc::SIG_DFL);
            libc::sigaddset(&mut signals, signal);
        }
        libc::sigprocmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::close(libc::STDERR_FILENO);
        libc::alarm(patience);
        LLVMInstallFatalErrorHandler(give_up);
    }
}

fn mapped_bytes() -> Option<u64> {
    let pages: u64 = fs::read_to_string("/proc/self/statm").ok()?.split(' ').next()?.parse().ok()?;
    Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64)
}
