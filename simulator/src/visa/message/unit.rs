//! Messages to images. The fixed-function units are not modelled.

use genx_visa::{AtomicOp, Direction, Raw, Space, Unit, UnitAction, UnitInput, UnitMessage, block_pitch};

use crate::core::error::Trap;
use crate::core::lanes::Mask;
use crate::core::message::{ImageBlock, ImageSurface, RegisterSpan};
use crate::core::{FaultKind, Image};
use crate::visa::thread::Thread;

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
            _ if message.op.unit == Unit::Video => refuse("a video instruction"),
            _ => refuse("a sampler instruction"),
        }
    }

    pub(crate) fn image(&self, message: &UnitMessage) -> Result<ImageSurface, Trap> {
        ImageSurface::of(self.target(match message.input("surface") {
            Some(UnitInput::State(variable)) => Space::Surface(variable),
            Some(UnitInput::Scalar(offset)) if message.bindless => Space::Bindless(offset),
            Some(UnitInput::Scalar(index)) => Space::Binding(index),
            _ => unreachable!("the verifier checked that it has a surface"),
        })?)
    }

    fn image_block(&mut self, message: &UnitMessage, direction: Direction, data: Raw) -> Result<(), Trap> {
        let (surface, data) = (self.image(message)?, self.routine.span(data));
        let [x, y] = ["x", "y"].map(|name| match message.input(name) {
            Some(UnitInput::Scalar(scalar)) => i64::from(self.scalar(scalar) as i32),
            _ => unreachable!("the verifier checked that it has a place"),
        });
        check_block(message, surface.image, x)?;
        let [width, height, field] = ["width", "height", "field"].map(|name| message.field(name));
        let (row_pitch, bytes) = (block_pitch(width), message.op.block_bytes(&message.fields));
        self.port().image_block(direction, surface, ImageBlock { x, y, width, height, field, row_pitch, bytes }, data)
    }

    fn coordinates(&self, message: &UnitMessage) -> [Option<RegisterSpan>; 4] {
        let mut list = message.list();
        [(); 4].map(|()| self.routine.optional_span(list.next()?))
    }

    fn pixels(
        &mut self,
        message: &UnitMessage,
        direction: Direction,
        data: Raw,
        lanes: u32,
        mask: Mask,
    ) -> Result<(), Trap> {
        let (place, data) = ((self.image(message)?, self.coordinates(message)), self.routine.span(data));
        self.port().pixels(direction, place, message.op.channels(&message.fields).elements(), data, lanes, mask)
    }

    fn pixel_atomic(&mut self, message: &UnitMessage, op: AtomicOp, lanes: u32, mask: Mask) -> Result<(), Trap> {
        let place = (self.image(message)?, self.coordinates(message));
        let atomic =
            self.routine.atomic(op, 4, message.result, ["value", "expected"].map(|name| message.payload(name)));
        self.port().pixel_atomic(&atomic, place, lanes, mask)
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
