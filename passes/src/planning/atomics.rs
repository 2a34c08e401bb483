//! How a device makes an atomic update.

use genx_dialects::{AtomicOp, Element, Space};
use genx_visa::Device;

use super::features;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Message,
    /// A load, as an update that changes nothing.
    OrZero,
    /// A load of memory that nobody writes.
    PlainLoad,
    /// Compare-exchanges on the aligned integer that holds the element.
    Loop(Element),
}

/// The cheapest way that works.
pub fn choose(device: &Device, update: AtomicOp, space: Space, element: Element) -> Option<Way> {
    let has = |update, bytes| features::has_atomic(device, features::needs_legacy(device), update, space, bytes);
    let bytes = element.bytes();
    let ways = [
        (space == Space::Constant, Way::PlainLoad),
        (has(update, bytes) && !(update.is_float() && element == Element::BF16), Way::Message),
        (update == AtomicOp::Load && has(AtomicOp::Or, bytes), Way::OrZero),
        (has(AtomicOp::CompareExchange, bytes), Way::Loop(element.as_integer())),
        (bytes < 4, Way::Loop(Element::I32)),
    ];
    ways.into_iter().find_map(|(works, way)| works.then_some(way))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_update_of_global_memory_has_a_way_and_loops_only_around_an_exchange_that_exists() {
        let elements =
            [Element::I8, Element::I16, Element::BF16, Element::I32, Element::F32, Element::I64, Element::F64];
        for (device, &update, element) in itertools::iproduct!(Device::all(), AtomicOp::ALL, elements) {
            let way = choose(device, update, Space::Global, element).expect("a way");
            if let Way::Loop(cell) = way {
                assert!(cell.bytes() >= element.bytes());
                assert_eq!(choose(device, AtomicOp::CompareExchange, Space::Global, cell), Some(Way::Message));
            }
        }
    }
}
