// The binary's metadata is true, with each ocloc and for each device that it knows.

// DEFINE: %{ocloc} = ocloc
// DEFINE: %{device} =
// DEFINE: %{check} = genx-translate %s --device %{device} --ocloc %{ocloc} --emit zebin -o %t.zebin \
// DEFINE:   && %{ocloc} validate -file %t.zebin | grep "is VALID" \
// DEFINE:   && llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s --match-full-lines \
// DEFINE:     --implicit-check-not="{{(barrier_count|has_dpas|slm_size|arg_type: +(arg|local|group)|usage).*}}"

// REDEFINE: %{device} = skl
// RUN: %{check}
// REDEFINE: %{device} = tgllp
// RUN: %{check}
// REDEFINE: %{device} = dg2
// RUN: %{check}
// REDEFINE: %{device} = pvc
// RUN: %{check}

// REDEFINE: %{ocloc} = %current_ocloc
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = tgllp
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = dg2
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = mtl
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = bmg
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = lnl
// RUN: %if current-ocloc %{ %{check} %}
// REDEFINE: %{device} = ptl
// RUN: %if current-ocloc %{ %{check} %}

#global = #genx.parameter<role = pointer>
#constant = #genx.parameter<role = pointer, space = constant>

// CHECK: - name: arguments
// CHECK: grf_count: 128
// CHECK: - arg_type: arg_bypointer
// CHECK-NEXT: offset: {{.*}}
// CHECK-NEXT: size: 8
// CHECK-NEXT: arg_index: 0
// CHECK-NEXT: addrmode: stateless
// CHECK-NEXT: addrspace: global
// CHECK: - arg_type: arg_bypointer
// CHECK-NEXT: offset: {{.*}}
// CHECK-NEXT: size: 8
// CHECK-NEXT: arg_index: 1
// CHECK-NEXT: addrmode: stateless
// CHECK-NEXT: addrspace: global
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 1
// CHECK-NEXT: arg_index: 2
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 2
// CHECK-NEXT: arg_index: 3
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 4
// CHECK-NEXT: arg_index: 4
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 8
// CHECK-NEXT: arg_index: 5
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 2
// CHECK-NEXT: arg_index: 6
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 2
// CHECK-NEXT: arg_index: 7
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 4
// CHECK-NEXT: arg_index: 8
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 8
// CHECK-NEXT: arg_index: 9
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 6
// CHECK-NEXT: arg_index: 10
// CHECK: - arg_type: arg_byvalue
// CHECK: size: 160
// CHECK-NEXT: arg_index: 11
func.func @arguments(%out: i64 {genx.parameter = #global}, %in: i64 {genx.parameter = #constant},
    %i8: i8, %i16: i16, %i32: i32, %i64: i64, %f16: f16, %bf16: bf16, %f32: f32, %f64: f64,
    %narrow: vector<3xi16>, %wide: vector<40xf32>) attributes {genx.kernel} {
  genx.store <global, align 4> %out, %wide : (i64, vector<40xf32>) -> ()
  return
}

// CHECK: - name: no_arguments
func.func @no_arguments() attributes {genx.kernel} {
  return
}

// CHECK: - name: shared
// CHECK: barrier_count: 1
// CHECK: slm_size: 3072
// CHECK: - arg_type: packed_local_ids
// CHECK: size: 6
func.func @shared() attributes {genx.kernel} {
  %tile = genx.slm "tile" 2500 align 64
  %id = genx.launch local_id y
  genx.store <slm, align 4> %tile, %id : (i32, i32) -> ()
  genx.barrier
  return
}

// CHECK: - name: sizes
// CHECK: - arg_type: arg_bypointer
// CHECK-DAG: - arg_type: local_size
// CHECK-DAG: - arg_type: group_count
func.func @sizes(%out: i64 {genx.parameter = #global}) attributes {genx.kernel} {
  %threads = genx.launch local_size x
  %groups = genx.launch group_count z
  %sum = genx.add %threads, %groups : i32
  genx.store <global, align 4> %out, %sum : (i64, i32) -> ()
  return
}

// CHECK: - name: private
// CHECK: - arg_type: arg_bypointer
// CHECK: - arg_type: private_base_stateless
// CHECK: usage: private_space
// CHECK-NEXT: size: 32064
func.func @private(%out: i64 {genx.parameter = #global}) attributes {genx.kernel} {
  %array = genx.alloca 32000 align 4
  genx.store <global, align 8> %out, %array : (i64, i64) -> ()
  return
}
