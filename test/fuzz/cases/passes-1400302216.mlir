module {
  func.func public @test(%arg0: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}, %arg1: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}, %arg2: i32 {genx.parameter = #genx.parameter<role = value>}) attributes {genx.kernel, genx.private_bytes = 0 : i32, genx.slm_bytes = 0 : i32} {
    %0 = genx.undef : vector<300xi32>
    %1 = visa.lsc block <space = global, data = d32, vector = 64> (1) %0 direct<ud 0 [-2, 64, 1]>, %arg0 direct<uq 0 [-2, 1, 1]>, null : (vector<300xi32>, i64) -> vector<300xi32>
    %2 = visa.alu "add" (1) pieces [1] whole<d>, %arg0 direct<d 0 [-2, 1, 1]>, immediate<w 256> : (i64) -> i32
    %3 = visa.alu "cmp.lt" (1) pieces [1] whole<d>, %2 direct<ud 0 [-2, 1, 1]>, immediate<ud 256> : (i32) -> i32
    %4 = genx.undef : vector<2xi32>
    %5 = visa.alu "mov" (1) pieces [1] %4 direct<ud 0 [-2, 1, 1]>, %2 direct<ud 0 [-2, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    %6 = visa.alu "add" (1) pieces [1] %5 direct<d 1 [-2, 1, 1]>, %arg0 direct<d 1 [-2, 1, 1]>, %3 direct<d 0 [-2, 1, 1], neg> : (vector<2xi32>, i64, i32) -> vector<2xi32>
    %7 = visa.lsc block <space = global, data = d32, vector = 64> (1) %1 direct<ud 64 [-2, 64, 1]>, %6 direct<uq 0 [-2, 1, 1]>, null : (vector<300xi32>, vector<2xi32>) -> vector<300xi32>
    %8 = visa.alu "add" (1) pieces [1] whole<d>, %arg0 direct<d 0 [-2, 1, 1]>, immediate<w 512> : (i64) -> i32
    %9 = visa.alu "cmp.lt" (1) pieces [1] whole<d>, %8 direct<ud 0 [-2, 1, 1]>, immediate<ud 512> : (i32) -> i32
    %10 = visa.alu "mov" (1) pieces [1] %4 direct<ud 0 [-2, 1, 1]>, %8 direct<ud 0 [-2, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    %11 = visa.alu "add" (1) pieces [1] %10 direct<d 1 [-2, 1, 1]>, %arg0 direct<d 1 [-2, 1, 1]>, %9 direct<d 0 [-2, 1, 1], neg> : (vector<2xi32>, i64, i32) -> vector<2xi32>
    %12 = visa.lsc block <space = global, data = d32, vector = 64> (1) %7 direct<ud 128 [-2, 64, 1]>, %11 direct<uq 0 [-2, 1, 1]>, null : (vector<300xi32>, vector<2xi32>) -> vector<300xi32>
    %13 = visa.alu "add" (1) pieces [1] whole<d>, %arg0 direct<d 0 [-2, 1, 1]>, immediate<w 768> : (i64) -> i32
    %14 = visa.alu "cmp.lt" (1) pieces [1] whole<d>, %13 direct<ud 0 [-2, 1, 1]>, immediate<ud 768> : (i32) -> i32
    %15 = visa.alu "mov" (1) pieces [1] %4 direct<ud 0 [-2, 1, 1]>, %13 direct<ud 0 [-2, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    %16 = visa.alu "add" (1) pieces [1] %15 direct<d 1 [-2, 1, 1]>, %arg0 direct<d 1 [-2, 1, 1]>, %14 direct<d 0 [-2, 1, 1], neg> : (vector<2xi32>, i64, i32) -> vector<2xi32>
    %17 = visa.lsc block <space = global, data = d32, vector = 64> (1) %12 direct<ud 192 [-2, 64, 1]>, %16 direct<uq 0 [-2, 1, 1]>, null : (vector<300xi32>, vector<2xi32>) -> vector<300xi32>
    %18 = visa.alu "add" (1) pieces [1] whole<d>, %arg0 direct<d 0 [-2, 1, 1]>, immediate<w 1024> : (i64) -> i32
    %19 = visa.alu "cmp.lt" (1) pieces [1] whole<d>, %18 direct<ud 0 [-2, 1, 1]>, immediate<ud 1024> : (i32) -> i32
    %20 = visa.alu "mov" (1) pieces [1] %4 direct<ud 0 [-2, 1, 1]>, %18 direct<ud 0 [-2, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    %21 = visa.alu "add" (1) pieces [1] %20 direct<d 1 [-2, 1, 1]>, %arg0 direct<d 1 [-2, 1, 1]>, %19 direct<d 0 [-2, 1, 1], neg> : (vector<2xi32>, i64, i32) -> vector<2xi32>
    %22 = visa.lsc block <space = global, data = d32, vector = 32> (1) %17 direct<ud 256 [-2, 32, 1]>, %21 direct<uq 0 [-2, 1, 1]>, null : (vector<300xi32>, vector<2xi32>) -> vector<300xi32>
    %23 = visa.alu "add" (1) pieces [1] whole<d>, %arg0 direct<d 0 [-2, 1, 1]>, immediate<w 1136> : (i64) -> i32
    %24 = visa.alu "cmp.lt" (1) pieces [1] whole<d>, %23 direct<ud 0 [-2, 1, 1]>, immediate<ud 1136> : (i32) -> i32
    %25 = visa.alu "mov" (1) pieces [1] %4 direct<ud 0 [-2, 1, 1]>, %23 direct<ud 0 [-2, 1, 1]> : (vector<2xi32>, i32) -> vector<2xi32>
    %26 = visa.alu "add" (1) pieces [1] %25 direct<d 1 [-2, 1, 1]>, %arg0 direct<d 1 [-2, 1, 1]>, %24 direct<d 0 [-2, 1, 1], neg> : (vector<2xi32>, i64, i32) -> vector<2xi32>
    %27 = visa.lsc block <space = global, data = d32, vector = 16> (1) whole<ud>, %26 direct<uq 0 [-2, 1, 1]>, null : (vector<2xi32>) -> vector<16xi32>
    %28 = visa.alu "mov" (12) pieces [8, 4] %22 direct<ud 288 [-2, 12, 1]>, %27 direct<ud 4 [-2, 12, 1]> : (vector<300xi32>, vector<16xi32>) -> vector<300xi32>
    %29 = visa.alu "cmp.lt" (300) pieces [16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16] whole<bool>, %28 direct<d 0 [-2, 300, 1]>, immediate<d 0> : (vector<300xi32>) -> vector<300xi1>
    %30 = visa.alu "and" (300) pieces [16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16] whole<ud>, %28 direct<ud 0 [-2, 300, 1]>, immediate<ud 1> : (vector<300xi32>) -> vector<300xi32>
    %31 = visa.alu "cmp.ne" (300) pieces [16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16, 16] whole<bool>, %30 direct<d 0 [-2, 300, 1]>, immediate<d 0> : (vector<300xi32>) -> vector<300xi1>
    %32 = visa.alu "xor" (300) pieces [32, 32, 32, 32, 32, 32, 32, 32, 32, 16] whole<bool>, %29 flags<-2>, %31 flags<-2> : (vector<300xi1>, vector<300xi1>) -> vector<300xi1>
    return
  }
}
