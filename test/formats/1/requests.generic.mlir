"builtin.module"() ({
  "func.func"() <{function_type = () -> i32, sym_name = "requests"}> ({
    "genx.unroll"() <{count = 0 : i32}> : () -> ()
    "genx.unroll"() <{count = 4 : i32}> : () -> ()
    %0 = "genx.simt_lane"() <{lanes = 8 : i32}> : () -> i32
    "func.return"(%0) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
