module {
  func.func public @test(%arg0: i64 {genx.parameter = #genx.parameter<role = pointer>}, %arg1: i64 {genx.parameter = #genx.parameter<role = pointer>}, %arg2: i64 {genx.parameter = #genx.parameter<role = pointer>}) attributes {genx.kernel, genx.private_bytes = 0 : i32} {
    %0 = visa.alu "mov" (5) pieces [8] whole<d>, immediate<v 274960> : () -> vector<5xi32>
    %1 = genx.undef : vector<10xi32>
    %2 = visa.alu "mul" (5) pieces [8] %1 direct<d 0 [0, 5, 2]>, %0 direct<d 0 [0, 5, 1]>, immediate<w 8> : (vector<10xi32>, vector<5xi32>) -> vector<10xi32>
    %3 = visa.alu "mov" (5) pieces [8] %2 direct<ud 1 [0, 5, 2]>, immediate<ud 0> : (vector<10xi32>) -> vector<10xi32>
 %4 = genx.undef : vector<8xi64>
visa.alu "add" (5) pieces [8] %4 direct<q 0 [8, 5, 1]>, %arg0 direct<q 0 [0, 32, 0]>, %3 direct<q 0 [0, 5, 1]> : (vector<8xi64>, i64, vector<10xi32>) -> vector<8xi64>
 return
  }
}
