//! Accesses that leave one private or shared array.

use genx_driver::FindingKind::Overrun;

use super::Subject;
use crate::harness::*;

/// Two arrays of so many dwords, in a `space` of LLVM's. `access` has `%a`, and `%at` for its element `%n`. Both are
/// filled before it, and read after it. Either may come first in memory.
fn neighbours(space: u32, length: u32, access: &str) -> Subject {
    let (array, vector) = (format!("[{length} x i32]"), "<10 x i32>");
    let (start, globals) = match space {
        0 => (format!("%b = alloca {array}\n%a = alloca {array}\n%c = alloca {array}"), String::new()),
        _ => (
            ["b", "a", "c"].map(|name| format!("%{name} = getelementptr i8, P @{name}, i32 0")).join("\n"),
            ["b", "a", "c"].map(|name| format!("@{name} = addrspace(3) global {array} undef, align 4")).join("\n"),
        ),
    };
    let each = |line: &dyn Fn(&str) -> String| ["b", "a", "c"].map(line).join("\n");
    let fill = each(&|name| format!("store {vector} %first, P %{name}, align 4"));
    let read = each(&|name| {
        format!(
            "%{name}.end = load {vector}, P %{name}, align 4\nstore volatile {vector} %{name}.end, ptr addrspace(1) %data, align 4"
        )
    });
    let body = format!(
        "{start}\n%first = load {vector}, ptr addrspace(1) %data, align 4\n{fill}
        %at = getelementptr i32, P %a, i32 %n\n{access}\n{read}"
    );
    Subject::llvm(&body.replace('P', &format!("ptr addrspace({space})")), &globals)
}

const KEEP: &str = "store volatile i32 %x, ptr addrspace(1) %data";

/// The lanes of `%places` are `%a` and `%at`.
const PLACES: &str = "%indices = insertelement <2 x i32> zeroinitializer, i32 %n, i32 1
    %places = getelementptr i32, P %a, <2 x i32> %indices";

#[test]
fn an_access_past_an_array_in_memory_is_found() {
    let gather = format!(
        "{PLACES}\n%two = call <2 x i32> @llvm.masked.gather(<2 x P> %places, <2 x i1> splat (i1 1), <2 x i32> undef) ; here
        %x = extractelement <2 x i32> %two, i32 0\n{KEEP}"
    );
    let load = format!("%x = load volatile i32, P %at ; here\n{KEEP}");
    for access in ["store i32 7, P %at ; here", &load, &gather, "%x = atomicrmw add P %at, i32 1 monotonic ; here"] {
        for (space, length) in [(3, 10), (0, 2000)] {
            let subject = neighbours(space, length, access);
            let size = format!("of an array of {} bytes", 4 * length);
            subject.is_clean(0).is_clean(9).finds(length as i32, Overrun, &size).finds(-1, Overrun, "at offset -4 ");
        }
    }
}

#[test]
fn an_access_past_an_array_in_registers_is_found() {
    let sum = "%all = load <10 x i32>, P %a, align 4\n%x = call i32 @llvm.vector.reduce.add(<10 x i32> %all)";
    for access in [format!("store i32 7, P %at ; here\n{sum}\n{KEEP}"), format!("%x = load i32, P %at ; here\n{KEEP}")]
    {
        let subject = neighbours(0, 10, &access);
        subject.is_clean(9);
        for kernel in &subject.kernels {
            assert!(!kernel.remarks().contains("stays in memory"));
            // It is a fault where the array's variable has no padding.
            let outcome = kernel.clone().checked().try_run(&Subject::arguments(10));
            let text = outcome.map_or_else(|fault| fault.to_string(), |results| results.findings()[0].to_string());
            assert!(text.contains("out-of-bounds") || text.contains("out of bounds"), "{text}");
        }
    }
}

#[test]
fn a_constant_index_past_an_array_is_found_where_it_is_reached() {
    for (space, length) in [(3, 10), (0, 10), (0, 2001)] {
        let access = format!(
            "%is_reached = icmp ne i32 %n, 0\nbr i1 %is_reached, label %yes, label %no
            yes:\n%past = getelementptr i32, P %a, i32 {length}\nstore i32 7, P %past ; here\nbr label %no
            no:\n%x = load i32, P %at\n{KEEP}"
        );
        neighbours(space, length, &access).is_clean(0).finds(1, Overrun, "out-of-bounds");
    }
}

#[test]
fn a_padded_store_may_reach_the_last_element() {
    let access = "%last = getelementptr i32, P %a, i32 2000\nstore i32 7, P %last\nstore i32 7, P %at ; here";
    neighbours(0, 2001, access).is_clean(2000).finds(2001, Overrun, "at offset 8004 of an array of 8004 bytes");
}

#[test]
fn an_address_is_followed_through_choices_and_loops() {
    let swapping = "br label %loop\nloop:\n%round = phi i32 [0, %entry], [%next, %loop]
        %one = phi P [%at, %entry], [%other, %loop]\n%other = phi P [%b, %entry], [%one, %loop]
        store i32 7, P %one ; here
        %next = add i32 %round, 1\n%again = icmp ult i32 %next, 4\nbr i1 %again, label %loop, label %end\nend:";
    neighbours(3, 10, swapping).is_clean(9).finds(10, Overrun, "at offset 40 ");
    let mixed =
        "%made = inttoptr i32 %n to P\n%is_made = icmp eq i32 %n, 4\n%either = select i1 %is_made, P %made, P %at
        store i32 7, P %either";
    neighbours(3, 10, mixed).is_clean(4);
}

#[test]
fn an_array_on_the_stack_is_checked() {
    let callee = "define i32 @f(i32 %n) \"VCStackCall\" {\n%a = alloca [10 x i32]\n%b = alloca [10 x i32]
        store volatile i32 1, ptr %b\n%at = getelementptr i32, ptr %a, i32 %n\nstore volatile i32 2, ptr %at ; here
        %x = load volatile i32, ptr %b\nret i32 %x\n}";
    let body = format!("%own = alloca [5 x i32]\nstore volatile i32 1, ptr %own\n%x = call i32 @f(i32 %n)\n{KEEP}");
    Subject::llvm(&body, callee).is_clean(9).finds(10, Overrun, "at offset 40 of an array of 40 bytes");
}

#[test]
fn a_vector_may_leave_a_memref_only_in_lanes_that_are_off() {
    let subject = |in_bounds| {
        let body = format!(
            "%v = vector.load %data[%c0] : memref<256xi32>, vector<8xi32>
            vector.store %v, %b[%c0] : memref<16xi32, 3>, vector<8xi32>
            vector.transfer_write %v, %a[%i] {{in_bounds = [{in_bounds}]}} : vector<8xi32>, memref<16xi32, 3> // here"
        );
        Subject::mlir("workgroup(%a: memref<16xi32, 3>, %b: memref<16xi32, 3>)", &body)
    };
    subject(false).is_clean(12);
    subject(true).is_clean(8).finds(12, Overrun, "of an array of 64 bytes in shared local memory");
}

#[test]
fn a_shared_array_is_followed_into_a_callee() {
    let rest = "@a = addrspace(3) global [10 x i32] undef\n@b = addrspace(3) global [20 x i32] undef
        define void @set(ptr addrspace(3) %array, i32 %n) noinline {
        %at = getelementptr i32, ptr addrspace(3) %array, i32 %n\nstore i32 7, ptr addrspace(3) %at ; here\nret void\n}";
    let body = "store i32 1, ptr addrspace(3) @b\ncall void @set(ptr addrspace(3) @a, i32 %n)";
    Subject::llvm(body, rest).is_clean(9).finds(10, Overrun, "at offset 40 of an array of 40 bytes");
}

#[test]
fn an_array_that_the_launch_places_is_checked() {
    let source = "define spir_kernel void @k(i32 %n, ptr addrspace(3) %a, ptr addrspace(3) %b) {
        %at = getelementptr i32, ptr addrspace(3) %a, i32 %n\nstore i32 7, ptr addrspace(3) %at\nret void\n}";
    let (kernel, array) = (compile(source, device("pvc")), || Argument::Shared { bytes: 64 });
    assert_eq!(kernel.findings(&[value(15), array(), array()]), []);
    assert_contains(&kernel.findings(&[value(16), array(), array()])[0].message, "offset 64 of an array of 64 bytes");
}

#[test]
fn a_view_of_shared_memory_is_an_array() {
    let body = "%c64 = arith.constant 64 : index
        %a = memref.view %bytes[%c0][] : memref<256xi8, 3> to memref<16xi32, 3>
        %b = memref.view %bytes[%c64][] : memref<256xi8, 3> to memref<16xi32, 3>
        memref.store %n, %b[%c0] : memref<16xi32, 3>
        memref.store %n, %a[%i] : memref<16xi32, 3> // here
        memref.store %n, %b[%i] : memref<16xi32, 3>";
    let subject = Subject::mlir("workgroup(%bytes: memref<256xi8, 3>)", body);
    subject.is_clean(15).finds(16, Overrun, "at offset 64 of an array of 64 bytes");
}

#[test]
fn a_table_may_end_within_a_lane() {
    let body = format!("%at = getelementptr i32, ptr @table, i32 %n\n%x = load i32, ptr %at, align 4\n{KEEP}");
    Subject::llvm(&body, "@table = constant [10 x i8] c\"0123456789\", align 4").is_clean(0).is_clean(1);
}
