//! The CM runtime's payload, and the registers that a part of a fast composite leaves behind.

use crate::harness::*;

#[test]
fn a_kernel_for_the_cm_runtime_finds_its_arguments() {
    let source = "gpu.module @m { gpu.func @k(%out: memref<4xi32>, %base: i32) kernel {
        %id = gpu.global_id x
        %number = arith.index_cast %id : index to i32
        %sum = arith.addi %number, %base : i32
        memref.store %sum, %out[%id] : memref<4xi32>
        gpu.return
    } }";
    for device in devices() {
        let mut target = Target::new(device);
        target.cm_runtime = true;
        let kernel = compile_for(source, target).groups([2, 1, 1]).threads([2, 1, 1]);
        assert_eq!(kernel.run(&[zeros::<i32>(4), value(10)]).get::<i32>(0), [10, 11, 12, 13]);
    }
}

#[test]
fn a_volatile_access_is_no_race_for_the_cm_runtime_either() {
    let source = "declare <3 x i32> @llvm.genx.local.id.v3i32()
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %ids = call <3 x i32> @llvm.genx.local.id.v3i32()
          %id = extractelement <3 x i32> %ids, i32 0
          store volatile i32 %id, ptr addrspace(1) %out
          ret void
        }";
    let mut target = Target::new(device("dg2"));
    target.cm_runtime = true;
    assert_eq!(compile_for(source, target).threads([2, 1, 1]).findings(&[zeros::<i32>(1)]), []);
}

#[test]
fn outputs_end_in_the_registers_of_their_arguments() {
    let source = r#"declare void @llvm.genx.output.1.v8i32(<8 x i32>)
        define spir_kernel void @k(i64 %out, <8 x i32> "VCArgumentIOKind"="3" %a, <8 x i32> "VCArgumentIOKind"="3" %b) {
          %sum = add <8 x i32> %a, %b
          call void @llvm.genx.output.1.v8i32(<8 x i32> %sum)
          call void @llvm.genx.output.1.v8i32(<8 x i32> %a)
          ret void
        }"#;
    let (device, a, b) = (device("dg2"), [1, 2, 3, 4, 5, 6, 7, 8], [10; 8]);
    let visa = compile(source, device).visa();
    let inputs: Vec<_> = visa.lines().filter_map(|line| line.strip_prefix(".input ")?.split(' ').next()).collect();
    // The next kernel of the composite would do something like this.
    let next = format!(
        ".decl at v_type=G type=uq num_elts=1 align=GRF\nmov (M1_NM, 1) at(0,0)<1> {}(0,0)<0;1,0>
         lsc_store.ugm (M1_NM, 1) flat[at]:a64 {}:d32x8t\nlsc_store.ugm (M1_NM, 1) flat[at+32]:a64 {}:d32x8t\nret ",
        inputs[0], inputs[1], inputs[2]
    );
    let results = assemble(&visa.replace("ret ", &next), device).run(&[zeros::<i32>(16), vector(&a), vector(&b)]);
    assert_eq!(results.get::<i32>(0), [a.map(|lane| lane + 10), a].concat());
}

#[test]
fn a_global_with_a_byte_offset_keeps_its_initializer_outside_a_composite() {
    let source = r#"@g = internal global <2 x i32> <i32 4, i32 5> "genx_byte_offset"="128"
        define spir_kernel void @k(ptr addrspace(1) %out) {
          %value = load <2 x i32>, ptr @g
          store <2 x i32> %value, ptr addrspace(1) %out
          ret void
        }"#;
    let kernel = compile(source, device("pvc"));
    assert_eq!(kernel.run(&[zeros::<i32>(2)]).get::<i32>(0), [4, 5]);
    assert!(kernel.compiled().spirv().is_ok());
}
