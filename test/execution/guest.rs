//! The library as a guest in its host's process. A test that changes the process runs in one of its own.
#![allow(unsafe_code)]

use std::{
    env,
    ffi::c_int,
    fs, mem,
    os::unix::process::CommandExt,
    process::{self, Command},
    ptr,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    thread,
};

use genx_dialects::ir::{self, Context, Pass};
use genx_driver::{
    Diagnostics, ErrorKind,
    confine::{in_child, survive, with_module},
    limits,
};

use crate::harness::{Target, assert_contains, device};

const SAXPY: &str = include_str!("../../examples/saxpy.mlir");
const CRASHES_THE_PARSER: &str = "\n!tile = !xegpu.tensor_desc<8x16xindex, #xegpu.block_tdesc_attr<array_length = 2>>";
const CRASHES_LLVMS_PARSER: &str = r#"define void @k() {
    %y = call i32 asm "", "=@%r"()
    ret void }"#;
const ROUNDS_UP: &str = r#"define void @k(half %x) strictfp {
    %y = call half @llvm.experimental.constrained.sqrt.f16(half %x, metadata !"round.upward", metadata !"fpexcept.ignore")
    ret void }"#;
const IS_FATAL_TO_LLVM: &str = "define void @k(ptr %p) {
    call void @llvm.masked.store(<1 x i8> poison, ptr %p, i32 48, <1 x i1> poison)
    ret void }";

/// Whether this is a process that runs only the calling test, in a group of its own. Otherwise one has just passed it.
pub fn is_alone() -> bool {
    const ALONE: &str = "GENX_TEST_ALONE";
    if env::var_os(ALONE).is_some() {
        return true;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    let output =
        again.args(["--exact", thread::current().name().unwrap()]).env(ALONE, "").process_group(0).output().unwrap();
    assert_contains(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), "ok. 1 passed");
    false
}

fn compile(source: impl AsRef<[u8]>, name: &str) -> Result<String, Diagnostics> {
    genx_driver::compile(source.as_ref(), name, Target::new(device("pvc"))).map(|compiled| compiled.visa())
}

#[track_caller]
fn assert_refused(source: impl AsRef<[u8]>, name: &str, kind: ErrorKind, message: &str) {
    let diagnostics = compile(source, name).unwrap_err();
    assert_contains(&diagnostics.to_string(), message);
    assert_eq!(diagnostics.kind(), kind);
}

fn compile_what_does_not_crash() {
    assert_contains(&compile(SAXPY, "k.mlir").unwrap(), ".kernel \"saxpy\"");
    assert_refused("no.such_op", "k.mlir", ErrorKind::BadInput, "k.mlir:1:");
    assert_refused("!wide = i100000", "k.mlir", ErrorKind::Limit, &limits::INTEGER_BITS.to_string());
    assert_refused(ROUNDS_UP, "k.ll", ErrorKind::Unsupported, "k.ll:2:5: error: a constrained intrinsic can round");
    assert_refused(b"ML\xefR\x0d", "k.mlirbc", ErrorKind::BadInput, "k.mlirbc:0:0: error:");
}

fn compile_good_bad_and_crashing_input() {
    compile_what_does_not_crash();
    assert_refused(CRASHES_THE_PARSER, "k.mlir", ErrorKind::BadInput, "k.mlir:2:1: error: this line is malformed");
    assert_refused(CRASHES_LLVMS_PARSER, "k.ll", ErrorKind::BadInput, "k.ll:2:1: error: this line is malformed");
    let at_no_line =
        "k.ll:0:0: error: the file is malformed: the reader of LLVM IR gives up (Invalid alignment argument)";
    assert_refused(IS_FATAL_TO_LLVM, "k.ll", ErrorKind::BadInput, at_no_line);
}

fn handle(signal: c_int, handler: libc::sighandler_t) {
    // SAFETY: zeros are a valid `sigaction`, and the handlers of these tests are safe in one.
    unsafe {
        let mut action = libc::sigaction { sa_sigaction: handler, sa_flags: libc::SA_RESTART, ..mem::zeroed() };
        libc::sigaddset(&mut action.sa_mask, libc::SIGUSR2);
        assert_eq!(libc::sigaction(signal, &action, ptr::null_mut()), 0);
    }
}

/// For each signal its handler, its flags, what it blocks, and whether this thread blocks it.
fn signal_state() -> Vec<(libc::sighandler_t, c_int, Vec<c_int>, c_int)> {
    // SAFETY: these only read, into plain bits.
    let state_of = |signal| unsafe {
        let (mut action, mut blocked) = mem::zeroed::<(libc::sigaction, libc::sigset_t)>();
        libc::sigaction(signal, ptr::null(), &mut action);
        libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &mut blocked);
        let mask = (1..32).filter(|&other| libc::sigismember(&action.sa_mask, other) == 1).collect();
        (action.sa_sigaction, action.sa_flags, mask, libc::sigismember(&blocked, signal))
    };
    (1..32).map(state_of).collect()
}

/// Calls `watch` again and again while input of every kind is compiled.
fn while_compiling(watch: impl Fn() + Sync) {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(SeqCst) {
                watch();
                thread::yield_now();
            }
        });
        let outcome = std::panic::catch_unwind(compile_good_bad_and_crashing_input);
        is_done.store(true, SeqCst);
        outcome.unwrap();
    });
}

#[test]
fn the_hosts_handlers_are_never_changed_or_called() {
    use libc::*;
    extern "C" fn fail(_: c_int) {
        // SAFETY: this ends the test's own group, even from a child.
        unsafe { kill(0, SIGKILL) };
    }
    if is_alone() {
        let signals = [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGINT, SIGTERM, SIGALRM, SIGXCPU, SIGUSR1];
        signals.into_iter().for_each(|signal| handle(signal, fail as extern "C" fn(c_int) as sighandler_t));
        let before = signal_state();
        while_compiling(|| assert_eq!(signal_state(), before));
        assert_eq!(signal_state(), before);
    }
}

#[test]
fn an_interrupt_that_the_host_handles_does_not_reach_the_compiler() {
    static HOST: AtomicU32 = AtomicU32::new(0);
    extern "C" fn note(_: c_int) {
        if process::id() != HOST.load(SeqCst) {
            process::abort();
        }
    }
    if is_alone() {
        HOST.store(process::id(), SeqCst);
        handle(libc::SIGINT, note as extern "C" fn(c_int) as libc::sighandler_t);
        // SAFETY: as a terminal does, this signals the test's own group.
        assert_eq!(in_child(|| unsafe { libc::kill(0, libc::SIGINT) }), Ok(0));
    }
}

#[test]
fn the_host_may_ignore_or_collect_its_children() {
    if is_alone() {
        // SAFETY: no status is stored.
        while_compiling(|| _ = unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) });
        handle(libc::SIGCHLD, libc::SIG_IGN);
        compile_good_bad_and_crashing_input();
    }
}

#[test]
fn no_child_is_left_behind() {
    if is_alone() {
        compile_good_bad_and_crashing_input();
        // SAFETY: no status is stored.
        assert_eq!(unsafe { libc::waitpid(-1, ptr::null_mut(), libc::WNOHANG) }, -1);
    }
}

#[test]
fn a_host_that_cannot_fork_still_compiles() {
    if is_alone() {
        // Without files there is no pipe, and so no child. The limit on processes would not bind the superuser.
        // SAFETY: it only reads its argument.
        unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
        assert_eq!(in_child(process::id), Ok(process::id()));
        compile_what_does_not_crash();
    }
}

#[test]
fn a_lock_that_another_thread_held_at_the_fork_does_not_hang_the_compiler() {
    let (lock, folder) = (Mutex::new(7), tempfile::tempdir().unwrap());
    let (held, forked) = (lock.lock().unwrap(), folder.path().join("forked"));
    thread::scope(|scope| {
        let compiling = scope.spawn(|| in_child(|| fs::write(&forked, "").map(|()| *lock.lock().unwrap()).ok()));
        while !forked.exists() {
            thread::yield_now();
        }
        drop(held);
        assert_eq!(compiling.join().unwrap(), Ok(Some(7)));
    });
}

#[test]
fn each_crash_is_blamed_on_its_own_step() {
    fn recurse(depth: u64) -> Option<u64> {
        let frame = std::hint::black_box([depth; 1 << 16]);
        if frame[0] == u64::MAX { None } else { Some(recurse(depth + 1)? + frame[1]) }
    }
    let steps = || [survive(|| Some(1)), survive(|| process::abort()), survive(|| recurse(0)), survive(|| Some(4))];
    assert_eq!(in_child(|| steps().map(Result::ok)), Ok([Some(Some(1)), None, None, Some(Some(4))]));
}

#[test]
fn a_child_that_dies_between_steps_gives_an_error() {
    let fault = |work: fn()| in_child(work).map_err(|refusal| (refusal.kind, refusal.message)).unwrap_err();
    assert_eq!(fault(|| process::abort()), (ErrorKind::Bug, "internal compiler error: the compiler crashes".into()));
    assert_eq!(fault(|| panic!("oh")), (ErrorKind::Bug, "internal compiler error: oh".into()));
    // SAFETY: the child ends itself, as the kernel would for lack of memory.
    assert_eq!(fault(|| _ = unsafe { libc::raise(libc::SIGKILL) }).0, ErrorKind::Limit);
}

#[test]
fn a_crash_of_upstreams_pass_is_an_error_in_any_pass_manager() {
    static PASSES: [Pass; 2] = [
        Pass { name: "test-crash", summary: "", options: &[], run: |_| process::abort() },
        Pass { name: "test-lower", summary: "", options: &[], run: |context| context.upstream("test-crash") },
    ];
    if is_alone() {
        genx_driver::register_passes();
        ir::register_passes(&PASSES);
        let ours = with_module(b"\nmodule {}", "k.mlir", |module| module.run("test-lower")).unwrap_err();
        assert_eq!(ours.to_string(), "k.mlir:2:1: error: MLIR's `test-crash` crashes on this module");
        let hosts = Context::default();
        assert_eq!(hosts.parse(b"\nmodule {}", "k.mlir").unwrap().run("test-lower"), None);
        assert_eq!(hosts.take_diagnostics(), ours.0);
    }
}
