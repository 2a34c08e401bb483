module {
  visa.kernel "pick_twice" [i64, i64] [#genx.parameter<role = value>, #genx.parameter<role = pointer, align = 4>] slm 0 private 0 {
    %0 = visa.variable general ud 16 register_aligned
    %1 = visa.variable general ud 16 register_aligned
    %2 = visa.variable general uq 1 input argument
    %3 = visa.variable general uq 1 input argument
    %4 = visa.variable general uq 8
    %5 = visa.variable general ud 16
    %6 = visa.variable general ud 16
    %7 = visa.variable general ud 16 register_aligned
    %8 = visa.variable general uq 8 register_aligned
    visa.alu "mov" (2) %8 direct<ud 0 [0, 1, 1]>, %3 direct<ud 0 [1, 1, 0]>
    %9 = visa.predefined "%cr0"
    %10 = visa.predefined "%cr0"
    visa.alu "or" (1) %9 direct<ud 0 [0, 1, 1]>, %10 direct<ud 0 [0, 1, 0]>, immediate<ud 1216>
    visa.subroutine "pick" {
      %11 = visa.variable general ud 1
      %12 = visa.variable general ud 16
      %13 = visa.variable general uq 1
      %14 = visa.variable predicate bool 1
      %15 = visa.variable predicate bool 1
      %16 = visa.variable predicate bool 1
      %17 = visa.variable predicate bool 1
      %18 = visa.variable predicate bool 1
      %19 = visa.variable general ud 1
      %20 = visa.variable general ud 1
      %21 = visa.variable general ud 16
      visa.alu "mov" (16) %12 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
      visa.jump ^bb1
    ^bb1:  // pred: ^bb0
      visa.alu "mov" (1) %11 direct<ud 0 [0, 1, 1]>, %12 direct<ud 2 [0, 1, 0]>
      visa.alu "add" (1) %13 direct<q 0 [0, 1, 1]>, %12 direct<q 0 [0, 1, 0]>, immediate<q 2>
      visa.alu "cmp.lt" (1) %14 flags<0>, %13 direct<ud 0 [0, 1, 0]>, immediate<ud 32>
      visa.alu "cmp.lt" (1) %15 flags<0>, %13 direct<ud 1 [0, 1, 0]>, immediate<ud 0>
      visa.alu "cmp.eq" (1) %16 flags<0>, %13 direct<d 1 [0, 1, 0]>, immediate<d 0>
      visa.alu "and" (1) %17 flags<0>, %16 flags<0>, %14 flags<0>
      visa.alu "or" (1) %18 flags<0>, %15 flags<0>, %17 flags<0>
      visa.alu "sel" (1) %19 direct<ud 0 [0, 1, 1]>, %13 direct<ud 0 [0, 1, 0]>, immediate<ud 32>, %18 guard<>
      visa.alu "min" (1) %20 direct<ud 0 [0, 1, 1]>, %19 direct<ud 0 [0, 1, 0]>, immediate<ud 10>
      visa.switch %20[^bb4, ^bb6, ^bb2, ^bb3, ^bb6, ^bb6, ^bb6, ^bb4, ^bb6, ^bb5, ^bb6]
    ^bb2:  // pred: ^bb1
      visa.alu "mul" (1) %11 direct<d 0 [0, 1, 1]>, %12 direct<d 2 [0, 1, 0]>, immediate<w 7>
      visa.jump ^bb6
    ^bb3:  // pred: ^bb1
      visa.alu "mov" (1) %11 direct<ud 0 [0, 1, 1]>, immediate<ud 4294967295>
      visa.jump ^bb6
    ^bb4:  // 2 preds: ^bb1, ^bb1
      visa.alu "add" (1) %11 direct<d 0 [0, 1, 1]>, %12 direct<d 2 [0, 1, 0]>, immediate<w 100>
      visa.jump ^bb6
    ^bb5:  // pred: ^bb1
      visa.alu "xor" (1) %11 direct<ud 0 [0, 1, 1]>, %12 direct<ud 2 [0, 1, 0]>, immediate<ud 255>
      visa.jump ^bb6
    ^bb6:  // 10 preds: ^bb1, ^bb1, ^bb1, ^bb1, ^bb1, ^bb1, ^bb2, ^bb3, ^bb4, ^bb5
      visa.alu "mov" (1) %21 direct<ud 0 [0, 1, 1]>, %11 direct<ud 0 [0, 1, 0]>
      visa.alu "mov" (16) %1 direct<ud 0 [0, 1, 1]>, %21 direct<ud 0 [1, 1, 0]>
      visa.ret
    }
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (2) %4 direct<ud 0 [0, 2, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (16) %5 direct<ud 0 [0, 1, 1]>, %4 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (1) %5 direct<ud 2 [0, 1, 1]>, immediate<ud 3>
    visa.alu "mov" (16) %0 direct<ud 0 [0, 1, 1]>, %5 direct<ud 0 [1, 1, 0]>
    visa.call "pick"
    visa.alu "mov" (16) %6 direct<ud 0 [0, 1, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (1) %4 direct<ud 2 [0, 1, 1]>, %6 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (16) %0 direct<ud 0 [0, 1, 1]>, %4 direct<ud 0 [1, 1, 0]>
    visa.call "pick"
    visa.alu "mov" (16) %7 direct<ud 0 [0, 1, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.lsc block <space = global, data = d32> (1) null, %8 direct<uq 0 [0, 1, 1]>, %7 direct<ud 0 [0, 1, 1]>
    visa.ret
  }
  visa.kernel "fill" [i64] [#genx.parameter<role = pointer, align = 64>] slm 0 private 0 {
    %0 = visa.variable general uq 1 input argument
    %1 = visa.variable general uq 1
    %2 = visa.variable general uq 1
    %3 = visa.variable general uq 8 register_aligned
    %4 = visa.variable general uq 8 register_aligned
    visa.alu "mov" (2) %4 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.function_address "neighbour_s" to %1
    visa.function_address "twice" to %2
    visa.alu "mov" (2) %3 direct<ud 0 [0, 2, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (2) %3 direct<ud 2 [0, 2, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.lsc block <space = global, data = d32, vector = 4> (1) null, %4 direct<uq 0 [0, 1, 1]>, %3 direct<uq 0 [0, 2, 1]>
    visa.ret
  }
  visa.kernel "apply" [i64, i32, i64] [#genx.parameter<role = pointer, align = 64>, #genx.parameter<role = value>, #genx.parameter<role = pointer, align = 64>] slm 16 private 0 {
    %0 = visa.variable general ud 16 register_aligned
    %1 = visa.variable general ud 16 register_aligned
    %2 = visa.variable general uq 1 input argument
    %3 = visa.variable general ud 1 input argument
    %4 = visa.variable general uq 1 input argument
    %5 = visa.variable general uw 3 input local_id
    %6 = visa.variable general ud 1
    %7 = visa.variable general ud 1
    %8 = visa.variable general ud 1
    %9 = visa.variable general ud 16
    %10 = visa.variable general ud 16
    %11 = visa.variable general uq 1
    %12 = visa.variable general uq 1
    %13 = visa.variable general uq 8 register_aligned
    %14 = visa.variable general uq 8 register_aligned
    %15 = visa.variable general uq 1
    %16 = visa.variable general uq 1
    %17 = visa.variable general uq 8 register_aligned
    %18 = visa.variable general ud 16 register_aligned
    %19 = visa.variable general ud 80
    %20 = visa.predefined "%arg"
    %21 = visa.predefined "%retval"
    %22 = visa.variable general ud 16 register_aligned
    %23 = visa.predefined "%cr0"
    %24 = visa.predefined "%cr0"
    visa.alu "or" (1) %23 direct<ud 0 [0, 1, 1]>, %24 direct<ud 0 [0, 1, 0]>, immediate<ud 1216>
    visa.subroutine "own_id" {
      %25 = visa.variable general ud 16
      %26 = visa.variable general ud 16
      visa.alu "mov" (16) %26 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
      visa.jump ^bb1
    ^bb1:  // pred: ^bb0
      visa.alu "mov" (1) %25 direct<ud 0 [0, 1, 1]>, %26 direct<ud 0 [0, 1, 0]>
      visa.alu "mov" (16) %1 direct<ud 0 [0, 1, 1]>, %25 direct<ud 0 [1, 1, 0]>
      visa.ret
    }
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (1) %6 direct<ud 0 [0, 1, 1]>, %5 direct<uw 0 [0, 1, 0]>
    visa.alu "mov" (1) %7 direct<ud 0 [0, 1, 1]>, %5 direct<uw 1 [0, 1, 0]>
    visa.alu "mov" (1) %8 direct<ud 0 [0, 1, 1]>, %5 direct<uw 2 [0, 1, 0]>
    visa.alu "mov" (1) %9 direct<ud 0 [0, 1, 1]>, %6 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %9 direct<ud 1 [0, 1, 1]>, %7 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %9 direct<ud 2 [0, 1, 1]>, %8 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (16) %0 direct<ud 0 [0, 1, 1]>, %9 direct<ud 0 [1, 1, 0]>
    visa.call "own_id"
    visa.alu "mov" (16) %10 direct<ud 0 [0, 1, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (1) %11 direct<q 0 [0, 1, 1]>, %3 direct<d 0 [0, 1, 0]>
    visa.alu "shl" (1) %12 direct<uq 0 [0, 1, 1]>, %11 direct<uq 0 [0, 1, 0]>, immediate<uw 3>
    visa.alu "add" (1) %13 direct<q 0 [0, 1, 1]>, %2 direct<q 0 [0, 1, 0]>, %12 direct<q 0 [0, 1, 0]>
    visa.lsc block <space = global, data = d32, vector = 2> (1) %14 direct<uq 0 [0, 1, 1]>, %13 direct<uq 0 [0, 1, 1]>, null
    visa.alu "mov" (1) %15 direct<q 0 [0, 1, 1]>, %10 direct<d 0 [0, 1, 0]>
    visa.alu "shl" (1) %16 direct<uq 0 [0, 1, 1]>, %15 direct<uq 0 [0, 1, 0]>, immediate<uw 2>
    visa.alu "add" (1) %17 direct<q 0 [0, 1, 1]>, %4 direct<q 0 [0, 1, 0]>, %16 direct<q 0 [0, 1, 0]>
    visa.lsc block <space = global, data = d32> (1) %18 direct<ud 0 [0, 1, 1]>, %17 direct<uq 0 [0, 1, 1]>, null
    visa.alu "mov" (1) %19 direct<ud 0 [0, 1, 1]>, %18 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %19 direct<ud 16 [0, 1, 1]>, immediate<ud 0>
    visa.alu "mov" (1) %19 direct<ud 32 [0, 1, 1]>, %6 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %19 direct<ud 48 [0, 1, 1]>, %7 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %19 direct<ud 64 [0, 1, 1]>, %8 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (32) %20 direct<ud 0 [0, 1, 1]>, %19 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (32) %20 direct<ud 32 [0, 1, 1]>, %19 direct<ud 32 [1, 1, 0]>
    visa.alu "mov" (16) %20 direct<ud 64 [0, 1, 1]>, %19 direct<ud 64 [1, 1, 0]>
    visa.stack_call at %14(5) -> 1
    visa.alu "mov" (16) %22 direct<ud 0 [0, 1, 1]>, %21 direct<ud 0 [1, 1, 0]>
    visa.lsc block <space = global, data = d32> (1) null, %17 direct<uq 0 [0, 1, 1]>, %22 direct<ud 0 [0, 1, 1]>
    visa.ret
  }
  visa.function "neighbour_s"(5) -> 1 {
    %0 = visa.predefined "%arg"
    %1 = visa.predefined "%retval"
    %2 = visa.variable general ud 48
    %3 = visa.variable general ud 80 register_aligned
    %4 = visa.variable general uq 1
    %5 = visa.predefined "%arg"
    %6 = visa.predefined "%retval"
    %7 = visa.variable general ud 16
    %8 = visa.variable general ud 16 register_aligned
    %9 = visa.variable general ud 1
    %10 = visa.variable general ud 16 register_aligned
    %11 = visa.variable general ud 16 register_aligned
    %12 = visa.variable general ud 16
    %13 = visa.predefined "%arg"
    %14 = visa.predefined "%retval"
    visa.alu "mov" (32) %3 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (32) %3 direct<ud 32 [0, 1, 1]>, %0 direct<ud 32 [1, 1, 0]>
    visa.alu "mov" (16) %3 direct<ud 64 [0, 1, 1]>, %0 direct<ud 64 [1, 1, 0]>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (1) %2 direct<ud 0 [0, 1, 1]>, %3 direct<ud 32 [0, 1, 0]>
    visa.alu "mov" (1) %2 direct<ud 16 [0, 1, 1]>, %3 direct<ud 48 [0, 1, 0]>
    visa.alu "mov" (1) %2 direct<ud 32 [0, 1, 1]>, %3 direct<ud 64 [0, 1, 0]>
    visa.function_address "own_id_1" to %4
    visa.alu "mov" (32) %5 direct<ud 0 [0, 1, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (16) %5 direct<ud 32 [0, 1, 1]>, %2 direct<ud 32 [1, 1, 0]>
    visa.stack_call at %4(3) -> 1
    visa.alu "mov" (16) %7 direct<ud 0 [0, 1, 1]>, %6 direct<ud 0 [1, 1, 0]>
    visa.alu "mad" (1) %8 direct<d 0 [0, 1, 1]>, %7 direct<d 0 [0, 1, 0]>, immediate<w 4>, %3 direct<d 16 [0, 1, 0]>
    visa.lsc block <space = slm, data = d32> (1) null, %8 direct<ud 0 [0, 1, 1]>, %3 direct<ud 0 [0, 1, 1]>
    visa.lsc_fence ugm none group (1) null
    visa.lsc_fence slm none group (1) null
    visa.barrier (1) null
    visa.alu "xor" (1) %9 direct<ud 0 [0, 1, 1]>, %7 direct<ud 0 [0, 1, 0]>, immediate<ud 1>
    visa.alu "mad" (1) %10 direct<d 0 [0, 1, 1]>, %9 direct<d 0 [0, 1, 0]>, immediate<w 4>, %3 direct<d 16 [0, 1, 0]>
    visa.lsc block <space = slm, data = d32> (1) %11 direct<ud 0 [0, 1, 1]>, %10 direct<ud 0 [0, 1, 1]>, null
    visa.alu "mov" (1) %12 direct<ud 0 [0, 1, 1]>, %11 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (16) %14 direct<ud 0 [0, 1, 1]>, %12 direct<ud 0 [1, 1, 0]>
    visa.ret
  }
  visa.function "twice"(5) -> 1 {
    %0 = visa.predefined "%arg"
    %1 = visa.predefined "%retval"
    %2 = visa.variable general ud 16
    %3 = visa.variable general ud 80
    %4 = visa.predefined "%arg"
    %5 = visa.predefined "%retval"
    visa.alu "mov" (32) %3 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (32) %3 direct<ud 32 [0, 1, 1]>, %0 direct<ud 32 [1, 1, 0]>
    visa.alu "mov" (16) %3 direct<ud 64 [0, 1, 1]>, %0 direct<ud 64 [1, 1, 0]>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "shl" (1) %2 direct<ud 0 [0, 1, 1]>, %3 direct<ud 0 [0, 1, 0]>, immediate<uw 1>
    visa.alu "mov" (16) %5 direct<ud 0 [0, 1, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.ret
  }
  visa.function "own_id_1"(3) -> 1 {
    %0 = visa.predefined "%arg"
    %1 = visa.predefined "%retval"
    %2 = visa.variable general ud 16
    %3 = visa.variable general ud 48
    %4 = visa.predefined "%arg"
    %5 = visa.predefined "%retval"
    visa.alu "mov" (32) %3 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (16) %3 direct<ud 32 [0, 1, 1]>, %0 direct<ud 32 [1, 1, 0]>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (1) %2 direct<ud 0 [0, 1, 1]>, %3 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (16) %5 direct<ud 0 [0, 1, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.ret
  }
  visa.kernel "modes" [f32, f32, i64] [#genx.parameter<role = value>, #genx.parameter<role = value>, #genx.parameter<role = pointer, align = 4>] slm 0 private 0 {
    %0 = visa.variable general ud 16 register_aligned
    %1 = visa.variable general ud 16 register_aligned
    %2 = visa.variable general f 1 input argument
    %3 = visa.variable general f 1 input argument
    %4 = visa.variable general uq 1 input argument
    %5 = visa.variable general f 16
    %6 = visa.variable general ud 16
    %7 = visa.variable general f 16 register_aligned
    %8 = visa.variable general uq 8 register_aligned
    visa.alu "mov" (2) %8 direct<ud 0 [0, 1, 1]>, %4 direct<ud 0 [1, 1, 0]>
    %9 = visa.predefined "%cr0"
    %10 = visa.predefined "%cr0"
    visa.alu "or" (1) %9 direct<ud 0 [0, 1, 1]>, %10 direct<ud 0 [0, 1, 0]>, immediate<ud 1216>
    visa.subroutine "upward" {
      %11 = visa.variable general f 16
      %12 = visa.variable general ud 16
      %13 = visa.variable general f 32
      %14 = visa.predefined "%arg"
      %15 = visa.predefined "%retval"
      %16 = visa.variable general ud 16
      %17 = visa.variable general ud 1
      %18 = visa.predefined "%cr0"
      visa.alu "mov" (16) %12 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
      %19 = visa.predefined "%cr0"
      visa.alu "mov" (1) %17 direct<ud 0 [0, 1, 1]>, %19 direct<ud 0 [0, 1, 0]>
      %20 = visa.predefined "%cr0"
      %21 = visa.predefined "%cr0"
      visa.alu "and" (1) %20 direct<ud 0 [0, 1, 1]>, %21 direct<ud 0 [0, 1, 0]>, immediate<ud 4294966030>
      %22 = visa.predefined "%cr0"
      %23 = visa.predefined "%cr0"
      visa.alu "or" (1) %22 direct<ud 0 [0, 1, 1]>, %23 direct<ud 0 [0, 1, 0]>, immediate<ud 1232>
      visa.jump ^bb1
    ^bb1:  // pred: ^bb0
      visa.alu "add" (1) %11 direct<f 0 [0, 1, 1]>, %12 direct<f 0 [0, 1, 0]>, %12 direct<f 1 [0, 1, 0]>
      visa.alu "mov" (1) %13 direct<ud 0 [0, 1, 1]>, %12 direct<ud 0 [0, 1, 0]>
      visa.alu "mov" (1) %13 direct<ud 16 [0, 1, 1]>, %12 direct<ud 1 [0, 1, 0]>
      visa.alu "mov" (32) %14 direct<ud 0 [0, 1, 1]>, %13 direct<ud 0 [1, 1, 0]>
      visa.stack_call "toward_zero"(2) -> 1
      visa.alu "mov" (16) %16 direct<ud 0 [0, 1, 1]>, %15 direct<ud 0 [1, 1, 0]>
      visa.alu "add" (1) %11 direct<f 1 [0, 1, 1]>, %16 direct<f 0 [0, 1, 0]>, immediate<f 786163455>
      visa.alu "add" (1) %11 direct<f 2 [0, 1, 1]>, immediate<f 1065353216>, immediate<f 786163455>
      visa.alu "mov" (16) %1 direct<ud 0 [0, 1, 1]>, %11 direct<ud 0 [1, 1, 0]>
      visa.alu "mov" (1) %18 direct<ud 0 [0, 1, 1]>, %17 direct<ud 0 [0, 1, 0]>
      visa.ret
    }
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (1) %5 direct<ud 0 [0, 1, 1]>, %2 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %5 direct<ud 1 [0, 1, 1]>, %3 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (16) %0 direct<ud 0 [0, 1, 1]>, %5 direct<ud 0 [1, 1, 0]>
    visa.call "upward"
    visa.alu "mov" (16) %6 direct<ud 0 [0, 1, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (4) %7 direct<ud 0 [0, 4, 1]>, %6 direct<ud 0 [1, 1, 0]>
    visa.alu "add" (1) %7 direct<f 3 [0, 1, 1]>, %6 direct<f 0 [0, 1, 0]>, %3 direct<f 0 [0, 1, 0]>
    visa.lsc block <space = global, data = d32, vector = 4> (1) null, %8 direct<uq 0 [0, 1, 1]>, %7 direct<f 0 [0, 4, 1]>
    visa.ret
  }
  visa.function "toward_zero"(2) -> 1 {
    %0 = visa.predefined "%arg"
    %1 = visa.predefined "%retval"
    %2 = visa.variable general f 16
    %3 = visa.variable general ud 32
    %4 = visa.predefined "%arg"
    %5 = visa.predefined "%retval"
    %6 = visa.variable general ud 1
    %7 = visa.predefined "%cr0"
    visa.alu "mov" (32) %3 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    %8 = visa.predefined "%cr0"
    visa.alu "mov" (1) %6 direct<ud 0 [0, 1, 1]>, %8 direct<ud 0 [0, 1, 0]>
    %9 = visa.predefined "%cr0"
    %10 = visa.predefined "%cr0"
    visa.alu "and" (1) %9 direct<ud 0 [0, 1, 1]>, %10 direct<ud 0 [0, 1, 0]>, immediate<ud 4294966030>
    %11 = visa.predefined "%cr0"
    %12 = visa.predefined "%cr0"
    visa.alu "or" (1) %11 direct<ud 0 [0, 1, 1]>, %12 direct<ud 0 [0, 1, 0]>, immediate<ud 1264>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "add" (1) %2 direct<f 0 [0, 1, 1]>, %3 direct<f 0 [0, 1, 0]>, %3 direct<f 16 [0, 1, 0], neg>
    visa.alu "mov" (16) %5 direct<ud 0 [0, 1, 1]>, %2 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (1) %7 direct<ud 0 [0, 1, 1]>, %6 direct<ud 0 [0, 1, 0]>
    visa.ret
  }
  visa.kernel "gcd" [i64, i64] [#genx.parameter<role = pointer, align = 4>, #genx.parameter<role = pointer, align = 4>] slm 0 private 0 {
    %0 = visa.variable general uq 1 input argument
    %1 = visa.variable general uq 1 input argument
    %2 = visa.variable general ud 16 register_aligned
    %3 = visa.variable general uq 8 register_aligned
    %4 = visa.variable general ud 16 register_aligned
    %5 = visa.variable general uq 8 register_aligned
    %6 = visa.variable general ud 16
    %7 = visa.variable predicate bool 16
    %8 = visa.variable predicate bool 16
    %9 = visa.variable general ud 16
    %10 = visa.variable general ud 16
    %11 = visa.variable general ud 16
    %12 = visa.variable predicate bool 16
    %13 = visa.variable predicate bool 16
    %14 = visa.variable predicate bool 16
    %15 = visa.variable general ud 16 register_aligned
    %16 = visa.variable general ud 8
    %17 = visa.variable general ud 16
    %18 = visa.variable general ud 32
    %19 = visa.variable general uq 16 register_aligned
    visa.alu "mov" (2) %3 direct<ud 0 [0, 1, 1]>, %0 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (2) %5 direct<ud 0 [0, 1, 1]>, %1 direct<ud 0 [1, 1, 0]>
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.lsc block <space = global, data = d32, vector = 16> (1) %2 direct<ud 0 [0, 16, 1]>, %3 direct<uq 0 [0, 1, 1]>, null
    visa.lsc block <space = global, data = d32, vector = 16> (1) %4 direct<ud 0 [0, 16, 1]>, %5 direct<uq 0 [0, 1, 1]>, null
    visa.alu "min" (16) %6 direct<ud 0 [0, 16, 1]>, %2 direct<ud 0 [1, 1, 0]>, %4 direct<ud 0 [1, 1, 0]>
    visa.alu "cmp.ne" (16) %7 flags<0>, %6 direct<d 0 [1, 1, 0]>, immediate<d 0>
    visa.alu "setp" (16) %8 flags<0>, immediate<uw 0>
    visa.goto %7(16) ^bb2, ^bb3
  ^bb2:  // 2 preds: ^bb1, ^bb2
    visa.alu "min" (16) %9 direct<ud 0 [0, 16, 1]>, %2 direct<ud 0 [1, 1, 0]>, %4 direct<ud 0 [1, 1, 0]>
    visa.alu "max" (16) %10 direct<ud 0 [0, 16, 1]>, %2 direct<ud 0 [1, 1, 0]>, %4 direct<ud 0 [1, 1, 0]>
    visa.alu "add" (16) %11 direct<d 0 [0, 16, 1]>, %10 direct<d 0 [1, 1, 0]>, %9 direct<d 0 [1, 1, 0], neg>
    visa.alu "cmp.ne" (16) %12 flags<0>, %11 direct<d 0 [1, 1, 0]>, immediate<d 0>
    visa.alu "not" (16) %13 flags<0>, %12 flags<0>
    visa.alu "and" (16) %14 flags<0>, %7 flags<0>, %13 flags<0>
    visa.alu "and" (16) %7 flags<0>, %7 flags<0>, %12 flags<0>
    visa.alu "sel" (16) %2 direct<ud 0 [0, 16, 1]>, %9 direct<ud 0 [1, 1, 0]>, %2 direct<ud 0 [1, 1, 0]>, %7 guard<>
    visa.alu "sel" (16) %4 direct<ud 0 [0, 16, 1]>, %11 direct<ud 0 [1, 1, 0]>, %4 direct<ud 0 [1, 1, 0]>, %7 guard<>
    visa.alu "sel" (16) %15 direct<ud 0 [0, 16, 1]>, %9 direct<ud 0 [1, 1, 0]>, %15 direct<ud 0 [1, 1, 0]>, %14 guard<>
    visa.alu "or" (16) %8 flags<0>, %8 flags<0>, %14 flags<0>
    visa.goto %7(16) ^bb2, ^bb3
  ^bb3:  // 2 preds: ^bb1, ^bb2
    visa.goto %8(16) ^bb4, ^bb5
  ^bb4:  // pred: ^bb3
    visa.alu "mov" (8) %16 direct<d 0 [0, 8, 1]>, immediate<v 1985229328>
    visa.alu "mul" (8) %17 direct<d 0 [0, 8, 1]>, %16 direct<d 0 [1, 1, 0]>, immediate<w 4>
    visa.alu "add" (8) %17 direct<d 8 [0, 8, 1]>, %17 direct<d 0 [1, 1, 0]>, immediate<w 32>
    visa.alu "mov" (16) %18 direct<ud 0 [0, 16, 2]>, %17 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (16) %18 direct<ud 1 [0, 16, 2]>, immediate<ud 0>
    visa.alu "add" (16) %19 direct<q 0 [0, 16, 1]>, %3 direct<q 0 [0, 1, 0]>, %18 direct<q 0 [1, 1, 0]>
    visa.lsc <space = global, data = d32> (16) null, %19 direct<uq 0 [0, 16, 1]>, %15 direct<ud 0 [0, 16, 1]>, %8 guard<>
    visa.jump ^bb5
  ^bb5:  // 2 preds: ^bb3, ^bb4
    visa.ret
  }
  visa.kernel "tally" [i64, i64] [#genx.parameter<role = pointer, align = 4>, #genx.parameter<role = pointer, align = 4>] slm 0 private 0 {
    %0 = visa.variable general uq 1 input argument
    %1 = visa.variable general uq 1 input argument
    %2 = visa.predefined "%r0"
    %3 = visa.variable general ud 1
    %4 = visa.variable general ud 3 input local_size
    %5 = visa.variable general ud 1
    %6 = visa.variable general ud 2
    %7 = visa.variable general uw 3 input local_id
    %8 = visa.variable general ud 1
    %9 = visa.variable general uq 1
    %10 = visa.variable general ud 1
    %11 = visa.variable general ud 2
    %12 = visa.variable general uq 1
    %13 = visa.variable general uq 8 register_aligned
    %14 = visa.variable general ud 16 register_aligned
    %15 = visa.variable general uq 1
    %16 = visa.variable general uq 1
    %17 = visa.variable general uq 8 register_aligned
    %18 = visa.variable general uq 1
    %19 = visa.variable general uq 1
    %20 = visa.variable general ud 16 register_aligned
    %21 = visa.variable general ud 16 register_aligned
    %22 = visa.variable general uq 1
    %23 = visa.variable predicate bool 1
    %24 = visa.variable predicate bool 1
    %25 = visa.variable predicate bool 1
    %26 = visa.variable predicate bool 1
    %27 = visa.variable predicate bool 1
    %28 = visa.variable general ud 2
    %29 = visa.variable general uq 1
    %30 = visa.variable general uq 1
    %31 = visa.variable general ud 1
    %32 = visa.variable general uw 1
    %33 = visa.variable address uw 1
    %34 = visa.variable predicate bool 1
    %35 = visa.variable predicate bool 1
    %36 = visa.variable predicate bool 1
    %37 = visa.variable predicate bool 1
    %38 = visa.variable predicate bool 1
    %39 = visa.variable general uq 1
    %40 = visa.variable general uq 8 register_aligned
    visa.jump ^bb1
  ^bb1:  // pred: ^bb0
    visa.alu "mov" (1) %3 direct<ud 0 [0, 1, 1]>, %2 direct<ud 1 [0, 1, 0]>
    visa.alu "mov" (1) %5 direct<ud 0 [0, 1, 1]>, %4 direct<ud 0 [0, 1, 0]>
    visa.alu "mul" (1) %6 direct<d 0 [0, 1, 1]>, %3 direct<d 0 [0, 1, 0]>, %5 direct<d 0 [0, 1, 0]>
    visa.alu "mulh" (1) %6 direct<ud 1 [0, 1, 1]>, %3 direct<ud 0 [0, 1, 0]>, %5 direct<ud 0 [0, 1, 0]>
    visa.alu "mov" (1) %8 direct<ud 0 [0, 1, 1]>, %7 direct<uw 0 [0, 1, 0]>
    visa.alu "add" (1) %9 direct<q 0 [0, 1, 1]>, %6 direct<q 0 [0, 1, 0]>, %8 direct<ud 0 [0, 1, 0]>
    visa.alu "mulh" (1) %10 direct<ud 0 [0, 1, 1]>, %9 direct<ud 0 [0, 1, 0]>, immediate<ud 50>
    visa.alu "mul" (1) %11 direct<d 0 [0, 1, 1]>, %9 direct<d 0 [0, 1, 0]>, immediate<w 50>
    visa.alu "mad" (1) %11 direct<d 1 [0, 1, 1]>, %9 direct<d 1 [0, 1, 0]>, immediate<w 50>, %10 direct<d 0 [0, 1, 0]>
    visa.alu "shl" (1) %12 direct<uq 0 [0, 1, 1]>, %11 direct<uq 0 [0, 1, 0]>, immediate<uw 2>
    visa.alu "add" (1) %13 direct<q 0 [0, 1, 1]>, %0 direct<q 0 [0, 1, 0]>, %12 direct<q 0 [0, 1, 0]>
    visa.lsc block <space = global, data = d32> (1) %14 direct<ud 0 [0, 1, 1]>, %13 direct<uq 0 [0, 1, 1]>, null
    visa.alu "add" (1) %15 direct<q 0 [0, 1, 1]>, %11 direct<q 0 [0, 1, 0]>, immediate<q 1>
    visa.alu "shl" (1) %16 direct<uq 0 [0, 1, 1]>, %15 direct<uq 0 [0, 1, 0]>, immediate<uw 2>
    visa.alu "add" (1) %17 direct<q 0 [0, 1, 1]>, %0 direct<q 0 [0, 1, 0]>, %16 direct<q 0 [0, 1, 0]>
    visa.alu "mov" (2) %18 direct<ud 0 [0, 2, 1]>, immediate<ud 0>
    visa.alu "mov" (1) %19 direct<uq 0 [0, 1, 1]>, immediate<uq 1>
    visa.alu "mov" (16) %20 direct<ud 0 [0, 16, 1]>, immediate<ud 0>
    visa.jump ^bb2
  ^bb2:  // 2 preds: ^bb1, ^bb2
    visa.lifetime_start %21
    visa.lsc block <space = global, data = d32> (1) %21 direct<ud 0 [0, 1, 1]>, %17 direct<uq 0 [0, 1, 1]>, null
    visa.alu "add" (1) %22 direct<q 0 [0, 1, 1]>, %19 direct<q 0 [0, 1, 0]>, immediate<q 1>
    visa.alu "cmp.lt" (1) %23 flags<0>, %22 direct<ud 0 [0, 1, 0]>, immediate<ud 50>
    visa.alu "cmp.lt" (1) %24 flags<0>, %22 direct<d 1 [0, 1, 0]>, immediate<d 0>
    visa.alu "cmp.eq" (1) %25 flags<0>, %22 direct<d 1 [0, 1, 0]>, immediate<d 0>
    visa.alu "and" (1) %26 flags<0>, %25 flags<0>, %23 flags<0>
    visa.alu "or" (1) %27 flags<0>, %24 flags<0>, %26 flags<0>
    visa.lifetime_start %28
    visa.alu "sel" (1) %28 direct<ud 0 [0, 1, 1]>, %22 direct<ud 0 [0, 1, 0]>, %19 direct<ud 0 [0, 1, 0]>, %27 guard<>
    visa.alu "sel" (1) %28 direct<ud 1 [0, 1, 1]>, %22 direct<ud 1 [0, 1, 0]>, %19 direct<ud 1 [0, 1, 0]>, %27 guard<>
    visa.alu "add" (1) %29 direct<q 0 [0, 1, 1]>, %11 direct<q 0 [0, 1, 0]>, %28 direct<q 0 [0, 1, 0]>
    visa.alu "shl" (1) %30 direct<uq 0 [0, 1, 1]>, %29 direct<uq 0 [0, 1, 0]>, immediate<uw 2>
    visa.alu "add" (1) %17 direct<q 0 [0, 1, 1]>, %0 direct<q 0 [0, 1, 0]>, %30 direct<q 0 [0, 1, 0]>
    visa.alu "and" (1) %31 direct<ud 0 [0, 1, 1]>, %14 direct<ud 0 [0, 1, 0]>, immediate<ud 15>
    visa.alu "shl" (1) %32 direct<uw 0 [0, 1, 1]>, %31 direct<ud 0 [0, 1, 0]>, immediate<uw 2>
    visa.alu "addr_add" (1) %33 address<0>, %20 address<0>, %32 direct<uw 0 [0, 1, 0]>
    visa.alu "add" (1) %20 %33 indirect<d 0 [0, 1, 1]>, %20 %33 indirect<d 0 [0, 1, 0]>, immediate<w 1>
    visa.alu "add" (1) %18 direct<q 0 [0, 1, 1]>, %18 direct<q 0 [0, 1, 0]>, immediate<q 1>
    visa.alu "cmp.lt" (1) %34 flags<0>, %18 direct<ud 0 [0, 1, 0]>, immediate<ud 50>
    visa.alu "cmp.lt" (1) %35 flags<0>, %18 direct<d 1 [0, 1, 0]>, immediate<d 0>
    visa.alu "cmp.eq" (1) %36 flags<0>, %18 direct<d 1 [0, 1, 0]>, immediate<d 0>
    visa.alu "and" (1) %37 flags<0>, %36 flags<0>, %34 flags<0>
    visa.alu "or" (1) %38 flags<0>, %35 flags<0>, %37 flags<0>
    visa.alu "mov" (2) %19 direct<ud 0 [0, 1, 1]>, %28 direct<ud 0 [1, 1, 0]>
    visa.alu "mov" (1) %14 direct<ud 0 [0, 1, 1]>, %21 direct<ud 0 [0, 1, 0]>
    visa.branch %38 <> ^bb2, ^bb3
  ^bb3:  // pred: ^bb2
    visa.alu "shl" (1) %39 direct<uq 0 [0, 1, 1]>, %9 direct<uq 0 [0, 1, 0]>, immediate<uw 6>
    visa.alu "add" (1) %40 direct<q 0 [0, 1, 1]>, %1 direct<q 0 [0, 1, 0]>, %39 direct<q 0 [0, 1, 0]>
    visa.lsc block <space = global, data = d32, vector = 16> (1) null, %40 direct<uq 0 [0, 1, 1]>, %20 direct<ud 0 [0, 16, 1]>
    visa.ret
  }
}
