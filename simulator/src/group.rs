//! Starts the threads of one group and takes them through their barriers.

use genx_visa::{Element, InputKind, Predefined, Type, VarId};

use crate::argument::Arguments;
use crate::barrier::Barriers;
use crate::dpas::{reached_by, run_pair};
use crate::error::Trap;
use crate::garbage::Garbage;
use crate::launch::{grid, id_in, volume};
use crate::layout::{Code, Layout};
use crate::limits::MAX_VARIABLE_BYTES;
use crate::log::Event;
use crate::memory::{Area, Global, View, Window, private_start};
use crate::thread::{State, Thread, Variables};
use crate::watch::{Watcher, whereabouts};
use crate::{Error, Fault, FaultKind, Launch, Site};

/// Long enough that a missing barrier shows, yet a thread that spins on another's store lets it run.
const STEPS_PER_TURN: u32 = 10_000;

/// The dwords of `%r0` that hold the group's id.
const GROUP_ID_DWORDS: [u32; 3] = [1, 6, 7];

/// The garbage that every group and thread starts with. A copy of it is much cheaper than making it.
pub(crate) struct Undefined {
    shared: Vec<u8>,
    private: Vec<u8>,
    pub variables: Variables,
    /// Where a thread's further garbage comes from.
    pub garbage: Garbage,
    /// What is left for its stack calls of a thread's share of [`MAX_VARIABLE_BYTES`].
    pub room_for_calls: usize,
}

impl Undefined {
    pub fn new(layout: &Layout<'_>, private_bytes: u32, threads: usize) -> Self {
        let (mut in_memory, mut garbage) = (Garbage::new(), Garbage::new());
        let [shared, private] = [layout.kernel.slm_bytes, private_bytes].map(|bytes| in_memory.bytes(bytes as usize));
        let room_for_calls = MAX_VARIABLE_BYTES / threads - layout.variable_bytes();
        Self { shared, private, variables: Variables::undefined(layout, &mut garbage), garbage, room_for_calls }
    }
}

/// One group of a launch. It shares nothing with others but global memory.
#[derive(Clone, Copy)]
pub(crate) struct Group<'a> {
    pub code: &'a Code<'a>,
    pub undefined: &'a Undefined,
    pub launch: &'a Launch,
    pub arguments: &'a Arguments,
    /// Its place among the groups, with x changing fastest.
    pub number: u64,
}

impl Group<'_> {
    /// The most memory of the host that it takes, apart from checks.
    pub fn host_bytes(&self) -> usize {
        let largest = self.code.functions.iter().map(Layout::variable_bytes).max().unwrap_or(0);
        let calls = self.undefined.room_for_calls.min(largest * Launch::MAX_CALL_DEPTH);
        volume(self.launch.threads) as usize
            * (self.undefined.private.len() + self.code.kernel.variable_bytes() + calls)
    }

    fn id(&self) -> [u32; 3] {
        id_in(self.launch.groups, self.number)
    }

    /// Runs every thread to its end, and adds to the count of each instruction.
    ///
    /// Now and then it tells `is_wanted` the number of its steps so far, and leaves off if the answer is no.
    pub fn run(
        &self,
        global: &Global<'_>,
        counts: &mut [u64],
        mut watcher: Option<&mut Watcher<'_>>,
        mut is_wanted: impl FnMut(u64) -> bool,
    ) -> Result<(), Error> {
        let mut shared = self.undefined.shared.clone();
        let shared = Window::direct(Area::Shared, 0, &mut shared);
        let mut private: Vec<_> = grid(self.launch.threads).map(|id| (id, self.undefined.private.clone())).collect();
        let places: Vec<_> = (private.iter_mut().enumerate())
            .map(|(index, (id, bytes))| (*id, Window::direct(Area::Private, private_start(index, bytes.len()), bytes)))
            .collect();
        let bindings = &self.arguments.bindings;
        let view = |private| View { global, shared: &shared, private, bindings, handles: &self.arguments.handles };
        let mut threads: Vec<_> =
            places.iter().enumerate().map(|(index, (id, private))| self.start(*id, index, view(private))).collect();

        watcher.iter_mut().for_each(|watcher| watcher.start_group(self.number, &mut threads));

        let (mut barriers, mut steps_left) = (Barriers::new(threads.len()), self.launch.step_limit);
        while is_wanted(self.launch.step_limit - steps_left) {
            for index in 0..threads.len() {
                let thread = &mut threads[index];
                let stepper = watcher.as_deref_mut().filter(|_| thread.log.is_some());
                self.take_turn(thread, &mut barriers, counts, &mut steps_left, stepper)
                    .map_err(|trap| self.fault(&threads, index, trap))?;
            }
            release(&mut threads, &mut barriers, watcher.as_deref_mut());
            if threads.iter().all(|thread| thread.state != State::Running) {
                self.finish(&threads)?;
                watcher.iter_mut().for_each(|watcher| watcher.end_group(self.number, &threads));
                break;
            }
            watcher.iter_mut().for_each(|watcher| watcher.progress(self.number, self.launch.step_limit - steps_left));
        }
        Ok(())
    }

    /// No thread can run, so each must have ended.
    fn finish(&self, threads: &[Thread<'_>]) -> Result<(), Error> {
        let Some(waiting) = threads.iter().find(|thread| thread.state != State::Ended) else { return Ok(()) };
        let cause = match threads.iter().find(|thread| thread.state == State::Ended) {
            _ if waiting.state == State::AtPair => "the other thread of the pair does not reach this dpasw".to_owned(),
            Some(ended) => format!("thread {:?} ended without reaching this barrier", ended.id),
            None => "every thread waits, and no barrier opens".to_owned(),
        };
        Err(self.fault(threads, waiting.index, FaultKind::Deadlock.trap(format!("deadlock: {cause}"))))
    }

    fn start<'t>(&'t self, id: [u32; 3], index: usize, memory: View<'t>) -> Thread<'t> {
        use Predefined::*;
        let (mut thread, layout) = (Thread::new(self.code, self.undefined, memory, id, index), &self.code.kernel);
        let mut set = |variable, bytes: &[u8]| {
            thread.variables.registers[layout.slot(variable).start..][..bytes.len()].copy_from_slice(bytes)
        };
        let mut arguments = self.arguments.values.iter();
        for input in &layout.kernel.inputs {
            match input.kind {
                InputKind::Argument => set(input.variable, arguments.next().expect("the launch was checked")),
                InputKind::LocalId if input.bytes == 12 => set(input.variable, id.map(u32::to_le_bytes).as_flattened()),
                InputKind::LocalId => set(input.variable, id.map(|id| (id as u16).to_le_bytes()).as_flattened()),
                InputKind::LocalSize => set(input.variable, self.launch.threads.map(u32::to_le_bytes).as_flattened()),
                InputKind::GroupCount => set(input.variable, self.launch.groups.map(u32::to_le_bytes).as_flattened()),
                InputKind::PrivateBase => set(input.variable, &memory.private.start.to_le_bytes()),
                InputKind::PrintBuffer => {
                    set(input.variable, &self.launch.print_buffer.map_or(0, crate::Buffer::address).to_le_bytes());
                }
                InputKind::Bound => {}
                InputKind::ImplicitArguments => set(input.variable, &[0; 8]),
            }
        }
        // Each thread has its own private base, so for code that indexes by hardware id, each is number 0.
        let group @ [x, y, z] = self.id();
        for (predefined, value) in [(GroupIdX, x), (GroupIdY, y), (GroupIdZ, z), (Cr0, 0), (HardwareId, 0), (Ce0, !0)] {
            set(VarId::Predefined(predefined), &value.to_le_bytes());
        }
        // Dword 2 is the dispatch mask.
        set(VarId::Predefined(Sr0), [0, 0, u32::MAX, 0].map(u32::to_le_bytes).as_flattened());
        set(VarId::Predefined(Msg0), &[0; 12]);
        for (predefined, value) in [ThreadX, ThreadY, Color].into_iter().zip(group) {
            set(VarId::Predefined(predefined), &(value as u16).to_le_bytes());
        }
        for (column, value) in GROUP_ID_DWORDS.into_iter().zip(group) {
            let (at, _) = layout.element(Element { variable: VarId::R0, row: 0, column });
            thread.set(at, Type::UD.bytes(), value.into());
        }
        thread
    }

    fn take_turn(
        &self,
        thread: &mut Thread<'_>,
        barriers: &mut Barriers,
        counts: &mut [u64],
        steps_left: &mut u64,
        mut watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Trap> {
        for _ in 0..STEPS_PER_TURN {
            if thread.state != State::Running {
                break;
            }
            thread.skip_to_executable();
            let limit = self.launch.step_limit;
            let exhausted =
                || FaultKind::StepLimit.trap(format!("the group reached the step limit of {limit} instructions"));
            *steps_left = steps_left.checked_sub(1).ok_or_else(exhausted)?;
            counts[thread.site() as usize] += 1;
            match &mut watcher {
                Some(watcher) => watcher.step(thread, barriers)?,
                None => thread.step(barriers)?,
            }
        }
        Ok(())
    }

    /// The fault of the thread with that `index`.
    fn fault(&self, threads: &[Thread<'_>], index: usize, Trap { kind, message }: Trap) -> Error {
        let Site { instruction, line, location } = self.code.site(threads[index].site());
        let waits = |thread: &Thread<'_>| matches!(thread.state, State::AtBarrier(_) | State::AtPair);
        let is_held_up = matches!(kind, FaultKind::Deadlock | FaultKind::StepLimit) && threads.iter().any(waits);
        let notes = if is_held_up { whereabouts(threads.iter()) } else { Vec::new() };
        let (group, thread) = (self.id(), threads[index].id);
        Error::Fault(Box::new(Fault { kind, message, instruction, line, location, group, thread, notes }))
    }
}

/// Lets those threads go on whose pair has come, or whose barrier has opened.
fn release(threads: &mut [Thread<'_>], barriers: &mut Barriers, mut watcher: Option<&mut Watcher<'_>>) {
    for pair in threads.as_chunks_mut().0 {
        if let Some(dpas) = reached_by(pair) {
            run_pair(pair, dpas);
            watcher.iter_mut().for_each(|watcher| watcher.ran_pair(pair, dpas));
            pair.iter_mut().for_each(Thread::resume);
        }
    }
    for thread in threads {
        if let State::AtBarrier(id) = thread.state
            && barriers.pass(id, thread.index)
        {
            thread.record(Event::Passed(id));
            thread.resume();
        }
    }
}
