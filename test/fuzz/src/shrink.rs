//! Makes an input small while it still shows its fault.

/// Removes ever shorter runs of lines, then of words, for as long as `still_fails` holds. It is asked at most `tries`
/// times.
pub fn shrink(input: &[u8], mut tries: usize, mut still_fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut input = input.to_vec();
    for separators in [&b"\n"[..], b"\n ,"] {
        let mut parts: Vec<_> = input.split_inclusive(|byte| separators.contains(byte)).collect();
        let mut length = parts.len();
        while length > 0 {
            let (before, mut end) = (parts.len(), parts.len());
            // From the end, so that a use goes before its definition is tried.
            while end > 0 && tries > 0 {
                let start = end.saturating_sub(length);
                let without = [&parts[..start], &parts[end..]].concat();
                if still_fails(&without.concat()) {
                    parts = without;
                }
                (end, tries) = (start, tries - 1);
            }
            length = if length == 1 && parts.len() < before { 1 } else { length / 2 };
        }
        input = parts.concat();
    }
    input
}
