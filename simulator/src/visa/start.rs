//! What a thread has in its variables when it starts.

use std::iter::repeat;

use genx_visa::{Element, InputKind, Predefined, Type, VarId};

use super::branch::Divergence;
use super::routine::DecodedKernel;
use super::thread::{Thread, VariableStorage};
use crate::core::dispatch::Dispatch;
use crate::core::garbage::Garbage;
use crate::core::interface::Executable;
use crate::core::lanes::Mask;
use crate::core::memory::private_start;
use crate::core::thread::ThreadBase;
use crate::core::watch::undefined::Shadow;
use crate::core::{Buffer, Site};

/// The dwords of `%r0` that hold the group's id.
const GROUP_ID_DWORDS: [u32; 3] = [1, 6, 7];

/// Starts the threads of one launch.
pub(super) struct Starter<'a> {
    code: &'a DecodedKernel<'a>,
    dispatch: &'a Dispatch<'a>,
    /// The bytes of each argument.
    inputs: Vec<Vec<u8>>,
    /// The garbage that every thread starts with, and where its further garbage comes from.
    variables: VariableStorage,
    garbage: Garbage,
    room_for_calls: usize,
}

impl<'a> Starter<'a> {
    pub fn new(code: &'a DecodedKernel<'a>, dispatch: &'a Dispatch<'a>, inputs: Vec<Vec<u8>>) -> Self {
        let mut garbage = Garbage::new();
        let variables = VariableStorage::undefined(code.kernel.registers, &mut garbage);
        Self { code, dispatch, inputs, variables, garbage, room_for_calls: dispatch.room_for_calls() }
    }
}

impl Executable for Starter<'_> {
    type Thread<'a>
        = Thread<'a>
    where
        Self: 'a;

    fn start<'a>(&'a self, base: ThreadBase<'a>, group: [u32; 3]) -> Thread<'a> {
        use Predefined::*;
        let (routine, Dispatch { launch, print_buffer, .. }) = (&self.code.kernel, self.dispatch);
        let (id, private_base) = (base.id, base.memory.private.start);
        let work_items = launch.work_items.map(|all| all.of_thread(base.index));
        let dispatched = work_items.clone().map_or(u32::MAX, |own| Mask::first(own.count() as u32).0);
        let mut thread = Thread {
            base: ThreadBase { garbage: self.garbage.clone(), ..base },
            code: self.code,
            routine,
            next: 0,
            divergence: Divergence::scalar(dispatched),
            callers: Vec::new(),
            variables: self.variables.clone(),
            room_for_calls: self.room_for_calls,
        };
        let mut set = |variable, bytes: &[u8]| {
            thread.variables.registers[routine.slot(variable).start..][..bytes.len()].copy_from_slice(bytes)
        };
        let mut arguments = self.inputs.iter();
        for input in &routine.kernel.inputs {
            match input.kind {
                InputKind::Argument => set(input.variable, arguments.next().expect("the launch was checked")),
                InputKind::LocalId if let Some(own) = &work_items => {
                    let pitch = routine.device.id_pitch(routine.kernel.attributes.lanes()) as usize;
                    let along = |axis: usize| own.clone().map(move |id| id[axis] as u16).chain(repeat(0)).take(pitch);
                    let bytes = (0..3).flat_map(along).flat_map(u16::to_le_bytes).take(input.bytes as usize);
                    set(input.variable, &Vec::from_iter(bytes));
                }
                InputKind::LocalId if input.bytes == 12 => set(input.variable, id.map(u32::to_le_bytes).as_flattened()),
                InputKind::LocalId => set(input.variable, id.map(|id| (id as u16).to_le_bytes()).as_flattened()),
                InputKind::LocalSize => {
                    let size = launch.work_items.map_or(launch.threads, |all| all.size);
                    set(input.variable, size.map(u32::to_le_bytes).as_flattened());
                }
                InputKind::GroupCount => set(input.variable, launch.groups.map(u32::to_le_bytes).as_flattened()),
                InputKind::PrivateBase => set(input.variable, &private_base.to_le_bytes()),
                InputKind::PrintBuffer => {
                    set(input.variable, &print_buffer.map_or(0, Buffer::address).to_le_bytes());
                }
                InputKind::Bound => {}
                InputKind::ImplicitArguments => set(input.variable, &[0; 8]),
            }
        }
        // Each thread has its own private base, so for code that indexes by hardware id, each is number 0.
        let [x, y, z] = group;
        for (predefined, value) in [(GroupIdX, x), (GroupIdY, y), (GroupIdZ, z), (Cr0, 0), (HardwareId, 0), (Ce0, !0)] {
            set(VarId::Predefined(predefined), &value.to_le_bytes());
        }
        // Dword 2 is the dispatch mask.
        set(VarId::Predefined(Sr0), [0, 0, dispatched, 0].map(u32::to_le_bytes).as_flattened());
        set(VarId::Predefined(Msg0), &[0; 12]);
        for (predefined, value) in [ThreadX, ThreadY, Color].into_iter().zip(group) {
            set(VarId::Predefined(predefined), &(value as u16).to_le_bytes());
        }
        for (column, value) in GROUP_ID_DWORDS.into_iter().zip(group) {
            let (at, _) = routine.element(Element { variable: VarId::R0, row: 0, column });
            thread.set(at, Type::UD.bytes(), value.into());
        }
        thread
    }

    fn private_start(&self, thread: usize) -> u64 {
        private_start(thread, self.dispatch.needs.private_bytes as usize)
    }

    /// What the hardware fills counts as defined, even where the simulator has only garbage for it.
    fn shadow_at_start(&self) -> Shadow {
        use Predefined::*;
        let (kernel, mut shadow) = (&self.code.kernel, Shadow::undefined(self.code.kernel.registers));
        let is_given = |it: &&Predefined| !matches!(it, Arguments | Results | BindlessSurface | BindlessSampler);
        Predefined::ALL.iter().filter(is_given).for_each(|&it| shadow.registers.define(kernel.predefined(it)));
        for input in &kernel.kernel.inputs {
            shadow.registers.define(kernel.slot(input.variable).owner.clone());
        }
        shadow
    }

    fn site(&self, number: u32) -> Site {
        self.code.site(number)
    }
}
