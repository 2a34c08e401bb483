"builtin.module"() ({
  "func.func"() <{function_type = (vector<8xi1>) -> (), sym_name = "k"}> ({
  ^bb0(%arg0: vector<8xi1>):
    %1 = "genx.implicit"() <{function = @counter}> : () -> i64
    %2 = "genx.diverge"(%arg0) {genx.frame = 0 : i32} : (vector<8xi1>) -> i1
    "cf.cond_br"(%2)[^bb1, ^bb2] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    %3 = "genx.active_lanes"() : () -> vector<8xi1>
    "genx.unmask"() : () -> ()
    "genx.unmask"() <{ends}> : () -> ()
    "genx.trap"() : () -> ()
    "func.return"() : () -> ()
  ^bb2:  // pred: ^bb0
    "genx.trap"() <{unreachable}> : () -> ()
    "func.return"() : () -> ()
  }) {genx.kernel} : () -> ()
  "func.func"() <{function_type = () -> i64, sym_name = "counter", sym_visibility = "private"}> ({
    %0 = "genx.alloca"() <{align = 4 : i32, bytes = 4 : i32}> : () -> i64
    "func.return"(%0) : (i64) -> ()
  }) : () -> ()
}) : () -> ()

