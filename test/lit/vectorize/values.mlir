// RUN: genx-opt %s --genx-fold-subgroups | FileCheck %s --check-prefix ALONE
// RUN: genx-opt %s --genx-choose-lanes=device=pvc | FileCheck %s --check-prefix CHOOSE
// RUN: not genx-opt %s --genx-widen 2>&1 | FileCheck %s --check-prefix EARLY

// ALONE-LABEL: @of_a_thread
// ALONE-NEXT:  genx.store <global, align 4> %arg0, %arg1
func.func @of_a_thread(%out: i64, %x: i32) attributes {genx.kernel} {
  %sum = genx.combine add %x : i32
  genx.store <global, align 4> %out, %sum : (i64, i32) -> ()
  return
}

// CHOOSE: @light({{.*}}genx.lanes = 32
// EARLY: error: 'light' must go through `genx-choose-lanes` first
func.func @light(%out: i64) attributes {genx.kernel, genx.work_items} {
  %id = genx.launch local_id x
  genx.store <global, align 4> %out, %id : (i64, i32) -> ()
  return
}

// CHOOSE: @heavy({{.*}}genx.lanes = 16
func.func @heavy(%all: i64) attributes {genx.kernel, genx.work_items} {
  %id = genx.launch local_id x
  %offset = genx.zext %id : i32 to i64
  %address = genx.add %all, %offset : i64
  %row = genx.load <global, align 4> %address : (i64) -> vector<60xi32>
  genx.store <global, align 4> %address, %row : (i64, vector<60xi32>) -> ()
  return
}
