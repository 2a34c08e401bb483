// RUN: genx-opt %s --genx-merge-accesses | FileCheck %s --check-prefix JOIN
// RUN: genx-opt %s --genx-serialize | FileCheck %s --check-prefix TURNS
// RUN: genx-opt %s --genx-interleave-arrays | FileCheck %s --check-prefix ARRAYS

// JOIN: genx.load <global, align 4> %{{.*}} -> vector<2xi32>
// JOIN-NOT: genx.load <global

// TURNS: genx.ballot
// TURNS: genx.exchange
// TURNS: lsc.load

// One for each lane, and one that they share.
// ARRAYS: genx.alloca 2048
// ARRAYS: genx.alloca 128
func.func @k(%in: i64, %x: i32) attributes {genx.kernel, genx.work_items, genx.lanes = 16 : i32} {
  %own = genx.alloca 128 align 4
  %common = genx.alloca 128 align 4
  %four = genx.constant 4 : i64
  %id = genx.launch local_id x
  %offset = genx.zext %id : i32 to i64
  %first = genx.add %in, %offset : i64
  %second = genx.add %first, %four : i64
  %y = genx.load <global, align 4> %second : (i64) -> i32
  %z = genx.load <global, align 4> %first : (i64) -> i32
  genx.store <private, align 4> %own, %y : (i64, i32) -> ()
  genx.store <private, align 4> %common, %x : (i64, i32) -> ()
  %w = lsc.load <space = global, data = d32> %first : (i64) -> i32
  return
}
