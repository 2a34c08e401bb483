//! All state of the driver, and its lock.

use std::{
    collections::BTreeMap,
    mem,
    sync::{Condvar, Mutex, PoisonError},
};

use genx_diagnostics::Checked;
use genx_environment::{self as environment, DEVICE_VARIABLE};
use genx_launch::{Address, Session};
use genx_simulator::Console;
use genx_visa::Device;
use opencl_sys::*;

use crate::{
    abi::Notice,
    api::usm::Allocation,
    error::{Result, error},
    objects::{Object, Objects},
    schedule::Schedule,
};

static DRIVER: Mutex<Option<Driver>> = Mutex::new(None);
/// Tells that a call has ended, so that an event may be complete.
static PROGRESS: Condvar = Condvar::new();

pub struct Driver {
    pub device: &'static Device,
    pub session: Session,
    pub console: Console,
    pub objects: Objects,
    pub schedule: Schedule,
    /// Those of USM.
    pub allocations: BTreeMap<Address, Allocation>,
    /// Those that the program has freed, and that a command which waits may still use.
    pub freed: Vec<Address>,
    /// The calls of the program's functions that are due once the lock is free.
    pub notices: Vec<Notice>,
    pub modules_loaded: u32,
}

impl Driver {
    fn open() -> Checked<Self> {
        let name = std::env::var(DEVICE_VARIABLE).ok().filter(|name| !name.is_empty());
        let device = Device::by_name(name.as_deref().unwrap_or("pvc"))
            .map_err(|unknown| format!("{DEVICE_VARIABLE}: {unknown}"))?;
        let (settings, is_strict) =
            environment::simulator_settings()?.ok_or("this driver runs only on the simulator")?;
        let (session, console) = (Session::on_simulator(settings), Console::new(is_strict, None));
        let (objects, schedule, allocations, freed, notices) = Default::default();
        Ok(Self { device, session, console, objects, schedule, allocations, freed, notices, modules_loaded: 0 })
    }

    /// Frees what has been released, once no command can be using it.
    fn dispose(&mut self) {
        if !self.schedule.is_idle() {
            return;
        }
        self.freed.drain(..).for_each(|address| _ = self.session.free(address));
        for (handle, entry) in mem::take(&mut self.objects.released) {
            self.notices.extend(entry.destructors.into_iter().rev().map(|callback| Notice::About(callback, handle)));
            let _ = match entry.object {
                Object::Memory(memory) if memory.origin.is_none() => self.session.free(memory.address),
                Object::Program(program) => program.built.map_or(Ok(()), |built| self.session.unload(built.module)),
                _ => Ok(()),
            };
        }
    }
}

/// Runs `call`, then all commands that have become ready, and waits for what the call awaits.
pub fn with_driver<T>(call: impl FnOnce(&mut Driver) -> Result<T>) -> Result<T> {
    let mut lock = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    let driver = match &mut *lock {
        Some(driver) => driver,
        empty => empty.insert(Driver::open().map_err(|refusal| error(CL_INVALID_PLATFORM, refusal))?),
    };
    let outcome = call(driver);
    driver.run_ready_commands();
    driver.dispose();
    let (awaited, notices) = (mem::take(&mut driver.schedule.awaited), mem::take(&mut driver.notices));
    drop(lock);
    PROGRESS.notify_all();
    notices.into_iter().for_each(Notice::deliver);
    let lock = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    drop(PROGRESS.wait_while(lock, |_| awaited.iter().any(|event| event.outcome().is_none())));
    let value = outcome?;
    match awaited.iter().all(|event| event.status() == CL_COMPLETE) {
        true => Ok(value),
        false => Err(error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that it waits for has failed")),
    }
}
