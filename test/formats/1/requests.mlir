module {
  func.func @requests() -> i32 {
    genx.unroll 0
    genx.unroll 4
    %0 = genx.simt_lane 8
    return %0 : i32
  }
}
