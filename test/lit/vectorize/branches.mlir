// RUN: genx-opt %s --genx-join-conditions | FileCheck %s --check-prefix JOIN
// RUN: genx-opt %s --genx-thread-jumps | FileCheck %s --check-prefix THREAD
// RUN: genx-opt %s --genx-version-rows | FileCheck %s --check-prefix ROWS
// RUN: genx-opt %s --genx-mask-divergence | FileCheck %s --check-prefix MASK
// RUN: not genx-opt %s --genx-widen 2>&1 | FileCheck %s --check-prefix EARLY
// RUN: genx-opt %s --genx-vectorize=device=pvc | FileCheck %s --check-prefix ALL

// JOIN:      %[[BOTH:.*]] = genx.and %{{.*}}, %{{.*}} : i1
// JOIN-NEXT: cf.cond_br %[[BOTH]]
// JOIN-NOT:  cf.cond_br

// No block takes the outcome of the first test.
// THREAD-COUNT-2: cf.cond_br
// THREAD-NOT: i1)

// ROWS: genx.launch local_size x
// ROWS-DAG: genx.subgroup lane
// ROWS-DAG: genx.read_register "%sr0" 2

// MASK: genx.store {{.*}} if %

// EARLY: error: 'guarded' must go through `genx-mask-divergence` first

// ALL-NOT: genx.work_items
// ALL-DAG: genx.store {{.*}}vector<16xi32>
// ALL-DAG: genx.scatter {{.*}} if %
func.func @guarded(%out: i64, %low: i32, %high: i32) attributes {genx.kernel, genx.work_items, genx.lanes = 16 : i32} {
  %false = genx.constant false
  %four = genx.constant 4 : i64
  %id = genx.launch local_id x
  %is_above = genx.icmp sge %id, %low : i32
  cf.cond_br %is_above, ^second, ^test(%false : i1)
^second:
  %is_below = genx.icmp slt %id, %high : i32
  cf.br ^test(%is_below : i1)
^test(%is_within: i1):
  cf.cond_br %is_within, ^store, ^end
^store:
  %wide = genx.zext %id : i32 to i64
  %offset = genx.mul %wide, %four : i64
  %address = genx.add %out, %offset : i64
  genx.store <global, align 4> %address, %id : (i64, i32) -> ()
  cf.br ^end
^end:
  return
}
