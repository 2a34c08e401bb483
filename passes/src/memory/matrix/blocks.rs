//! A window as 2D block messages, whose tiles are chosen so that few lanes have to move in registers.

use genx_dialects::Window;

use super::windows::{Located, cache};
use crate::{
    access::{address::advance, per_lane::MessageAction},
    analysis::origins::{ByteOrigin, Origins, collect, used_views},
    planning::tiles::{self, Placed},
    prelude::*,
};

/// What a message costs, in moves.
const MESSAGE_COST: usize = 2;
/// The B or the sums of one dpas. Where registers are short no load is larger, so that each can wait until it is due.
const SMALL_BYTES: u32 = 512;

/// Messages, each with the tile that it moves.
pub type Sent<'c> = Vec<(Op<'c>, Placed)>;

pub fn load<'c>(b: &Builder<'c>, at: Located<'c>, loaded: Value<'c>, device: &Device, is_crowded: bool) -> Sent<'c> {
    let (window, grf, mut origins) = (at.window, device.grf_bytes, Origins::default());
    let views: Vec<_> = used_views(&[loaded]).into_iter().map(|view| (view, origins.of(view))).collect();
    let cost = |tiles: &Vec<Placed>| {
        let places = places(tiles, window, grf);
        let of_view = |(view, bytes): &(Value, std::rc::Rc<[ByteOrigin]>)| {
            let ours = bytes.iter().flatten().filter(|origin| origin.0 == loaded);
            let is_passed = view.has_use(|usage| !usage.user.successors().is_empty());
            let ours: Vec<_> = ours.map(|&(_, byte)| places[byte as usize]).collect();
            moves(&ours, is_passed, |tile| tiles[tile].loaded_bytes(grf))
        };
        MESSAGE_COST * tiles.len() + views.iter().map(of_view).sum::<usize>()
    };
    let sizes = [tiles::MAX_LOADED_BYTES, SMALL_BYTES].into_iter().skip(is_crowded.into());
    let tiles = sizes.flat_map(|most| tiles::loads(window, most)).min_by_key(cost).expect("any window can be loaded");

    let (element, cache) =
        (loaded.shape().element, cache(window.l1, window.l3, MessageAction::Load { is_volatile: false }, device));
    let send = |&placed: &Placed| {
        let ([last_byte, last_row, last_pitch, x, y], tile) = (parameters(b, at, placed), placed.tile);
        let load = lsc::LoadTile { tile, base: at.base, last_byte, last_row, last_pitch, x, y, mask: None, cache };
        b.value(load, element.vector(placed.loaded_bytes(grf) / element.bytes()))
    };
    let (messages, places): (Vec<_>, _) = (tiles.iter().map(send).collect(), places(&tiles, window, grf));
    let relocate = |(source, byte): (Value<'c>, u32)| {
        if source == loaded { (messages[places[byte as usize].0], places[byte as usize].1) } else { (source, byte) }
    };
    let unused = b.undef(loaded.shape());
    for (view, bytes) in views {
        let bytes: Vec<_> = bytes.iter().map(|origin| origin.map(relocate)).collect();
        b.replace_uses(view, collect(b.after_value(view), &bytes, view.shape().element));
    }
    b.replace_uses(loaded, unused);
    messages.into_iter().filter_map(Value::definition).zip(tiles).collect()
}

pub fn store<'c>(b: &Builder<'c>, at: Located<'c>, value: Value<'c>, device: &Device) -> Sent<'c> {
    let (window, origins) = (at.window, Origins::default().of(value));
    let payload = |placed: Placed| -> Vec<_> {
        placed.bytes(window, device.grf_bytes).map(|(byte, _)| origins[byte as usize]).collect()
    };
    let cost_of_tile = |&placed: &Placed| {
        MESSAGE_COST
            + moves(&payload(placed).into_iter().flatten().collect::<Vec<_>>(), false, |source| source.shape().bytes())
    };
    let tiles = tiles::stores(window).into_iter().min_by_key(|tiles| tiles.iter().map(cost_of_tile).sum::<usize>());
    let cache = cache(window.l1, window.l3, MessageAction::Store, device);
    let send = |placed| {
        let ([last_byte, last_row, last_pitch, x, y], tile) = (parameters(b, at, placed), placed.tile);
        let value = collect(b, &payload(placed), value.shape().element);
        b.op(lsc::StoreTile { tile, base: at.base, last_byte, last_row, last_pitch, x, y, value, mask: None, cache })
    };
    tiles.expect("the rows are whole dwords").into_iter().map(|placed| (send(placed), placed)).collect()
}

pub fn prefetch<'c>(b: &Builder<'c>, at: Located<'c>, device: &Device) -> Sent<'c> {
    let cache = cache(at.window.l1, at.window.l3, MessageAction::Prefetch, device);
    let send = |placed| {
        let ([last_byte, last_row, last_pitch, x, y], tile) = (parameters(b, at, placed), placed.tile);
        b.op(lsc::PrefetchTile { tile, base: at.base, last_byte, last_row, last_pitch, x, y, mask: None, cache })
    };
    tiles::loads(at.window, tiles::MAX_LOADED_BYTES)
        .swap_remove(0)
        .into_iter()
        .map(|placed| (send(placed), placed))
        .collect()
}

/// The last byte of a row, the last row, the last byte of the pitch, and the tile's column and row.
fn parameters<'c>(b: &Builder<'c>, at: Located<'c>, Placed { tile, row, byte }: Placed) -> [Value<'c>; 5] {
    let narrow = |value| b.resize(CastOp::Sext, value, Element::I32);
    let last_byte = |elements| advance(b, b.alu_by(AluOp::Mul, narrow(elements), at.window.element_bytes.into()), -1);
    let column =
        b.alu_by(AluOp::Ashr, narrow(at.column), (tile.element_bytes / at.window.element_bytes).ilog2().into());
    let (x, y) = (advance(b, column, byte / tile.element_bytes), advance(b, narrow(at.row), row));
    [last_byte(at.width), advance(b, narrow(at.height), -1), last_byte(at.pitch), x, y]
}

/// For each byte of the window, the tile that brings it and its place there.
fn places(tiles: &[Placed], window: Window, grf_bytes: u32) -> Vec<(usize, u32)> {
    let mut places = vec![(0, 0); (window.rows * window.columns * window.element_bytes) as usize];
    for (number, tile) in tiles.iter().enumerate() {
        tile.bytes(window, grf_bytes).for_each(|(byte, place)| places[byte as usize] = (number, place));
    }
    places
}

/// About how many moves bring these bytes together. A whole source is made in place, and a single run is used where it is,
/// unless it `is_passed` to a block as a variable of its own.
fn moves<T: Copy + PartialEq>(bytes: &[(T, u32)], is_passed: bool, size_of: impl Fn(T) -> u32) -> usize {
    const BYTES_PER_MOVE: usize = 128;
    let runs = bytes.chunk_by(|before, after| before.0 == after.0 && before.1 + 1 == after.1);
    let moved = runs.filter(|run| (is_passed || run.len() < bytes.len()) && run.len() < size_of(run[0].0) as usize);
    moved.map(|run| run.len().div_ceil(BYTES_PER_MOVE)).sum()
}
