//! Starts the threads of one group and takes them through their barriers.

use genx_visa::{Element, InputKind, Predefined, Type, VarId};

use crate::error::Trap;
use crate::garbage::Garbage;
use crate::launch::grid;
use crate::layout::Layout;
use crate::memory::{Allocation, View};
use crate::thread::{State, Thread};
use crate::{Error, Fault, FaultKind, Launch, Memory};

/// Long enough that a missing barrier shows, yet a thread that spins on another's store lets it run.
const STEPS_PER_TURN: u32 = 10_000;

/// The dwords of `%r0` that hold the group's id.
const GROUP_ID_DWORDS: [u32; 3] = [1, 6, 7];

/// One group of a launch. It shares nothing with others but global memory.
pub(crate) struct Group<'a> {
    pub layout: &'a Layout<'a>,
    pub launch: &'a Launch,
    pub arguments: &'a [Vec<u8>],
    pub memory: &'a Memory,
    pub id: [u32; 3],
}

impl Group<'_> {
    /// Runs every thread to its end, and adds to the count of each instruction.
    pub fn run(&self, counts: &mut [u64]) -> Result<(), Error> {
        let (kernel, mut garbage) = (self.layout.kernel, Garbage::new());
        let shared = Allocation::at(0, &garbage.bytes(kernel.slm_bytes as usize));
        let private = garbage.bytes(kernel.private_bytes as usize);
        let places: Vec<_> = grid(self.launch.threads)
            .enumerate()
            .map(|(index, id)| (id, Allocation::private(index, &private)))
            .collect();
        let start = |(id, private)| self.start(id, View { global: self.memory, shared: &shared, private });
        let mut threads: Vec<_> = places.iter().map(|(id, private)| (*id, private)).map(start).collect();

        let mut steps_left = self.launch.step_limit;
        loop {
            for thread in &mut threads {
                self.take_turn(thread, counts, &mut steps_left).map_err(|trap| self.fault(thread, trap))?;
            }
            let find = |state| threads.iter().find(|thread| thread.state == state);
            match (find(State::Running), find(State::AtBarrier), find(State::Ended)) {
                (Some(_), ..) => {}
                (None, None, _) => return Ok(()),
                (None, Some(_), None) => threads.iter_mut().for_each(Thread::pass_barrier),
                (None, Some(waiting), Some(ended)) => {
                    let message = format!("deadlock: thread {:?} ended without reaching this barrier", ended.id);
                    return Err(self.fault(waiting, FaultKind::Deadlock.trap(message)));
                }
            }
        }
    }

    fn start<'t>(&'t self, id: [u32; 3], memory: View<'t>) -> Thread<'t> {
        use Predefined::*;
        let mut thread = Thread::new(self.layout, memory, id);
        let mut set = |variable, bytes: &[u8]| {
            thread.registers[self.layout.slot(variable).start..][..bytes.len()].copy_from_slice(bytes)
        };
        let mut arguments = self.arguments.iter();
        for input in &self.layout.kernel.inputs {
            match input.kind {
                InputKind::Argument => set(input.variable, arguments.next().expect("the launch was checked")),
                InputKind::LocalId => set(input.variable, id.map(|id| (id as u16).to_le_bytes()).as_flattened()),
                InputKind::LocalSize => set(input.variable, self.launch.threads.map(u32::to_le_bytes).as_flattened()),
                InputKind::GroupCount => set(input.variable, self.launch.groups.map(u32::to_le_bytes).as_flattened()),
                InputKind::PrivateBase => set(input.variable, &memory.private.start.to_le_bytes()),
            }
        }
        // Each thread has its own private base, so for code that indexes by hardware id, each is number 0.
        let [x, y, z] = self.id;
        for (predefined, value) in
            [(GroupIdX, x), (GroupIdY, y), (GroupIdZ, z), (Cr0, 0), (Sr0, 0), (HardwareId, 0), (Ce0, !0)]
        {
            set(VarId::Predefined(predefined), &value.to_le_bytes());
        }
        for (column, value) in GROUP_ID_DWORDS.into_iter().zip(self.id) {
            let (at, _) = self.layout.element(Element { variable: VarId::R0, row: 0, column });
            thread.set(at, Type::UD.bytes(), value.into());
        }
        thread
    }

    fn take_turn(&self, thread: &mut Thread<'_>, counts: &mut [u64], steps_left: &mut u64) -> Result<(), Trap> {
        for _ in 0..STEPS_PER_TURN {
            if thread.state != State::Running {
                break;
            }
            thread.pass_marks();
            let limit = self.launch.step_limit;
            let exhausted =
                || FaultKind::StepLimit.trap(format!("the group reached the step limit of {limit} instructions"));
            *steps_left = steps_left.checked_sub(1).ok_or_else(exhausted)?;
            counts[thread.next] += 1;
            thread.step()?;
        }
        Ok(())
    }

    fn fault(&self, thread: &Thread<'_>, Trap { kind, message }: Trap) -> Error {
        let instruction = thread.instruction();
        Error::Fault(Box::new(Fault {
            kind,
            message,
            instruction: self.layout.kernel.display_instruction(instruction).to_string(),
            line: instruction.line,
            location: instruction.location.clone(),
            group: self.id,
            thread: thread.id,
        }))
    }
}
