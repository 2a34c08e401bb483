//! Where the subgroup that runs the code has its tiles.

use super::deal::Cut;
use crate::{import::mlir::upstream::Upstream, prelude::*};

impl<'c> Upstream<'_, 'c> {
    /// `gpu.subgroup_id` or `gpu.num_subgroups`, as an `i32`.
    pub fn subgroups(self, name: &'static str) -> Value<'c> {
        self.plain("arith.index_cast", &[self.plain(name, &[], self.ty("index"))], self.ty("i32"))
    }

    /// Which of the owners under `cut` the subgroup is.
    pub fn owner(self, Cut { owners, parts, stride, shift, .. }: Cut) -> Value<'c> {
        let steps = [(AluOp::Add, shift), (AluOp::Udiv, stride), (AluOp::Urem, parts), (AluOp::Urem, owners)];
        let apply = |number, (kind, by)| self.alu_by(kind, number, by);
        let number =
            steps.into_iter().take(3 + usize::from(owners != parts)).fold(self.subgroups("gpu.subgroup_id"), apply);
        self.plain("arith.index_castui", &[number], self.ty("index"))
    }

    /// Where element number `at` of the subgroup's share lies in the whole.
    pub fn place(self, cut: Cut, at: i64) -> Value<'c> {
        if cut.is_whole() {
            return self.index(at);
        }
        self.arith_by("arith.addi", self.arith_by("arith.muli", self.owner(cut), cut.tile), cut.place(at))
    }
}
