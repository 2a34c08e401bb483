//! What the descriptors of a send ask for.

mod legacy;
mod lsc;

use genx_device::{AtomicOp, DataSize, Direction, Generation, Reach};

use crate::{AddressState, Descriptor, Instruction, Isa, Send, SharedFunction};

/// Places in the payload count bytes, through the first source and on into the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// The payload says which barrier, and who takes part.
    Barrier,
    EndOfThread,
    Fence(&'static [Reach]),
    Memory {
        surface: Surface,
        addresses: Addresses,
        access: Access,
    },
    /// The payload has the matrix, and the shape and the place of the block. `offsets` are added to that.
    Block2d {
        direction: Direction,
        size: DataSize,
        transposed: bool,
        vnni: bool,
        offsets: [i32; 2],
    },
    Image {
        surface: Surface,
        access: ImageAccess,
    },
}

impl Message {
    /// If so, it is a prefetch where the send has no destination.
    pub fn is_load(&self) -> bool {
        use {Access as Memory, ImageAccess as Image};
        match *self {
            Self::Memory {
                access: Memory::Vectors { direction, .. } | Memory::Scattered { direction, .. }, ..
            }
            | Self::Memory { access: Memory::Block { direction, .. }, .. }
            | Self::Block2d { direction, .. }
            | Self::Image { access: Image::Block { direction, .. } | Image::Pixels { direction, .. }, .. } => {
                direction == Direction::Load
            }
            _ => false,
        }
    }
}

/// What the addresses of a message refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Global,
    Shared,
    /// An index of the binding table.
    Bound(u32),
    /// The offset of a bindless surface state.
    Bindless(u32),
    /// The number of a surface state, which compilers use only for scratch memory. Older messages name none.
    Scratch(Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Addresses {
    pub form: AddressForm,
    /// Where they start in the payload.
    pub start: u32,
    /// The size of one.
    pub bytes: u32,
    /// It is added to each.
    pub offset: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressForm {
    PerLane,
    /// The first lane's, and in the third dword the distance between lanes.
    Strided,
    /// One for all, which counts units of so many bytes. With 0, there is only the offset.
    Single {
        unit: u32,
    },
}

/// `data` is the place in the payload of what is stored, or of an atomic's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// `elements` has a bit for each that is moved of those at a lane's address. In registers they are `pitch` apart.
    Vectors { direction: Direction, size: DataSize, elements: u64, pitch: u32, data: u32 },
    /// A few consecutive blocks for each of `lanes` lanes.
    Scattered { direction: Direction, block_bytes: u32, blocks: u32, lanes: u32, data: u32 },
    /// It ignores the execution mask.
    Block { direction: Direction, bytes: u32, alignment: u32, data: u32 },
    /// The second operand follows the first by `pitch`.
    Atomic { op: AtomicOp, bytes: u32, pitch: u32, data: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAccess {
    /// The payload has x and y at `place`, and the last column and row at `shape`, each in `shape_bytes`.
    Block {
        direction: Direction,
        place: u32,
        shape: u32,
        shape_bytes: u32,
        field: u32,
        data: u32,
    },
    /// The coordinates start at `start`, are `pitch` apart, and end where the data starts.
    Pixels {
        direction: Direction,
        channels: u8,
        start: u32,
        pitch: u32,
        data: u32,
    },
    Atomic {
        op: AtomicOp,
        start: u32,
        pitch: u32,
        data: u32,
    },
}

/// A send as a program states it.
#[derive(Clone, Copy, Debug)]
pub struct RawSend {
    /// The number of the shared function.
    pub function: u32,
    pub lanes: u32,
    pub descriptor: u32,
    pub extended: u32,
    pub has_extended_in_register: bool,
    /// In registers.
    pub source_lengths: [u32; 2],
    pub ends_thread: bool,
}

/// A send, with its descriptors at hand.
struct Described {
    isa: Isa,
    lanes: u32,
    function: SharedFunction,
    descriptor: u32,
    extended: u32,
    /// If the extended descriptor is in `a0`, the bits that the instruction adds to it.
    added_to_a0: Option<u32>,
    /// `ExBSO`
    has_surface_offset: bool,
    /// The bytes of the first source, and of both.
    first_bytes: u32,
    payload_bytes: u32,
}

impl Isa {
    /// `None` for what is not listed in [`Message`], such as those of the sampler.
    pub fn message(self, instruction: &Instruction, send: Send, addresses: &AddressState) -> Option<Message> {
        let [_, first, second] = addresses.lengths(&send).map(|length| length * self.grf_bytes());
        let described = Described {
            isa: self,
            lanes: instruction.lanes.into(),
            function: send.function,
            added_to_a0: matches!(send.extended, Descriptor::Address { .. }).then_some(send.extended_offset),
            descriptor: addresses.descriptor(send.descriptor),
            extended: addresses.descriptor(send.extended),
            has_surface_offset: instruction.options.surface_offset,
            first_bytes: first,
            payload_bytes: first + second,
        };
        described.message(instruction.options.ends_thread)
    }

    /// The same, for the instruction that a raw send of vISA becomes.
    pub fn raw_message(self, send: RawSend) -> Option<Message> {
        let [first, second] = send.source_lengths.map(|length| length * self.grf_bytes());
        let described = Described {
            isa: self,
            lanes: send.lanes,
            function: self.shared_function(send.function)?,
            descriptor: send.descriptor,
            extended: send.extended,
            added_to_a0: send.has_extended_in_register.then_some(0),
            has_surface_offset: false,
            first_bytes: first,
            payload_bytes: first + second,
        };
        described.message(send.ends_thread)
    }
}

impl Described {
    fn message(&self, ends_thread: bool) -> Option<Message> {
        use SharedFunction::*;
        match self.function {
            Gateway | ThreadSpawner if ends_thread => Some(Message::EndOfThread),
            Gateway => matches!(self.bits(0, 3), 4 | 5).then_some(Message::Barrier),
            Untyped | UntypedLowBandwidth | Shared | Typed => self.lsc(),
            DataPort0 | ReadOnlyPort if self.isa.generation < Generation::Xe2 => self.data_port_0(),
            DataPort1 if self.isa.generation < Generation::Xe2 => self.data_port_1(),
            _ => None,
        }
    }

    /// So many bits of the descriptor, from `first` on.
    fn bits(&self, first: u32, count: u32) -> u32 {
        self.descriptor >> first & ((1 << count) - 1)
    }

    fn has(&self, bit: u32) -> bool {
        self.bits(bit, 1) == 1
    }

    fn has_extended_in_a0(&self) -> bool {
        self.added_to_a0.is_some()
    }

    /// The bytes of whole registers that so many bytes take.
    fn in_registers(&self, bytes: u32) -> u32 {
        bytes.next_multiple_of(self.isa.grf_bytes())
    }
}

const fn direction(is_load: bool) -> Direction {
    if is_load { Direction::Load } else { Direction::Store }
}
