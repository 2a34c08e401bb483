//! Fields of bits.

/// A number that lies in one or more runs of an instruction's bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    /// The start and the end of each run, for the number's lowest bits first.
    pub runs: &'static [(u32, u32)],
    /// The number has so many zeros below the stored bits.
    pub shift: u32,
}

/// `field!(33, 51..56)` has its lowest bit at 33, and five more from 51 on.
macro_rules! field {
    ($($start:literal $(.. $end:literal)?),*) => {
        $crate::encoding::bits::Field { runs: &[$(($start, [$($end,)? $start + 1][0])),*], shift: 0 }
    };
}
pub(super) use field;

impl Field {
    /// What a generation lacks: it reads as 0, and takes nothing else.
    pub const ABSENT: Self = field!();

    pub const fn shifted(self, shift: u32) -> Self {
        Self { shift, ..self }
    }

    pub fn width(self) -> u32 {
        self.runs.iter().map(|(start, end)| end - start).sum::<u32>() + self.shift
    }

    pub fn get(self, bits: u128) -> u64 {
        let runs = self.runs.iter().rev();
        (runs.fold(0, |high, &(start, end)| high << (end - start) | bits >> start & ones(end - start)) << self.shift)
            as u64
    }

    pub fn get_signed(self, bits: u128) -> i64 {
        let unused = 64 - self.width();
        (self.get(bits) << unused) as i64 >> unused
    }

    /// The bits that hold `value`, or as much of it as fits.
    pub fn spread(self, value: u64) -> u128 {
        let mut rest = u128::from(value >> self.shift);
        let mut bits = 0;
        for &(start, end) in self.runs {
            bits |= (rest & ones(end - start)) << start;
            rest >>= end - start;
        }
        bits
    }

    pub fn mask(self) -> u128 {
        self.spread(u64::MAX)
    }
}

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}
