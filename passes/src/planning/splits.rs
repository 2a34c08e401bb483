//! Which messages carry the lanes of one that has too many or too few.

/// A message of `width` lanes, of which the first `used` are the original's lanes from `start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageSplit {
    pub start: u32,
    pub used: u32,
    pub width: u32,
}

/// The fewest splits, lowest lanes first, so that the highest lane of a store still wins.
pub fn plan(lanes: u32, least: u32, most: u32) -> Vec<MessageSplit> {
    let split = |start: u32| {
        let used = most.min(lanes - start);
        MessageSplit { start, used, width: used.next_power_of_two().max(least) }
    };
    (0..lanes).step_by(most as usize).map(split).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_are_few_legal_and_in_order() {
        for (least, most) in [(1, 8), (1, 16), (1, 32), (8, 8), (8, 16), (16, 16), (16, 32)] {
            for lanes in 1..=300 {
                let splits = plan(lanes, least, most);
                assert_eq!(splits.len() as u32, lanes.div_ceil(most));
                assert!(splits.iter().flat_map(|split| split.start..split.start + split.used).eq(0..lanes));
                for MessageSplit { start, used, width } in splits {
                    assert!(width.is_power_of_two() && (least.max(used)..=most).contains(&width) && start % width == 0);
                }
            }
        }
    }
}
