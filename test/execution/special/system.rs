//! Barriers, fences and the thread's own registers.

use super::*;

const DECLARATIONS: &str = "declare <3 x i32> @llvm.genx.local.id.v3i32()
    declare void @llvm.genx.sbarrier(i8)
    declare void @llvm.genx.nbarrier(i8, i8, i8)
    declare void @llvm.genx.nbarrier.arrive(i8, i8, i8, i8)
    declare void @llvm.genx.fence(i8)
    declare i32 @llvm.genx.get.hwid()
    declare i32 @llvm.genx.write.predef.reg.i32.i32(i32, i32)
    declare i32 @llvm.genx.read.predef.reg.i32.i32(i32, i32)
    declare <4 x i32> @llvm.genx.sr0.v4i32()
    declare void @llvm.genx.set.sr0.2(i32)
    declare <8 x i32> @llvm.genx.r0.v8i32()
    declare i32 @llvm.genx.ce0()
    declare i16 @llvm.genx.thread.y()
    declare i16 @llvm.genx.get.color()
    declare void @llvm.genx.set.pause(i16)
    declare void @llvm.debugtrap()
    declare void @llvm.trap()";

/// A kernel in which `%id` is the thread's, `%at` is its dword of `%data`, and `%x` what that holds.
fn kernel(body: &str) -> String {
    let start = "%ids = call <3 x i32> @llvm.genx.local.id.v3i32()
        %id = extractelement <3 x i32> %ids, i32 0
        %at = getelementptr i32, i32 addrspace(1)* %data, i32 %id
        %x = load i32, i32 addrspace(1)* %at\n";
    let body = start.to_owned() + body;
    // Debian's compiler aborts on the declaration of an intrinsic that it does not know.
    let is_used = |line: &&str| body.contains(&line[line.find('@').unwrap()..=line.find('(').unwrap()]);
    let used: Vec<_> = DECLARATIONS.lines().filter(is_used).collect();
    intel::kernel("i32 addrspace(1)* %data", &body, &used.join("\n"))
}

/// Each thread doubles its dword, meets its neighbour, and puts the neighbour's four dwords further on.
fn exchange(meeting: &str) -> String {
    kernel(&format!(
        "%double = add i32 %x, %x
         store i32 %double, i32 addrspace(1)* %at
         call void @llvm.genx.fence(i8 1)
         {meeting}
         %other = xor i32 %id, 1
         %from = getelementptr i32, i32 addrspace(1)* %data, i32 %other
         %got = load volatile i32, i32 addrspace(1)* %from
         %to = getelementptr i32, i32 addrspace(1)* %at, i32 4
         store i32 %got, i32 addrspace(1)* %to"
    ))
}

#[track_caller]
fn check_exchange(kernel: TestKernel) {
    let results = kernel.threads([4, 1, 1]).run(&[buffer(&[1, 2, 3, 4, 0, 0, 0, 0])]);
    assert_eq!(results.get::<i32>(0), [2, 4, 6, 8, 4, 2, 8, 6]);
}

#[test]
fn a_split_barrier() {
    let source = exchange("call void @llvm.genx.sbarrier(i8 1)\ncall void @llvm.genx.sbarrier(i8 0)");
    devices()
        .map(|device| compile(&source, device))
        .chain([intel::compile(&source, device("dg2"))])
        .for_each(check_exchange);
}

#[test]
fn a_named_barrier_for_each_pair() {
    let source = exchange(
        "%pair = lshr i32 %id, 1
         %number = trunc i32 %pair to i8
         %name = add i8 %number, 1
         call void @llvm.genx.nbarrier(i8 1, i8 %name, i8 2)
         call void @llvm.genx.nbarrier(i8 0, i8 %name, i8 undef)",
    );
    intel::both(&source, device("pvc")).into_iter().for_each(check_exchange);
    assert_refused(&source, device("dg2"), "dg2 cannot run `genx.named_signal`: it has no named barriers");
}

#[test]
fn consumers_wait_for_a_producer() {
    let source = kernel(
        "%produces = icmp eq i32 %id, 2
         %role = select i1 %produces, i8 1, i8 2
         %double = add i32 %x, %x
         store i32 %double, i32 addrspace(1)* %at
         call void @llvm.genx.nbarrier.arrive(i8 3, i8 %role, i8 1, i8 2)
         br i1 %produces, label %done, label %consume
         consume:
         call void @llvm.genx.nbarrier(i8 0, i8 3, i8 0)
         %from = getelementptr i32, i32 addrspace(1)* %data, i32 2
         %got = load i32, i32 addrspace(1)* %from
         store i32 %got, i32 addrspace(1)* %at
         br label %done
         done:",
    );
    let results = compile(&source, device("bmg")).threads([3, 1, 1]).run(&[buffer(&[1, 2, 21])]);
    assert_eq!(results.get::<i32>(0), [42; 3]);
    assert_refused(&source.replace("(i8 3,", "(i8 32,"), device("bmg"), "needs a barrier id below 32, not 32");
}

#[test]
fn fences_flush_the_caches_that_they_name() {
    for (mask, name, expected) in [
        (0b0101_0101, "tgllp", "fence_global.ESRL1"),
        (0b0001_0001, "pvc", "lsc_fence.ugm.flushl3.gpu"),
        (-128, "bmg", "fence_sw"),
    ] {
        assert_contains(
            &compile(&kernel(&format!("call void @llvm.genx.fence(i8 {mask})")), device(name)).visa(),
            expected,
        );
    }
}

/// The simulator runs every thread in place 0, so the test puts other states into the vISA.
#[test]
fn the_hardware_id_follows_each_devices_state_register() {
    let source = kernel("%place = call i32 @llvm.genx.get.hwid()\nstore i32 %place, i32 addrspace(1)* %at");
    for (name, bits) in [("dg2", 12), ("mtl", 12), ("pvc", 12), ("bmg", 13), ("ptl", 15)] {
        let ids = |visa: String| {
            [u32::MAX, 0xaaaaa, 0xccccc, 0xf0f0f, 0xff00, 0xf0000].map(|state| {
                let visa = visa.replace("%sr0(0,0)<0;1,0>", &format!("{state:#x}:ud"));
                assemble(&visa, device(name)).run(&[zeros::<u32>(1)]).get::<u32>(0)[0]
            })
        };
        let ours = ids(compile(&source, device(name)).visa());
        assert_eq!(ours, ids(intel::Release::Current.visa(&source, device(name)).unwrap()), "on {name}");
        assert_eq!(ours[0], (1 << bits) - 1);
    }
    assert_contains(&compile(&source, device("tgllp")).visa(), "%hw_id");
}

#[test]
fn registers_are_read_and_written() {
    let source = kernel(
        "call void @llvm.genx.set.sr0.2(i32 %x)
         call i32 @llvm.genx.write.predef.reg.i32.i32(i32 13, i32 1000)
         %state = call <4 x i32> @llvm.genx.sr0.v4i32()
         %header = call <8 x i32> @llvm.genx.r0.v8i32()
         %mask = call i32 @llvm.genx.ce0()
         %origin = call i16 @llvm.genx.thread.y()
         %z = call i32 @llvm.genx.read.predef.reg.i32.i32(i32 5, i32 undef)
         %dispatch = extractelement <4 x i32> %state, i32 2
         %wide = zext i16 %origin to i32
         %v0 = shufflevector <8 x i32> %header, <8 x i32> undef, <5 x i32> <i32 1, i32 6, i32 6, i32 6, i32 6>
         %v1 = insertelement <5 x i32> %v0, i32 %wide, i32 1
         %v2 = insertelement <5 x i32> %v1, i32 %z, i32 2
         %v3 = insertelement <5 x i32> %v2, i32 %mask, i32 3
         %first = extractelement <4 x i32> %state, i32 0
         %written = add i32 %first, %dispatch
         %v4 = insertelement <5 x i32> %v3, i32 %written, i32 4
         %next = getelementptr i32, i32 addrspace(1)* %data, i32 1
         %to = bitcast i32 addrspace(1)* %next to <5 x i32> addrspace(1)*
         %x.group = extractelement <5 x i32> %v0, i32 0
         %y.z = mul i32 %wide, %z
         %volume = mul i32 %y.z, %x.group
         %is.last = icmp eq i32 %volume, 6
         br i1 %is.last, label %write, label %done
         write:
         store <5 x i32> %v4, <5 x i32> addrspace(1)* %to, align 4
         br label %done
         done:",
    );
    for kernel in devices().map(|device| compile(&source, device)) {
        assert_eq!(
            kernel.groups([2, 3, 4]).run(&[buffer(&[77, 0, 0, 0, 0, 0])]).get::<i32>(0),
            [77, 1, 2, 3, -1, 1077]
        );
    }
}

#[test]
fn what_a_device_or_the_compiler_keeps_back_is_refused() {
    for (body, expected) in [
        ("call i16 @llvm.genx.get.color()", "it has no thread colour"),
        ("call void @llvm.genx.set.pause(i16 32)", "it has no pause counter"),
        ("call i32 @llvm.genx.write.predef.reg.i32.i32(i32 7, i32 0)", "cannot write %r0"),
        ("call i32 @llvm.genx.read.predef.reg.i32.i32(i32 8, i32 undef)", "cannot read %arg"),
        ("call i32 @llvm.genx.read.predef.reg.i32.i32(i32 99, i32 undef)", "predefined register 99"),
    ] {
        assert_refused(&kernel(body), device("pvc"), expected);
    }
}

#[test]
fn a_trap_fails_the_run_and_a_debug_trap_does_not() {
    let source = kernel(
        "call void @llvm.debugtrap()
         store i32 1, i32 addrspace(1)* %at
         %fails = icmp ne i32 %x, 0
         br i1 %fails, label %fail, label %done
         fail:
         call void @llvm.trap()
         br label %done
         done:
         store i32 2, i32 addrspace(1)* %at",
    );
    let kernel = compile(&source, device("dg2")).threads([2, 1, 1]);
    assert_eq!(kernel.run(&[buffer(&[0, 0])]).get::<i32>(0), [2, 2]);
    assert_contains(&kernel.fault(&[buffer(&[0, 9])]), "the thread traps");
}
