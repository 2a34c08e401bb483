module {
  func.func @items(%arg0: i32, %arg1: i1) attributes {genx.group_size = array<i32: 32, 2, 1>, genx.kernel, genx.lanes = 16 : i32, genx.work_items} {
    %0 = genx.subgroup lane
    %1 = genx.subgroup size
    %2 = genx.is_active
    %3 = genx.exchange %arg0 from %0 : i32
    %4 = genx.combine add %arg0 : i32
    %5 = genx.combine smax scan %arg0 : i32
    %6 = genx.ballot %arg1
    %7 = genx.pool %arg0 : i32 to vector<16xi32>
    %8 = genx.share %7 : vector<16xi32> to i32
    return
  }
  func.func @thread() attributes {genx.kernel, genx.lanes = 16 : i32} {
    %0 = genx.local_ids y : vector<16xi16>
    return
  }
}
