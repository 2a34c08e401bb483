//! Messages to images. The fixed-function units are not modelled.

use genx_visa::{AtomicOp, Direction, Raw, Space, Unit, UnitAction, UnitInput, UnitMessage, block_pitch};

use super::atomic::apply;
use crate::error::Trap;
use crate::log::{Carrier, Event};
use crate::memory::Target;
use crate::operand::MAX_LANES;
use crate::thread::{Mask, Thread};
use crate::{FaultKind, Image};

/// An image and its bytes.
type Surface = (Target, Image);

impl Thread<'_> {
    pub(crate) fn unit_message(&mut self, message: &UnitMessage, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let refuse = |what| {
            Err(FaultKind::Unsupported
                .trap(format!("'{}' is {what}, which the simulator does not run", message.op.name)))
        };
        match message.op.action {
            UnitAction::Fence => {
                self.typed_fence();
                Ok(())
            }
            UnitAction::LoadBlock | UnitAction::Load if message.result.is_null() => self.image(message).map(drop),
            UnitAction::LoadBlock => self.image_block(message, Direction::Load, message.result),
            UnitAction::StoreBlock => self.image_block(message, Direction::Store, message.payload("data")),
            UnitAction::Load => self.pixels(message, Direction::Load, message.result, lanes, mask),
            UnitAction::Store => self.pixels(message, Direction::Store, message.payload("data"), lanes, mask),
            UnitAction::Atomic(op) => self.pixel_atomic(message, op, lanes, mask),
            UnitAction::Send => refuse("a raw send"),
            _ if message.op.unit == Unit::Video => refuse("a video instruction"),
            _ => refuse("a sampler instruction"),
        }
    }

    pub(crate) fn image(&self, message: &UnitMessage) -> Result<Surface, Trap> {
        let target = self.target(match message.input("surface") {
            Some(UnitInput::State(variable)) => Space::Surface(variable),
            Some(UnitInput::Scalar(offset)) if message.bindless => Space::Bindless(offset),
            Some(UnitInput::Scalar(index)) => Space::Binding(index),
            _ => unreachable!("the verifier checked that it has a surface"),
        })?;
        let image = if let Target::Surface(buffer) = target { buffer.image } else { None };
        image.map(|image| (target, image)).ok_or_else(|| FaultKind::BadSurface.trap("the surface is not an image"))
    }

    /// Outside the image, a load repeats the pixels at its edge and a store does nothing.
    fn image_block(&mut self, message: &UnitMessage, direction: Direction, data: Raw) -> Result<(), Trap> {
        let (target, image) = self.image(message)?;
        let [x, y] = ["x", "y"].map(|name| match message.input(name) {
            Some(UnitInput::Scalar(scalar)) => i64::from(self.scalar(scalar) as i32),
            _ => unreachable!("the verifier checked that it has a place"),
        });
        check_block(message, image, x)?;
        // A field of an interlaced image is every other row.
        let field = i64::from(message.field("field"));
        let (first_row, row_step) = if field < 2 { (0, 1) } else { (field % 2, 2) };
        let ([columns, rows, _], pixel) = (image.extent.map(i64::from), i64::from(image.pixel_bytes()));
        let last_row = ((rows - 1 - first_row) / row_step).max(0);

        let (width, start) = (message.field("width"), self.layout.raw(data));
        for row in 0..message.field("height") {
            let at = start + (row * block_pitch(width)) as usize;
            for byte in 0..width {
                let (x, y) = (x + i64::from(byte), y + i64::from(row));
                let nearest =
                    (x.div_euclid(pixel).clamp(0, columns - 1) * pixel + x.rem_euclid(pixel), y.clamp(0, last_row));
                let offset = (first_row + nearest.1 * row_step) * columns * pixel + nearest.0;
                if direction == Direction::Load || nearest == (x, y) {
                    let cells = self.memory.at(target, offset as u64, 1, 1)?;
                    self.transfer(direction, cells, at + byte as usize, 1, Carrier::Tile);
                }
            }
            if direction == Direction::Load {
                self.scramble(at + width as usize..at + block_pitch(width) as usize, Event::Clobbered);
            }
        }
        if direction == Direction::Load {
            self.clobber_after(data, 0, message.op.block_bytes(&message.fields));
        }
        Ok(())
    }

    /// Where each lane's pixel starts, if it is in the image.
    fn pixel_offsets(&self, message: &UnitMessage, image: Image, mask: Mask) -> [Option<u64>; MAX_LANES] {
        let mut list = message.list();
        let coordinates = [(); 4].map(|()| self.payload(list.next().unwrap_or(Raw::NULL), 4, mask));
        std::array::from_fn(|lane| image.offset(coordinates.each_ref().map(|axis| axis[lane])))
    }

    fn pixels(
        &mut self,
        message: &UnitMessage,
        direction: Direction,
        data: Raw,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let (target, image) = self.image(message)?;
        let (offsets, bytes) = (self.pixel_offsets(message, image, mask), u32::from(image.channel_bytes));
        let pitch = (4 * lanes).next_multiple_of(self.layout.device.grf_bytes);
        for (index, channel) in (0..).zip(message.op.channels(&message.fields).elements()) {
            for lane in mask.lanes() {
                let at = self.layout.raw(data) + (index * pitch) as usize + 4 * lane;
                let offset = offsets[lane].filter(|_| channel < image.channels.into());
                let cells =
                    offset.map(|pixel| self.memory.at(target, pixel + u64::from(channel * bytes), bytes, bytes));
                let cells = cells.transpose()?;
                match cells {
                    Some(cells) => self.record_move(direction, cells, at, 4, Carrier::Lane(lane)),
                    None if direction == Direction::Load => self.record(Event::Filled(at..at + 4)),
                    None => {}
                }
                match (direction, cells) {
                    (Direction::Load, Some(cells)) => self.set(at, 4, image.widen(cells.get())),
                    (Direction::Load, None) => self.set(at, 4, image.missing(channel)),
                    (Direction::Store, Some(cells)) => cells.set(image.narrow(self.get(at, 4))),
                    (Direction::Store, None) => {}
                }
            }
            if direction == Direction::Load {
                self.clobber_after(data, index * pitch, 4 * lanes);
            }
        }
        Ok(())
    }

    /// Updates pixels lane by lane, lowest first. Outside the image, it returns zero.
    fn pixel_atomic(&mut self, message: &UnitMessage, op: AtomicOp, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let (target, image) = self.image(message)?;
        if (image.channels, image.channel_bytes) != (1, 4) {
            return Err(FaultKind::BadSurface.trap("an atomic needs an image with one channel of 32 bits"));
        }
        let offsets = self.pixel_offsets(message, image, mask);
        let sources = ["value", "expected"].map(|name| message.payload(name));
        let [value, expected] = sources.map(|source| self.payload(source, 4, mask));
        let first = if op.inputs() == 2 { expected } else { value };
        for lane in mask.lanes() {
            let (offset, bytes) = offsets[lane].map_or((0, 0), |offset| (offset, 4));
            let cells = self.memory.at(target, offset, bytes, 4)?;
            self.record_atomic(op, cells, lane, 4, [message.result, sources[0], sources[1]]);
            let old = cells.update(|old| apply(op, 4, old, first[lane], value[lane]));
            if !message.result.is_null() {
                self.set(self.layout.raw(message.result) + 4 * lane, 4, old);
            }
        }
        if !message.result.is_null() {
            self.clobber_after(message.result, 0, 4 * lanes);
        }
        Ok(())
    }
}

fn check_block(message: &UnitMessage, image: Image, x: i64) -> Result<(), Trap> {
    if image.dimensions != 2 {
        Err(FaultKind::BadSurface.trap(format!("a block needs an image of 2 dimensions, not {}", image.dimensions)))
    } else if message.field("plane") != 0 {
        Err(FaultKind::Unsupported.trap("the simulator has no images with several planes"))
    } else if (message.op.unit, message.op.action) == (Unit::DataPort, UnitAction::StoreBlock) && x % 4 != 0 {
        Err(FaultKind::Misaligned.trap(format!("a media block is stored at byte {x}, which is no multiple of 4")))
    } else {
        Ok(())
    }
}
