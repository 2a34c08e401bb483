//! Signals that end the program, which first removes its temporary files and kills its children.

use std::{
    ffi::c_int,
    fs, io,
    sync::{
        Arc, Barrier,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use genx_driver::Refusal;
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ},
    flag,
    iterator::Signals,
    low_level::emulate_default_handler,
};

use crate::Result;

/// Gives what `work` does, unless a signal ends the program first.
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let is_ending = watch().map_err(|error| Refusal::limit(format_args!("cannot watch for signals: {error}")))?;
    let outcome = work();
    // A terminal signals our children too. That one of them has died of it is no error to report.
    while is_ending.load(Ordering::SeqCst) {
        thread::park();
    }
    outcome
}

fn watch() -> io::Result<Arc<AtomicBool>> {
    // With a handler for it, a write past `ulimit -f` fails as one to a full disk does.
    flag::register(SIGXFSZ, Arc::default())?;
    let (ignored, is_ending) = (ignored_signals(), Arc::default());
    let ending = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let ending: Vec<c_int> = ending.collect();
    let mut signals = Signals::new(&ending)?;
    ending.into_iter().try_for_each(|signal| flag::register(signal, Arc::clone(&is_ending)).map(drop))?;
    // The thread must be done with the allocator before the compiler forks.
    let is_ready = &*Box::leak(Box::new(Barrier::new(2)));
    thread::Builder::new().spawn(move || {
        let mut arrivals = signals.forever();
        is_ready.wait();
        let signal = arrivals.next()?;
        genx_system::abandon();
        emulate_default_handler(signal).ok()
    })?;
    is_ready.wait();
    Ok(is_ending)
}

/// A bit for each signal that we were started with ignored, as by `nohup`.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}
