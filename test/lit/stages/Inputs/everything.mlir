// A little of each feature that a stage has to do with. Launch one group of two threads.
gpu.module @kernels {
  memref.global "private" constant @primes : memref<4xi32> = dense<[2, 3, 5, 7]>
  memref.global "private" @launches : memref<1xi32> = dense<40>

  // Its array lives on the stack, if none may be promoted.
  func.func private @triangle(%n: i32) -> i32 {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %kept = memref.alloca() : memref<8xi32>
    %at = arith.index_cast %n : i32 to index
    memref.store %n, %kept[%at] : memref<8xi32>
    %is_last = arith.cmpi eq, %n, %c0 : i32
    %rest = scf.if %is_last -> i32 {
      scf.yield %c0 : i32
    } else {
      %less = arith.subi %n, %c1 : i32
      %below = func.call @triangle(%less) : (i32) -> i32
      scf.yield %below : i32
    }
    %own = memref.load %kept[%at] : memref<8xi32>
    %sum = arith.addi %own, %rest : i32
    return %sum : i32
  }

  func.func private @quotient(%x: i64, %y: i64) -> i64 attributes {no_inline} {
    %0 = arith.divui %x, %y : i64
    return %0 : i64
  }

  gpu.func @everything(%data: memref<2x16xi32>, %slot: index)
      workgroup(%shared: memref<2xi32, #gpu.address_space<workgroup>>,
                %next: memref<2xi32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %thread = gpu.thread_id x
    %other = arith.subi %c1, %thread : index
    %primes = memref.get_global @primes : memref<4xi32>
    %prime = memref.load %primes[%thread] : memref<4xi32>
    %triangle = func.call @triangle(%prime) : (i32) -> i32
    memref.store %triangle, %shared[%thread] : memref<2xi32, #gpu.address_space<workgroup>>
    memref.store %prime, %next[%thread] : memref<2xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    // A slot other than 0 leaves the array.
    %place = arith.addi %other, %slot : index
    %theirs = memref.load %shared[%place] : memref<2xi32, #gpu.address_space<workgroup>>

    %launches = memref.get_global @launches : memref<1xi32>
    %count = memref.load %launches[%c0] : memref<1xi32>
    %x = arith.extui %count : i32 to i64
    %y = arith.extui %prime : i32 to i64
    %quotient = func.call @quotient(%x, %y) : (i64, i64) -> i64
    gpu.printf "%d %lld\n", %theirs, %quotient : i32, i64

    %row = vector.load %data[%thread, %c0] : memref<2x16xi32>, vector<16xi32>
    %bound = vector.broadcast %theirs : i32 to vector<16xi32>
    %is_small = arith.cmpi ult, %row, %bound : vector<16xi32>
    genx.simd_if %is_small : vector<16xi1> {
      vector.store %bound, %data[%thread, %c0] : memref<2x16xi32>, vector<16xi32>
      genx.yield
    }
    gpu.return
  }
}
