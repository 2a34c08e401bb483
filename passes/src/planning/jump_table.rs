//! When a switch is worth a table.

/// The labels of a `switchjmp`, of which one is the default.
pub const MAX_ENTRIES: u32 = 32;
/// Fewer cases are as quickly compared one by one.
const MIN_CASES: usize = 4;

/// The case that goes first in the table, if the switch should have one.
pub fn least_case(cases: &[i64]) -> Option<i64> {
    let (&least, &greatest) = cases.iter().min().zip(cases.iter().max())?;
    (cases.len() >= MIN_CASES && greatest.abs_diff(least) < u64::from(MAX_ENTRIES) - 1).then_some(least)
}

/// For each entry, the number of its case. The gaps and the last entry have the default's, which follows the cases.
pub fn entries(cases: &[u32]) -> Option<Vec<usize>> {
    let greatest = cases.iter().max().filter(|&&greatest| greatest < MAX_ENTRIES - 1)?;
    Some((0..greatest + 2).map(|entry| cases.iter().position(|&case| case == entry).unwrap_or(cases.len())).collect())
}
