//! What the core asks of an instruction set.
//!
//! An instruction set decodes a kernel, binds the arguments, and has a [`Dispatch`](super::dispatch::Dispatch) run its
//! [`Executable`]. Its threads reach memory through a [`DataPort`](super::message::DataPort), and meet one another through
//! their [`ThreadBase`], so the checks for races and barriers need nothing more of it.

use crate::core::Site;
use crate::core::barrier::Barriers;
use crate::core::error::Trap;
use crate::core::thread::ThreadBase;
use crate::core::watch::undefined::Shadow;
use crate::core::watch::{Reporter, Watcher};

/// A kernel that is ready for one launch. Each of its instructions has a number, which is called its site.
pub(crate) trait Executable: Sync {
    type Thread<'a>: Interpreter<'a>
    where
        Self: 'a;

    /// A thread of the group with that id, at the first instruction and with its payload in its registers.
    fn start<'a>(&'a self, base: ThreadBase<'a>, group: [u32; 3]) -> Self::Thread<'a>;

    /// The address of the private memory of the thread with that index in its group.
    fn private_start(&self, thread: usize) -> u64;

    /// Which of a thread's registers are defined then.
    fn shadow_at_start(&self) -> Shadow;

    /// An instruction as messages show it.
    fn site(&self, number: u32) -> Site;
}

/// One hardware thread. It stays on an instruction that waits, and on one that traps.
pub(crate) trait Interpreter<'a>: Sized {
    fn base(&self) -> &ThreadBase<'a>;
    fn base_mut(&mut self) -> &mut ThreadBase<'a>;

    /// The number of the instruction that it stands on.
    fn site(&self) -> u32;

    /// Moves on to the next instruction that the hardware would execute.
    fn skip_to_executable(&mut self);

    /// Executes that instruction.
    fn step(&mut self, barriers: &mut Barriers) -> Result<(), Trap>;

    /// The same, between [`Watcher::begin_step`] and [`Watcher::end_step`]. It also carries undefined bits from register
    /// to register, and writes the trace.
    fn step_watched(&mut self, barriers: &mut Barriers, watcher: &mut Watcher<'_>) -> Result<(), Trap>;

    /// Executes the instruction that two fused threads wait at, if it is the same one, and tells whether it was.
    fn run_pair(pair: &mut [Self; 2], watcher: Option<&mut Watcher<'_>>) -> bool;

    /// Moves past the instruction at which it has waited.
    fn resume(&mut self);

    /// Checks what the code claims of its arguments. It is asked of a launch's first thread, before that starts.
    fn check_arguments(&self, reporter: &mut Reporter<'_>);
}
