//! Orders copies that are meant to happen at once.

/// A step of a sequence of copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyStep<T> {
    Copy {
        to: T,
        from: T,
    },
    /// Keeps the value in a temporary, to break a cycle.
    Save(T),
    /// Copies the value that was saved last.
    Restore(T),
}

/// Orders `(to, from)` pairs, of which no two have one `to` and none copies to itself.
pub fn sequence<T: Copy + PartialEq>(copies: &[(T, T)]) -> Vec<CopyStep<T>> {
    let mut pending: Vec<_> = copies.iter().map(|&(to, from)| (to, Some(from))).collect();
    let mut steps = vec![];
    while let Some(&(first, _)) = pending.first() {
        match pending.iter().position(|&(to, _)| pending.iter().all(|&(_, from)| from != Some(to))) {
            Some(ready) => steps.push(match pending.remove(ready) {
                (to, Some(from)) => CopyStep::Copy { to, from },
                (to, None) => CopyStep::Restore(to),
            }),
            // Only cycles are left, and this one unwinds completely before another is broken.
            None => {
                steps.push(CopyStep::Save(first));
                pending.iter_mut().for_each(|(_, from)| *from = from.filter(|&from| from != first));
            }
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_assignment_of_five_places_acts_at_once() {
        for code in 0..5_usize.pow(5) {
            let wanted: Vec<_> = (0..5).map(|place| code / 5_usize.pow(place) % 5).collect();
            let copies: Vec<_> = wanted.iter().copied().enumerate().filter(|(to, from)| to != from).collect();
            let (mut places, mut saved) = ([0, 1, 2, 3, 4], usize::MAX);
            for step in sequence(&copies) {
                match step {
                    CopyStep::Copy { to, from } => places[to] = places[from],
                    CopyStep::Save(from) => saved = places[from],
                    CopyStep::Restore(to) => places[to] = saved,
                }
            }
            assert_eq!(places[..], wanted);
        }
    }
}
