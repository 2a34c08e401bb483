"builtin.module"() ({
  "func.func"() <{function_type = (i32, i1) -> (), sym_name = "items"}> ({
  ^bb0(%arg0: i32, %arg1: i1):
    %1 = "genx.subgroup"() <{query = 0 : i32}> : () -> i32
    %2 = "genx.subgroup"() <{query = 1 : i32}> : () -> i32
    %3 = "genx.is_active"() : () -> i1
    %4 = "genx.exchange"(%arg0, %1) : (i32, i32) -> i32
    %5 = "genx.combine"(%arg0) <{combination = 0 : i32}> : (i32) -> i32
    %6 = "genx.combine"(%arg0) <{combination = 3 : i32, scan}> : (i32) -> i32
    %7 = "genx.ballot"(%arg1) : (i1) -> i32
    %8 = "genx.pool"(%arg0) : (i32) -> vector<16xi32>
    %9 = "genx.share"(%8) : (vector<16xi32>) -> i32
    "func.return"() : () -> ()
  }) {genx.group_size = array<i32: 32, 2, 1>, genx.kernel, genx.lanes = 16 : i32, genx.work_items} : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "thread"}> ({
    %0 = "genx.local_ids"() <{axis = 1 : i32}> : () -> vector<16xi16>
    "func.return"() : () -> ()
  }) {genx.kernel, genx.lanes = 16 : i32} : () -> ()
}) : () -> ()
