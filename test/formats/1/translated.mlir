module {
  func.func @k(%arg0: vector<8xi1>) attributes {genx.kernel} {
    %0 = genx.implicit @counter : i64
    %1 = genx.diverge %arg0 {genx.frame = 0 : i32} : vector<8xi1>
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %2 = genx.active_lanes : vector<8xi1>
    genx.unmask
    genx.unmask ends
    genx.trap
    return
  ^bb2:  // pred: ^bb0
    genx.trap unreachable
    return
  }
  func.func private @counter() -> i64 {
    %0 = genx.alloca 4 align 4
    return %0 : i64
  }
}
