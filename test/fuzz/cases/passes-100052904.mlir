module {
  func.func public @count(%arg0: i64 {genx.parameter = #genx.parameter<role = memref_allocated>}, %arg1: i64 {genx.parameter = #genx.parameter<role = memref_aligned, align = 4>}, %arg2: i64 {genx.parameter = #genx.parameter<role = memref_offset>}, %arg3: i64 {genx.parameter = #genx.parameter<role = memref_size>}, %arg4: i64 {genx.parameter = #genx.parameter<role = memref_stride>}) attributes {genx.kernel, genx.private_bytes = 0 : i32, genx.slm_bytes = 0 : i32} {
    %0 = genx.launch group_id x
%1 = genx.launch local_size x
  %2 = genx.undef : vector<2xi32>
visa.alu "mul" (1) pieces [1] %2 direct<d 0 [0, 1, 1]>, %0 direct<d 0 [0, 1, 1]>, %1 direct<d 2147483648 [0, 1, 1]> : (vector<2xi32>, i32, i32) -> vector<2xi32>
  return
}
}
