//! The expected texts are what C's `printf` gives.

use crate::{harness::*, intel};

const PRINTF: &str = "declare spir_func i32 @printf(ptr addrspace(2), ...)";

/// A kernel that prints `arguments` by `format`, and stores the result.
fn printing(parameters: &str, before: &str, format: &str, arguments: &str) -> String {
    let (length, escaped) = (format.len() + 1, format.replace('\n', "\\0A"));
    format!(
        r#"@format = internal addrspace(2) constant [{length} x i8] c"{escaped}\00"
        @yes = internal addrspace(2) constant [4 x i8] c"yes\00"
        @no = internal addrspace(2) constant [3 x i8] c"no\00"
        @answers = internal addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @no, ptr addrspace(2) @yes]
        {PRINTF}
        define spir_kernel void @k(ptr addrspace(1) %out {parameters}) {{
          {before}
          %result = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format {arguments})
          store i32 %result, ptr addrspace(1) %out
          ret void
        }}"#
    )
}

#[test]
fn every_conversion_prints_as_in_c() {
    let source = printing(
        ", i32 %i, i64 %l, float %f, double %d, i8 %c",
        "%wide = fpext float %f to double",
        "%d|%5u|%-4i|%#x|%hhd|%lo|%lld|%+.2f|%10.3e|%g|%a|%c|%p|%6.2s|%% größe\n",
        ", i32 %i, i8 %c, i8 %c, i32 %i, i32 511, i64 8, i64 %l, double %wide, double %d, half 0.5, float %f, \
         i32 65, i64 4096, ptr addrspace(2) @yes",
    );
    for device in devices() {
        let arguments = [buffer(&[7]), value(-7), value(-1_i64 << 40), value(1.5_f32), value(12345.678), value(-2_i8)];
        let results = compile(&source, device).run(&arguments);
        assert_eq!(
            results.printed(),
            "-7|  254|-2  |0xfffffff9|-1|10|-1099511627776|+1.50| 1.235e+04|0.5|0x1.8p+0|A|0x1000|    ye|% größe\n"
        );
        assert_eq!(results.get::<i32>(0), [0]);
    }
}

#[test]
fn vectors_print_lane_by_lane() {
    let source = printing(", <4 x i16> %v, <2 x float> %f", "", "%v4hd %.1v2hlf", ", <4 x i16> %v, <2 x float> %f");
    let results =
        compile(&source, device("dg2")).run(&[buffer(&[0]), vector(&[1_i16, -2, 3, 4]), vector(&[0.5_f32, 2.0])]);
    assert_eq!(results.printed(), "1,-2,3,4 0.5,2.0");
}

#[test]
fn a_string_can_be_chosen_at_run_time() {
    let choose = "%at = getelementptr ptr addrspace(2), ptr addrspace(2) @answers, i32 %i
                  %text = load ptr addrspace(2), ptr addrspace(2) %at
                  %tail = getelementptr i8, ptr addrspace(2) %text, i32 1";
    let source = printing(", i32 %i", choose, "%s %s", ", ptr addrspace(2) %text, ptr addrspace(2) %tail");
    let kernel = compile(&source, device("pvc"));
    for (index, expected) in [(0, "no o"), (1, "yes es")] {
        assert_eq!(kernel.run(&[buffer(&[0]), value(index)]).printed(), expected);
    }
}

#[test]
fn each_thread_prints_in_mlir() {
    let source = r#"gpu.module @m { gpu.func @k(%x: f32) kernel {
        %group = gpu.block_id x
        %thread = gpu.thread_id x
        gpu.printf "%lld.%d: %.1f\n", %group, %thread, %x : index, index, f32
        gpu.return
    } }"#;
    for device in devices() {
        let results = compile(source, device).groups([2, 1, 1]).threads([2, 1, 1]).run(&[value(2.5_f32)]);
        assert_eq!(results.printed(), "0.0: 2.5\n0.1: 2.5\n1.0: 2.5\n1.1: 2.5\n");
    }
}

#[test]
fn a_full_buffer_drops_whole_records_and_says_so() {
    // Each record has 8 + 4 + 4 + 1024 bytes, and the buffer has 4 MB.
    let source = printing("", "", "%d\n", ", <256 x i32> zeroinitializer");
    let kernel = compile(&source, device("pvc")).threads([32, 1, 1]);
    assert_eq!(kernel.clone().groups([126, 1, 1]).run(&[buffer(&[0])]).printed().lines().count(), 126 * 32);
    let results = kernel.groups([130, 1, 1]).try_run(&[buffer(&[0])]).unwrap();
    assert_contains(&results.findings()[0].message, "loses printf output: its calls need 4326404 bytes");
    assert_eq!(results.printed(), format!("{}0\n", "0,".repeat(255)).repeat((4 << 20) / 1040));
    assert_eq!(results.get::<i32>(0), [-1]);
}

#[test]
fn a_fault_shows_what_was_printed_before_it() {
    let kernel = compile(&printing("", "", "got here\n", ""), device("pvc"));
    // The result does not fit in the buffer.
    assert_contains(&kernel.fault(&[buffer(&[0_u8])]), "the kernel had printed:\ngot here");
}

#[test]
fn what_the_runtime_cannot_print_is_refused() {
    for (before, format, arguments, expected) in [
        ("", "%d %d", ", i32 1", "the format takes 2 values, not 1"),
        ("", "%*d", ", i32 1, i32 1", "the format has `%*`"),
        ("", "50%", "", "the format has `%`"),
        ("", "%f", ", i32 1", "`%f` cannot print a value of type i32"),
        ("", "%v4d", ", <2 x i32> zeroinitializer", "`%d` cannot print a value of type vector<2xi32>"),
        ("%own = alloca [4 x i8]", "%s", ", ptr %own", "`%s` prints only constant strings"),
    ] {
        assert_refused(&printing("", before, format, arguments), device("pvc"), expected);
    }
    let unknown = printing(", ptr addrspace(2) %given", "", "", "").replace("(2) @format )", "(2) %given)");
    assert_refused(&unknown, device("pvc"), "source:8:11: error: `printf`: the format must be a constant string");
}

#[test]
fn a_kernel_can_write_records_with_numbered_formats() {
    let source = r#"@first = constant [4 x i8] c"a%d\00"
        @second = constant [4 x i8] c"b%x\00"
        declare i64 @llvm.genx.print.buffer()
        declare i32 @llvm.genx.print.format.index.p0(ptr)
        define spir_kernel void @k() {
          %a = call i32 @llvm.genx.print.format.index.p0(ptr @first)
          %b = call i32 @llvm.genx.print.format.index.p0(ptr @second)
          %half = insertelement <7 x i32> <i32 28, i32 poison, i32 3, i32 255, i32 poison, i32 3, i32 9>, i32 %b, i32 1
          %all = insertelement <7 x i32> %half, i32 %a, i32 4
          %address = call i64 @llvm.genx.print.buffer()
          %buffer = inttoptr i64 %address to ptr addrspace(1)
          store <7 x i32> %all, ptr addrspace(1) %buffer, align 4
          ret void
        }"#;
    let kernel = compile(source, device("dg2"));
    assert_eq!(kernel.run(&[]).printed(), "bffa9");
    assert_contains(&kernel.compiled().spirv().unwrap_err().to_string(), "`llvm.genx.print.format.index`");
}

#[test]
fn intels_code_prints_the_same_text() {
    let source = intel::kernel(
        "i32 %i, i64 %l, float %f",
        "%format = getelementptr [17 x i8], [17 x i8] addrspace(2)* @format, i64 0, i64 0
         %word = getelementptr [3 x i8], [3 x i8] addrspace(2)* @word, i64 0, i64 0
         %result = call spir_func i32 (i8 addrspace(2)*, ...) @_Z18__spirv_ocl_printfPU3AS2c(
             i8 addrspace(2)* %format, i32 %i, i64 %l, float %f, i8 addrspace(2)* %word)",
        r#"@format = internal addrspace(2) constant [17 x i8] c"%d %lx %.2f %s.\0A\00"
           @word = internal addrspace(2) constant [3 x i8] c"hi\00"
           declare spir_func i32 @_Z18__spirv_ocl_printfPU3AS2c(i8 addrspace(2)*, ...)"#,
    );
    for device in [device("tgllp"), device("bmg")] {
        for kernel in intel::both(&source, device) {
            let results = kernel.threads([2, 1, 1]).run(&[value(-3), value(1_i64 << 36), value(0.25_f32)]);
            assert_eq!(results.printed(), "-3 1000000000 0.25 hi.\n".repeat(2));
        }
    }
}

#[test]
fn functions_print_and_count_through_the_wrapper() {
    let source = format!(
        r#"@format = addrspace(2) constant [7 x i8] c"%d:%d \00"
        @calls = addrspace(1) global i32 10
        {PRINTF}
        define internal spir_func void @down(i32 %n) {{
          %call = atomicrmw add ptr addrspace(1) @calls, i32 1 monotonic
          call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %call, i32 %n)
          %next = call i32 asm "add (M1_NM, 1) $0 $1 -1:d", "=r,r"(i32 %n)
          %is.last = icmp eq i32 %next, 0
          br i1 %is.last, label %done, label %again
        again:
          call spir_func void @down(i32 %next)
          br label %done
        done:
          ret void
        }}
        define spir_kernel void @k(i32 %n) {{
          call spir_func void @down(i32 %n)
          ret void
        }}"#
    );
    for kernel in [compile(&source, device("pvc")), intel::Release::Current.wrapped(&source, device("bmg"))] {
        assert_eq!(kernel.run(&[value(3)]).printed(), "10:3 11:2 12:1 ");
    }
}
