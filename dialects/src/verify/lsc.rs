//! The messages of the `lsc` dialect.

use genx_diagnostics::{Checked, require};

use super::{check_address, check_atomic, check_element_bytes, check_shape};
use crate::{
    AtomicOp, Cache, DataSize, FenceFlush, FenceUnit, Message, Scope, Shape, Space, Tile, View,
    ir::{Op, Value},
    lsc,
};

pub fn verify(op: Op) -> Checked {
    let result = || op.result().shape();
    if let Some(message) = op.attribute::<Message>("message") {
        require!(!op.operands().is_empty(), "takes no `message`");
        if op.name().starts_with("lsc.legacy_") {
            check_legacy(message)?;
        }
        check_channels(op, message)?;
        if op.name().starts_with("lsc.surface_") {
            return check_surface_message(op, message);
        }
        check_address(message.space, op.operand(0))?;
    }
    match op.view() {
        View::LscLoad(lsc::Load { message, address, mask, passthru, .. })
        | View::LscLegacyLoad(lsc::LegacyLoad { message, address, mask, passthru, .. }) => {
            check_shape("a passthru", passthru, result())?;
            check_scattered(message, address, mask, Some(result()))
        }
        View::LscStore(lsc::Store { message, address, value, mask, .. })
        | View::LscLegacyStore(lsc::LegacyStore { message, address, value, mask }) => {
            check_scattered(message, address, mask, Some(value.shape()))
        }
        View::LscAtomic(lsc::Atomic { update, message, address, inputs, mask, .. })
        | View::LscLegacyAtomic(lsc::LegacyAtomic { update, message, address, inputs, mask }) => {
            check_update(update, message, &inputs, result())?;
            check_scattered(message, address, mask, Some(result()))
        }
        View::LscPrefetch(lsc::Prefetch { message, address, mask, block, .. }) => {
            require!(message.space != Space::Slm, "cannot prefetch shared local memory");
            check_shape("a mask", mask, address.shape().mask())?;
            if block { check_block(message, address, None) } else { check_scattered(message, address, mask, None) }
        }
        View::LscUnit(unit) => unit.check(op.optional_result().map(Value::shape)),
        View::LscLoadBlock(load) => check_block(load.message, load.address, Some(result())),
        View::LscStoreBlock(store) => check_block(store.message, store.address, Some(store.value.shape())),
        View::LscLegacyLoadBlock(load) => check_owords(load.space, load.address, result()),
        View::LscLegacyStoreBlock(store) => check_owords(store.space, store.address, store.value.shape()),
        View::LscLoadTile(lsc::LoadTile { tile, .. }) | View::LscPrefetchTile(lsc::PrefetchTile { tile, .. }) => {
            check_tile(tile)
        }
        View::LscStoreTile(lsc::StoreTile { tile, .. }) => {
            require!(
                tile.blocks == 1 && !tile.transpose && !tile.vnni,
                "stores one block, without `transpose` or `vnni`"
            );
            require!(tile.height <= 8, "stores at most 8 rows, not {}", tile.height);
            check_tile(tile)
        }
        View::LscFence(lsc::Fence { unit: FenceUnit::Slm, flush, scope }) => {
            require!(flush == FenceFlush::None && scope == Scope::Group, "on `slm` must be `none group`");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn check_legacy(message: Message) -> Checked {
    let plain = Message::new(message.space, message.data);
    let quad = Message { vector: message.vector, channels: message.channels, ..plain };
    let is_quad = message.space == Space::Slm && message.channels != 0;
    require!(message == if is_quad { quad } else { plain }, "takes no `vector`, `scale` or `offset`");
    Ok(())
}

fn check_addressing(message: Message, address: Value) -> Checked {
    require!(message.scale.is_power_of_two(), "needs a scale that is a power of two, not {}", message.scale);
    check_shape("an address", Some(address), address.shape().with_element(message.space.address()))
}

fn check_update(update: AtomicOp, message: Message, inputs: &[Value], result: Shape) -> Checked {
    require!(message.vector == 1 && message.channels == 0, "updates one element per address, not {}", message.vector);
    require!(message.data != DataSize::D8u32, "cannot update single bytes");
    check_atomic(update, inputs, result)
}

fn check_channels(op: Op, Message { data, vector, channels, .. }: Message) -> Checked {
    if channels == 0 {
        return Ok(());
    }
    let is_block = op.name().ends_with("_block") || op.attribute::<()>("block").is_some();
    require!(data == DataSize::D32 && !is_block, "can have `channels` only with d32 data and an address per lane");
    require!(
        channels < 16 && channels.count_ones() == vector,
        "needs one of four bits in `channels` for each of `vector`"
    );
    require!(!op.name().ends_with("store") || (channels + 1).is_power_of_two(), "stores only the first channels");
    Ok(())
}

fn check_surface_message(op: Op, message: Message) -> Checked {
    require!(message.space.state().is_some(), "needs the `surface` or the `bindless` space, not `{}`", message.space);
    let (address, result) = (op.operand(0), || op.result().shape());
    let (mask, data) = match op.view() {
        View::LscSurfaceLoad(load) => {
            check_shape("a passthru", load.passthru, result())?;
            require!(!load.block || load.passthru.is_none(), "takes no passthru for a block");
            (load.mask, Some(result()))
        }
        View::LscSurfaceStore(store) => (store.mask, Some(store.value.shape())),
        View::LscSurfaceAtomic(atomic) => {
            check_update(atomic.update, message, &atomic.inputs, result())?;
            (atomic.mask, Some(result()))
        }
        View::LscSurfacePrefetch(prefetch) => (prefetch.mask, None),
        _ => unreachable!("there are four messages to a surface"),
    };
    let [is_block, is_legacy] = ["block", "legacy"].map(|name| op.attribute::<()>(name).is_some());
    require!(!is_legacy || op.attribute::<Cache>("cache").is_none(), "has no cache controls if it is `legacy`");
    require!(!is_legacy || data.is_some(), "cannot be `legacy`");
    if !is_block {
        require!(!is_legacy || message.channels != 0 || message.vector == 1, "needs `channels` for a legacy `vector`");
        return check_scattered(message, address, mask, data);
    }
    check_shape("a mask", mask, address.shape().mask())?;
    check_block(message, address, data)?;
    if let Some(data) = data.filter(|_| is_legacy) {
        require!(mask.is_none() && message.offset == 0, "takes no mask or `offset` for a legacy block");
        let is_scaled = message.scale == 16 || (message.scale == 1 && op.optional_result().is_some());
        require!(is_scaled, "needs a `scale` of 16 for a legacy block, or 1 for a load");
        check_oword_size(data)?;
    }
    Ok(())
}

fn check_scattered(message: Message, address: Value, mask: Option<Value>, data: Option<Shape>) -> Checked {
    let Message { data: size, vector, .. } = message;
    let most = match size {
        DataSize::D32 => 8,
        DataSize::D64 => 4,
        DataSize::D8u32 | DataSize::D16u32 | DataSize::D8 | DataSize::D16 => 1,
    };
    require!(matches!(vector, 1..=4 | 8) && vector <= most, "cannot move {vector} elements of {size:#} per address");
    check_addressing(message, address)?;
    check_shape("a mask", mask, address.shape().mask())?;
    let (bytes, lanes) = (size.register_bytes(), address.shape().lanes.saturating_mul(vector));
    let fits = data.is_none_or(|data| data.element.bytes() == bytes && data.lanes == lanes);
    require!(fits, "needs data of {lanes} lanes of {bytes} bytes");
    Ok(())
}

fn check_block(message: Message, address: Value, data: Option<Shape>) -> Checked {
    let Message { data: size, vector, .. } = message;
    require!(matches!(size, DataSize::D32 | DataSize::D64), "needs d32 or d64 data in a block, not {size:#}");
    require!(matches!(vector, 1..=4 | 8 | 16 | 32 | 64), "cannot move a block of {vector} elements");
    require!(address.shape().lanes == 1, "takes one address for a block");
    let bytes = vector * size.memory_bytes();
    require!(data.is_none_or(|data| data.bytes() == bytes), "needs data of {bytes} bytes");
    check_addressing(message, address)
}

fn check_owords(space: Space, address: Value, data: Shape) -> Checked {
    check_oword_size(data)?;
    check_address(space, address)
}

fn check_oword_size(data: Shape) -> Checked {
    require!(matches!(data.bytes(), 16 | 32 | 64 | 128), "moves 16, 32, 64 or 128 bytes, not {}", data.bytes());
    Ok(())
}

fn check_tile(Tile { element_bytes, blocks, width, height, transpose, vnni }: Tile) -> Checked {
    check_element_bytes(element_bytes)?;
    require!(matches!(blocks, 1 | 2 | 4), "needs 1, 2 or 4 blocks, not {blocks}");
    require!((1..=32).contains(&height), "needs 1 to 32 rows, not {height}");
    let row_bytes = width.saturating_mul(element_bytes);
    require!(row_bytes > 0 && row_bytes.is_multiple_of(4), "needs rows of whole dwords");
    require!(row_bytes.saturating_mul(blocks) <= 64, "spans more than 64 bytes of a row");
    require!(!transpose || (element_bytes >= 4 && blocks == 1), "transposes only one block of dwords or qwords");
    require!(!vnni || element_bytes < 4, "applies `vnni` only to bytes and words");
    require!(!vnni || (height * element_bytes).is_multiple_of(4), "needs `vnni` rows that fill dwords");
    Ok(())
}
