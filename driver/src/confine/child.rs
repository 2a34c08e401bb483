//! Work in a child process that may die, and steps of it that are known to crash.
//!
//! A crash ends the child. If it was in a [`survive`] step, the work starts again in a new child, where that step is not
//! run and gives its [`Crash`]. So no frame is ever jumped over, and no code goes on with a heap that a crash has left.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_char, c_int},
    fmt, fs,
    io::{self, PipeWriter, Read, Write},
    mem,
    os::fd::{FromRawFd, IntoRawFd},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr,
    sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, Ordering::Relaxed},
    thread,
};

use genx_diagnostics::{Checked, Refusal};
use rustix::{
    io::retry_on_intr,
    process::{self, Pid, Resource, Rlimit, Signal, WaitOptions},
    time::{ClockId, clock_gettime},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Upstream's parsers recurse once per level of nesting. Only the pages that they touch cost memory.
const STACK_BYTES: usize = 1 << 30;
const CRASH_SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP];
/// The child's end of its pipe, and the last file that it keeps open.
const PIPE: c_int = 3;

unsafe extern "C" {
    safe fn LLVMInstallFatalErrorHandler(handler: unsafe extern "C" fn(reason: *const c_char));
}

/// How a step has failed to return. It prints as a verb.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Crash {
    Signal,
    /// With LLVM's reason.
    FatalError(String),
    OutOfTime,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal => f.write_str("crashes"),
            Self::FatalError(reason) => write!(f, "gives up ({reason})"),
            Self::OutOfTime => f.write_str("runs out of time"),
        }
    }
}

/// What a child says as it ends. Its exit status would be lost to a host that ignores `SIGCHLD`, or collects every child.
#[derive(Serialize, Deserialize)]
enum LastWords<T> {
    Done(T),
    Panicked(String),
    /// In the step of this number, or in none if it is 0.
    Crashed(u32, Crash),
    /// It waits for a lock that another thread of the host held when it was forked.
    Stalled,
}

/// What a child is told of those before it.
#[derive(Clone)]
struct History {
    /// The steps that crash, in order.
    crashes: Vec<(u32, Crash)>,
    /// How many seconds without progress are a stall.
    patience: u32,
}

/// The state of this process, if it is a child.
struct Child {
    history: History,
    pipe: PipeWriter,
    steps: AtomicU32,
    /// The step that a crash would be blamed on.
    suspect: AtomicU32,
    microseconds_at_alarm: AtomicU64,
}

static CHILD: AtomicPtr<Child> = AtomicPtr::new(ptr::null_mut());

fn this_child() -> Option<&'static Child> {
    // SAFETY: it is null or was leaked.
    unsafe { CHILD.load(Relaxed).as_ref() }
}

pub(super) fn is_child() -> bool {
    this_child().is_some()
}

/// Gives what `work` makes in a child process. It may be run several times, and must take the same steps each time.
///
/// A process that cannot fork runs it directly.
pub fn in_child<T: Serialize + DeserializeOwned + Send>(work: impl Fn() -> T + Sync) -> Checked<T> {
    on_large_stack(|| {
        let mut history = History { crashes: vec![], patience: 1 };
        loop {
            let Ok(words) = fork(&history, &work) else { return Ok(work()) };
            match words
                .ok_or_else(|| Refusal::limit("the compiler's process was killed, perhaps for lack of memory"))?
            {
                LastWords::Done(made) => return Ok(made),
                LastWords::Panicked(cause) => return Err(Refusal::bug(cause)),
                LastWords::Crashed(0, crash) => return Err(Refusal::bug(format_args!("the compiler {crash}"))),
                LastWords::Crashed(step, crash) => {
                    // Without this step, those after it are others.
                    history.crashes.retain(|&(earlier, _)| earlier < step);
                    history.crashes.push((step, crash));
                }
                LastWords::Stalled => history.patience *= 2,
            }
        }
    })?
}

/// Runs `work` on a thread whose stack has room for any IR within the limits.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Checked<T> {
    thread::scope(|scope| {
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        running.map(|running| running.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
    .map_err(|error| Refusal::limit(format_args!("cannot start the compiler's thread: {error}")))
}

/// Runs a step that may crash, within [`in_child`]. One that fails may have corrupted the heap, so it stays the suspect.
pub fn survive<T>(step: impl FnOnce() -> Option<T>) -> Result<Option<T>, Crash> {
    let Some(child) = this_child() else { return Ok(step()) };
    let number = child.steps.fetch_add(1, Relaxed) + 1;
    if let Some((_, crash)) = child.history.crashes.iter().find(|known| known.0 == number) {
        return Err(crash.clone());
    }
    let outer = child.suspect.swap(number, Relaxed);
    Ok(step().inspect(|_| child.suspect.store(outer, Relaxed)))
}

/// Says that this child may wait from now on, for files or for children of its own. It has to be one of a host with no
/// other threads.
pub fn allow_waiting() {
    if is_child() {
        // SAFETY: it only cancels the child's own alarm.
        unsafe { libc::alarm(0) };
    }
}

/// In a child, `step` has only so many seconds of CPU and so much more memory, and no standard error for its last words.
pub(super) fn bounded<T>(seconds: u64, bytes: u64, step: impl FnOnce() -> T) -> T {
    if !is_child() {
        return step();
    }
    let lower = |resource, most: Option<u64>| {
        let before = process::getrlimit(resource);
        _ = process::setrlimit(resource, Rlimit { current: before.current.into_iter().chain(most).min(), ..before });
        (resource, before)
    };
    let before = [lower(Resource::Cpu, Some(seconds)), lower(Resource::As, mapped_bytes().map(|used| used + bytes))];
    // SAFETY: nothing owns standard error, and no file is opened while its number is free.
    let errors = unsafe { (libc::dup(libc::STDERR_FILENO), libc::close(libc::STDERR_FILENO)).0 };
    let made = step();
    // SAFETY: this puts it back, and closes the copy.
    unsafe { (libc::dup2(errors, libc::STDERR_FILENO), libc::close(errors)) };
    before.into_iter().for_each(|(resource, limit)| _ = process::setrlimit(resource, limit));
    made
}

fn mapped_bytes() -> Option<u64> {
    let pages: u64 = fs::read_to_string("/proc/self/statm").ok()?.split(' ').next()?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}

/// The last words of a child that does `work`, unless it is killed.
fn fork<T: Serialize + DeserializeOwned>(history: &History, work: impl Fn() -> T) -> io::Result<Option<LastWords<T>>> {
    let (mut reader, writer) = io::pipe()?;
    // The child starts with every signal blocked, so that none of the host's handlers runs in it.
    let mask = set_mask(&all_signals_but(&[]));
    // SAFETY: the child never returns to the host's code. It has only this thread, so a lock that another held stays
    // locked, and keeps the child from what that thread was changing. `on_alarm` ends such a wait.
    let forked = match unsafe { libc::fork() } {
        0 => live(history.clone(), writer, work),
        id => Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error),
    };
    set_mask(&mask);
    drop(writer);
    let child = forked?;
    // A process that the host forks meanwhile keeps the pipe open, so its end says nothing.
    let (mut length, mut bytes) = ([0; size_of::<u64>()], vec![]);
    let read =
        reader.read_exact(&mut length).and_then(|()| reader.take(u64::from_ne_bytes(length)).read_to_end(&mut bytes));
    let words = read.ok().and_then(|_| postcard::from_bytes(&bytes).ok());
    _ = retry_on_intr(|| process::waitpid(Some(child), WaitOptions::empty()));
    Ok(words)
}

/// The whole life of a child.
fn live<T: Serialize>(history: History, pipe: PipeWriter, work: impl Fn() -> T) -> ! {
    let patience = history.patience;
    // SAFETY: the owners of the host's files never run again in this process, and the copy of the pipe has no other.
    let pipe = unsafe {
        libc::dup2(pipe.into_raw_fd(), PIPE);
        libc::syscall(libc::SYS_close_range, PIPE + 1, c_int::MAX, 0);
        PipeWriter::from_raw_fd(PIPE)
    };
    let child = Child { history, pipe, steps: 0.into(), suspect: 0.into(), microseconds_at_alarm: 0.into() };
    CHILD.store(Box::leak(Box::new(child)), Relaxed);
    take_signals(patience);
    LLVMInstallFatalErrorHandler(on_fatal_error);
    // The host's subscriber has locks, threads and files that are not here.
    let work = || tracing::dispatcher::with_default(&tracing::Dispatch::none(), work);
    let words = catch_unwind(AssertUnwindSafe(work))
        .map_or_else(|panic| LastWords::Panicked(genx_dialects::ir::cause_of(&*panic).to_owned()), LastWords::Done);
    say(&postcard::to_allocvec(&words).unwrap_or_default())
}

/// A signal that the host would have handled or ignored stays blocked. If one ends the host, the child gets `SIGTERM`.
fn take_signals(patience: u32) {
    let stack = Vec::leak(vec![0u8; 1 << 16]);
    let stack = libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
    let handled = [&CRASH_SIGNALS[..], &[libc::SIGXCPU, libc::SIGALRM]].concat();
    // SAFETY: the stack is never freed, zeros are a valid `sigaction`, and the handlers neither lock nor allocate.
    unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        for &signal in &handled {
            let handler: extern "C" fn(c_int) = if signal == libc::SIGALRM { on_alarm } else { on_crash };
            let (sa_sigaction, sa_flags) = (handler as libc::sighandler_t, libc::SA_ONSTACK | libc::SA_RESTART);
            libc::sigaction(signal, &libc::sigaction { sa_sigaction, sa_flags, ..mem::zeroed() }, ptr::null_mut());
        }
        libc::signal(libc::SIGTERM, libc::SIG_DFL);
        libc::alarm(patience);
    }
    _ = process::set_parent_process_death_signal(Some(Signal::TERM));
    set_mask(&all_signals_but(&[&handled[..], &[libc::SIGTERM]].concat()));
}

fn all_signals_but(signals: &[c_int]) -> libc::sigset_t {
    // SAFETY: a set is plain bits.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigfillset(&mut set);
        signals.iter().for_each(|&signal| _ = libc::sigdelset(&mut set, signal));
        set
    }
}

/// Gives the mask that the thread had, which is always one of ours.
fn set_mask(blocked: &libc::sigset_t) -> libc::sigset_t {
    let mut before = *blocked;
    // SAFETY: both point to sets.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, blocked, &mut before) };
    before
}

extern "C" fn on_crash(signal: c_int) {
    die(if signal == libc::SIGXCPU { Crash::OutOfTime } else { Crash::Signal })
}

unsafe extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a C string.
    die(Crash::FatalError(unsafe { CStr::from_ptr(reason) }.to_string_lossy().chars().take(200).collect()))
}

/// The work only computes, so a child that has used next to no CPU since the last alarm waits for a lock.
extern "C" fn on_alarm(_: c_int) {
    let Some(child) = this_child() else { return };
    let used = clock_gettime(ClockId::ProcessCPUTime);
    let microseconds = used.tv_sec as u64 * 1_000_000 + used.tv_nsec as u64 / 1000;
    if microseconds - child.microseconds_at_alarm.swap(microseconds, Relaxed) < 500 {
        say_briefly(&LastWords::Stalled);
    }
    // SAFETY: it only sets the child's own alarm.
    unsafe { libc::alarm(child.history.patience) };
}

fn die(crash: Crash) -> ! {
    say_briefly(&LastWords::Crashed(this_child().map_or(0, |child| child.suspect.load(Relaxed)), crash))
}

/// Without the heap.
fn say_briefly(words: &LastWords<()>) -> ! {
    say(postcard::to_slice(words, &mut [0; 1024]).unwrap_or_default())
}

fn say(words: &[u8]) -> ! {
    // The parent may be slow to read.
    allow_waiting();
    if let Some(mut pipe) = this_child().map(|child| &child.pipe) {
        _ = pipe.write_all(&(words.len() as u64).to_ne_bytes()).and_then(|()| pipe.write_all(words));
    }
    // SAFETY: it runs none of the host's exit handlers, and flushes none of its buffers.
    unsafe { libc::_exit(0) }
}
