//! Reads bytecode or bitcode in a copy of the process first.
//!
//! Upstream's readers trust these formats, so a damaged file can make them crash, loop or allocate without bound. No
//! check short of reading the file can tell. Even a read that ends in an error can corrupt the heap, so it is not repeated.

use std::{
    ffi::{c_char, c_int},
    fs,
    io::{self, Read, Write},
};

use genx_diagnostics::{
    ErrorKind, Refusal,
    limits::{READING_BYTES, READING_SECONDS},
};

use super::Position;

/// The exit status of a copy that has written a [`Fault`].
const ANSWERED: c_int = 2;
const BYTES_PER_SECOND: usize = 2 << 20;
const CRASHES: [c_int; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP];

unsafe extern "C" {
    fn LLVMInstallFatalErrorHandler(handler: extern "C" fn(*const c_char));
}

/// Why a file cannot be read.
pub struct Fault {
    pub position: Option<Position>,
    pub refusal: Refusal,
}

impl Fault {
    pub fn new(refusal: impl Into<Refusal>) -> Self {
        Self { position: None, refusal: refusal.into() }
    }

    fn encode(self) -> String {
        let place = self.position.map(|Position { file, line, column }| format!("{line} {column} {file}"));
        format!("{} {}\0{}", self.refusal.kind as u32, place.unwrap_or_default(), self.refusal)
    }

    fn decode(text: &str) -> Self {
        let (place, message) = text.split_once('\0').unwrap_or(("", text));
        let mut fields = place.splitn(4, ' ');
        let mut number = || fields.next()?.parse().ok();
        let kind = ErrorKind::ALL[number().unwrap_or(0) as usize];
        let position = number().zip(number()).zip(fields.next());
        let position = position.map(|((line, column), file)| Position { file: file.to_owned(), line, column });
        Self { position, refusal: Refusal { kind, message: message.to_owned() } }
    }
}

/// What `read` finds wrong with a file of so many `bytes`, or why it does not return. Where no process can be started, the
/// trial is left out.
pub fn attempt(bytes: usize, read: impl Fn() -> Option<Fault>) -> Option<Fault> {
    let seconds = READING_SECONDS.most + (bytes / BYTES_PER_SECOND) as u64;
    let (mut patience, (mut answer, answering)) = (seconds as u32 + 1, io::pipe().ok()?);
    let work = |patience| {
        confine(seconds, patience);
        let Some(text) = read().map(Fault::encode) else { return 0 };
        (&answering).write_all(&text.as_bytes()[..text.len().min(libc::PIPE_BUF)]).map_or(1, |()| ANSWERED)
    };
    loop {
        let status = status_of(|| work(patience)).ok().filter(|&status| status != 0)?;
        match (libc::WTERMSIG(status), libc::WEXITSTATUS(status)) {
            (0, ANSWERED) => {
                let mut text = [0; libc::PIPE_BUF];
                let length = answer.read(&mut text).unwrap_or(0);
                return Some(Fault::decode(&String::from_utf8_lossy(&text[..length])));
            }
            // The machine is busy, or the copy waits for a lock that another thread held when it was made.
            (libc::SIGALRM, _) => patience *= 2,
            (libc::SIGXCPU, _) => return Some(Fault::new(READING_SECONDS)),
            _ => {
                let most = READING_BYTES.most;
                return Some(Fault::new(format!(
                    "the file is damaged, or takes more than {most} bytes of memory to read"
                )));
            }
        }
    }
}

/// How a copy that does `work` ends. Another copy waits for it, since the program may ignore `SIGCHLD` or collect its
/// children itself.
fn status_of(work: impl FnOnce() -> c_int) -> io::Result<c_int> {
    let (mut report, reporting) = io::pipe()?;
    let watcher = start(|| {
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
        let status = start(work).and_then(wait_for);
        status.and_then(|status| (&reporting).write_all(&status.to_ne_bytes())).map_or(1, |()| 0)
    })?;
    drop(reporting);
    let mut status = [0; size_of::<c_int>()];
    let reported = report.read_exact(&mut status);
    _ = wait_for(watcher);
    reported.map(|()| c_int::from_ne_bytes(status))
}

fn start(work: impl FnOnce() -> c_int) -> io::Result<libc::pid_t> {
    match unsafe { libc::fork() } {
        0 => unsafe { libc::_exit(work()) },
        ..0 => Err(io::Error::last_os_error()),
        child => Ok(child),
    }
}

fn wait_for(child: libc::pid_t) -> io::Result<c_int> {
    let mut status = 0;
    while unsafe { libc::waitpid(child, &mut status, 0) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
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
