//! What to watch, and how command lines and environment variables spell it.

use std::fmt;
use std::str::FromStr;

use genx_diagnostics::{Checked, Refusal};

/// What to look for. As text it is `all`, `quick`, `none`, or the names of some of its fields, as in `races,memory`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// Undefined bits that reach global memory, an address or a branch. Division by zero gives such bits.
    pub undefined: bool,
    pub races: bool,
    /// Threads that meet in the group's barrier at different instructions, or leave it half signalled.
    pub barriers: bool,
    /// Accesses that leave their array, false alignments, and in a whole program the host's use of device memory.
    pub memory: bool,
    /// In machine code, a register that is touched before an earlier instruction is done with it.
    pub dependences: bool,
    /// In machine code, operands that break a rule of the hardware.
    pub operands: bool,
    /// The most memory of the host for the accesses that races are looked for among.
    pub history_bytes: usize,
    /// The groups that start after this many instructions of the launch are not checked.
    pub steps: u64,
}

impl Checks {
    pub const NONE: Self = Self {
        undefined: false,
        races: false,
        barriers: false,
        memory: false,
        dependences: false,
        operands: false,
        history_bytes: 1 << 30,
        steps: u64::MAX,
    };
    pub const ALL: Self = Self {
        undefined: true,
        races: true,
        barriers: true,
        memory: true,
        dependences: true,
        operands: true,
        ..Self::NONE
    };
    /// All checks, on as many groups as take about a second.
    pub const QUICK: Self = Self { steps: 1_000_000, ..Self::ALL };

    /// The same checks on every group.
    pub fn throughout(self) -> Self {
        Self { steps: Self::ALL.steps, ..self }
    }

    fn named(&mut self) -> [(&'static str, &mut bool); 6] {
        let Self { undefined, races, barriers, memory, dependences, operands, .. } = self;
        [
            ("undefined", undefined),
            ("races", races),
            ("barriers", barriers),
            ("memory", memory),
            ("dependences", dependences),
            ("operands", operands),
        ]
    }

    pub(super) fn any(self) -> bool {
        self.undefined || self.races || self.barriers || self.memory || self.dependences || self.operands
    }
}

impl FromStr for Checks {
    type Err = Refusal;

    fn from_str(text: &str) -> Checked<Self> {
        let mut checks = Self::NONE;
        for word in text.split(',').map(str::trim) {
            let named = checks.named().into_iter().find(|(name, _)| *name == word);
            match named {
                Some((_, is_on)) => *is_on = true,
                None if word == "all" => checks = Self::ALL,
                None if word == "quick" => checks = Self::QUICK,
                None if word == "none" => {}
                None => {
                    return Err(
                        format!("'{word}' is none of all, quick, none, undefined, races, barriers, memory, dependences and operands").into()
                    );
                }
            }
        }
        Ok(checks)
    }
}

impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = { *self }.named().into_iter().filter_map(|(name, is_on)| is_on.then_some(name)).collect();
        match &names[..] {
            [] => f.write_str("none"),
            _ if *self == Self::QUICK => f.write_str("quick"),
            names => f.write_str(&names.join(",")),
        }
    }
}

/// Some threads of a launch. As text it is `GROUP` or `GROUP/THREAD`, where each is `all` or `X`, `X,Y` or `X,Y,Z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traced {
    /// Only this group.
    pub group: Option<[u32; 3]>,
    /// Only this thread of a group, or the one that has this work-item.
    pub thread: Option<[u32; 3]>,
}

impl Traced {
    pub(super) fn has(self, group: [u32; 3], thread: [u32; 3]) -> bool {
        self.group.is_none_or(|only| only == group) && self.thread.is_none_or(|only| only == thread)
    }
}

impl FromStr for Traced {
    type Err = Refusal;

    fn from_str(text: &str) -> Checked<Self> {
        let id = |text: &str| {
            let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
            match numbers.filter(|numbers| numbers.len() <= 3) {
                Some(numbers) => Ok(Some([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0)))),
                None if text == "all" => Ok(None),
                None => Err(format!("'{text}' is neither 'all' nor an id of one to three numbers")),
            }
        };
        let (group, thread) = text.split_once('/').unwrap_or((text, "all"));
        Ok(Self { group: id(group)?, thread: id(thread)? })
    }
}

impl fmt::Display for Traced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = [self.group, self.thread].map(|id| id.map_or("all".to_owned(), |[x, y, z]| format!("{x},{y},{z}")));
        f.write_str(&ids.join("/"))
    }
}
