"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (memref<16xi32>, memref<16xi32>) -> ()}> ({
    ^bb0(%arg0: memref<16xi32>, %arg1: memref<16xi32>):
      %0 = "arith.constant"() <{value = 0 : index}> : () -> index
      %1 = "arith.constant"() <{value = dense<0> : vector<16xi32>}> : () -> vector<16xi32>
      %2 = "vector.load"(%arg0, %0) : (memref<16xi32>, index) -> vector<16xi32>
      %3 = "vector.load"(%arg1, %0) : (memref<16xi32>, index) -> vector<16xi32>
      %4 = "arith.minui"(%2, %3) : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
      %5 = "arith.cmpi"(%4, %1) <{predicate = 1 : i64}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi1>
      "genx.simd_if"(%5) ({
        %6:2 = "genx.simd_loop"(%2, %3) ({
        ^bb0(%arg2: vector<16xi32>, %arg3: vector<16xi32>):
          %7 = "arith.minui"(%arg2, %arg3) : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
          %8 = "arith.maxui"(%arg2, %arg3) : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
          %9 = "arith.subi"(%8, %7) <{overflowFlags = #arith.overflow<none>}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi32>
          %10 = "arith.cmpi"(%9, %1) <{predicate = 1 : i64}> : (vector<16xi32>, vector<16xi32>) -> vector<16xi1>
          "genx.repeat"(%10, %7, %9) : (vector<16xi1>, vector<16xi32>, vector<16xi32>) -> ()
        }) : (vector<16xi32>, vector<16xi32>) -> (vector<16xi32>, vector<16xi32>)
        "vector.store"(%6#0, %arg0, %0) : (vector<16xi32>, memref<16xi32>, index) -> ()
        "genx.yield"() : () -> ()
      }, {
      }) : (vector<16xi1>) -> ()
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "gcd", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
}) : () -> ()
