// DEFINE: %{run} = %S/../tools/Inputs/status genx-run %s --device pvc
// DEFINE: %{check} = FileCheck %s --implicit-check-not warning --implicit-check-not error --check-prefix

module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @fill(%to: memref<?xi32>) kernel {
      %id = gpu.global_id x
      %seven = arith.constant 7 : i32
      memref.store %seven, %to[%id] : memref<?xi32>
      gpu.return
    }
    gpu.func @count(%counts: memref<?xi32>) kernel {
      %id = gpu.global_id x
      %one = arith.constant 1 : i32
      // ATOMIC: checks.mlir:[[@LINE+2]]:1: warning: an undefined value is stored at offset 8 of buffer 0
      // ATOMIC: checks.mlir:[[@LINE+1]]:1: note: it comes from memory of `gpu.alloc` that is read here before anything
      %old = memref.atomic_rmw addi %one, %counts[%id] : (i32, memref<?xi32>) -> i32
      gpu.return
    }
    gpu.func @copy(%to: memref<?xi32>, %from: memref<?xi32>) kernel {
      %id = gpu.global_id x
      // SHARED: checks.mlir:[[@LINE+3]]:1: warning: an undefined value is stored at offset 4 of buffer 0
      // SHARED: checks.mlir:[[@LINE+1]]:1: note: it comes from memory of `gpu.alloc`
      %value = memref.load %from[%id] : memref<?xi32>
      memref.store %value, %to[%id] : memref<?xi32>
      gpu.return
    }
    gpu.func @aligned(%to: memref<4xi32> {llvm.align = 64}) kernel {
      %id = gpu.global_id x
      %seven = arith.constant 7 : i32
      memref.store %seven, %to[%id] : memref<4xi32>
      gpu.return
    }
    gpu.func @positive(%n: i32) kernel {
      %zero = arith.constant 0 : i32
      %holds = arith.cmpi sgt, %n, %zero : i32
      // ASSERT: assertion failed: n is positive
      // ASSERT: checks.mlir:[[@LINE+2]]:1: error: an assertion fails
      // ASSERT: status 1
      cf.assert %holds, "n is positive"
      gpu.return
    }
    // Only its last group races.
    gpu.func @long(%to: memref<?xi32>) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %last = arith.constant 11 : index
      %rounds = arith.constant 200000 : index
      %group = gpu.block_id x
      %sum = scf.for %round = %c0 to %rounds step %c1 iter_args(%sum = %group) -> index {
        %next = arith.addi %sum, %round : index
        scf.yield %next : index
      }
      %value = arith.index_cast %sum : index to i32
      %place = arith.remui %group, %last : index
      memref.store %value, %to[%place] : memref<?xi32>
      gpu.return
    }
    gpu.func @chatter() kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %rounds = arith.constant 75000 : index
      scf.for %round = %c0 to %rounds step %c1 {
        gpu.printf "%.0ld%.0ld%.0ld%.0ld", %c0, %c0, %c0, %c0 : index, index, index, index
      }
      gpu.return
    }
  }

  func.func private @fillResource1DF32(memref<*xf32>, f32) attributes {llvm.emit_c_interface}

  func.func @allocate(%size: index) -> memref<?xi32> {
    %memory = gpu.alloc (%size) : memref<?xi32>
    return %memory : memref<?xi32>
  }

  func.func @first(%of: memref<?xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    // HOST: checks.mlir:[[@LINE+2]]:1: warning: host code touches device memory
    // STRICT-HOST: checks.mlir:[[@LINE+1]]:1: error: host code touches device memory
    %value = memref.load %of[%c0] : memref<?xi32>
    return %value : i32
  }

  // Kernels, gpu.memset, gpu.memcpy and the host's stores all write, and the host may copy what is written in part.
  // RUN: %{run} --entry right --strict | %{check} RIGHT
  // RIGHT:      7
  // RIGHT-NEXT: status 0
  func.func @right() -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i32
    %a = func.call @allocate(%c2) : (index) -> memref<?xi32>
    %b = func.call @allocate(%c2) : (index) -> memref<?xi32>
    %c = func.call @allocate(%c2) : (index) -> memref<?xi32>
    %shared = gpu.alloc host_shared (%c2) : memref<?xi32>
    %host = memref.alloca(%c2) : memref<?xi32>
    memref.store %zero, %shared[%c0] : memref<?xi32>
    gpu.launch_func @m::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%shared : memref<?xi32>)
    gpu.memset %b, %zero : memref<?xi32>, i32
    gpu.launch_func @m::@count blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%b : memref<?xi32>)
    gpu.launch_func @m::@fill blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<?xi32>)
    gpu.memcpy %c, %a : memref<?xi32>, memref<?xi32>
    gpu.launch_func @m::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<?xi32>, %c : memref<?xi32>)
    gpu.memcpy %host, %a : memref<?xi32>, memref<?xi32>
    %other = func.call @first(%shared) : (memref<?xi32>) -> i32
    %value = func.call @first(%host) : (memref<?xi32>) -> i32
    return %value : i32
  }

  // RUN: %{run} --entry half_written | %{check} ATOMIC
  func.func @half_written() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %a = func.call @allocate(%c4) : (index) -> memref<?xi32>
    gpu.launch_func @m::@fill blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%a : memref<?xi32>)
    gpu.launch_func @m::@count blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%a : memref<?xi32>)
    return
  }

  // RUN: %{run} --entry half_written_by_host | %{check} SHARED
  func.func @half_written_by_host() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i32
    %a = func.call @allocate(%c2) : (index) -> memref<?xi32>
    %shared = gpu.alloc host_shared (%c2) : memref<?xi32>
    memref.store %zero, %shared[%c0] : memref<?xi32>
    gpu.launch_func @m::@copy blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%a : memref<?xi32>, %shared : memref<?xi32>)
    return
  }

  // RUN: %{run} --entry never_written | %{check} COPY
  // COPY: warning: gpu.memcpy reads 16 undefined bytes
  func.func @never_written() {
    %device = gpu.alloc () : memref<4xi32>
    %host = memref.alloca() : memref<4xi32>
    gpu.memcpy %host, %device : memref<4xi32>, memref<4xi32>
    return
  }

  // RUN: %{run} --entry host | %{check} HOST
  // RUN: %{run} --entry host --no-checks | %{check} RIGHT
  // RUN: %{run} --entry host --strict | %{check} STRICT-HOST
  // STRICT-HOST-NEXT: error: the checks found a fault in the host code
  // STRICT-HOST-NEXT: status 1
  // RUN: genx-opt %s --genx-gpu-module-to-binary=device=pvc --genx-assign-streams \
  // RUN:   | mlir-opt --convert-scf-to-cf --expand-strided-metadata --gpu-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
  // RUN:   | env JITDUMPDIR=%t.dumps mlir-runner -e host --entry-point-result=i32 --shared-libs=%runtime 2>&1 | %{check} HOST
  func.func @host() -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %half = arith.constant 0.5 : f32
    %a = func.call @allocate(%c1) : (index) -> memref<?xi32>
    %own = memref.alloca(%c1) : memref<?xi32>
    %swapped:2 = scf.for %round = %c0 to %c1 step %c1 iter_args(%x = %own, %y = %a) -> (memref<?xi32>, memref<?xi32>) {
      scf.yield %y, %x : memref<?xi32>, memref<?xi32>
    }
    %unused = func.call @first(%swapped#0) : (memref<?xi32>) -> i32
    // HOST: checks.mlir:[[@LINE+1]]:1: warning: host code touches device memory
    memref.store %seven, %a[%c0] : memref<?xi32>
    // HOST: checks.mlir:[[@LINE+1]]:1: warning: host code touches device memory
    memref.copy %a, %own : memref<?xi32> to memref<?xi32>
    %floats = gpu.alloc () : memref<4xf32>
    %unranked = memref.cast %floats : memref<4xf32> to memref<*xf32>
    // HOST: checks.mlir:[[@LINE+1]]:1: warning: host code touches device memory
    func.call @fillResource1DF32(%unranked, %half) : (memref<*xf32>, f32) -> ()
    %value = func.call @first(%own) : (memref<?xi32>) -> i32
    return %value : i32
  }

  // What unchecked groups store counts as written.
  // RUN: %{run} --entry written_unchecked | %{check} QUICK
  func.func @written_unchecked() {
    %c1 = arith.constant 1 : index
    %c11 = arith.constant 11 : index
    %c12 = arith.constant 12 : index
    %a = func.call @allocate(%c11) : (index) -> memref<?xi32>
    gpu.launch_func @m::@long blocks in (%c12, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<?xi32>)
    gpu.launch_func @m::@count blocks in (%c1, %c1, %c1) threads in (%c11, %c1, %c1) args(%a : memref<?xi32>)
    return
  }

  // RUN: %{run} --entry misaligned | %{check} ALIGNED
  // ALIGNED: warning: false alignment: an argument of kernel 'aligned' points to offset 16 of buffer 0
  func.func @misaligned() {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %bytes = gpu.alloc () : memref<64xi8>
    %view = memref.view %bytes[%c16][] : memref<64xi8> to memref<4xi32>
    gpu.launch_func @m::@aligned blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%view : memref<4xi32>)
    return
  }

  // RUN: %{run} --entry kernel_assertion --no-checks | %{check} ASSERT
  func.func @kernel_assertion() {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    gpu.launch_func @m::@positive blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%zero : i32)
    return
  }

  // RUN: %{run} --entry host_assertion | %{check} HOST-ASSERT
  func.func @host_assertion() {
    %true = arith.constant true
    %false = arith.constant false
    cf.assert %true, "right"
    // HOST-ASSERT:      checks.mlir:[[@LINE+2]]:1: error: assertion failed: größer
    // HOST-ASSERT-NEXT: status 1
    cf.assert %false, "größer"
    return
  }

  // RUN: %{run} --entry many_groups | %{check} QUICK
  // QUICK:      warning: kernel 'long': {{[0-9]+}} of 12 groups are not checked
  // QUICK-NEXT: status 0
  // RUN: %{run} --entry many_groups --strict --checks quick | %{check} STRICT
  // STRICT: error: data race: {{.*}} (group [11, 0, 0]
  // STRICT: error: the checks found a fault in the kernel
  func.func @many_groups() {
    %c1 = arith.constant 1 : index
    %c12 = arith.constant 12 : index
    %a = func.call @allocate(%c12) : (index) -> memref<?xi32>
    gpu.launch_func @m::@long blocks in (%c12, %c1, %c1) threads in (%c1, %c1, %c1) args(%a : memref<?xi32>)
    return
  }

  // RUN: %{run} --entry much_text --no-checks | %{check} LOST
  // LOST: warning: kernel 'chatter' loses printf output
  func.func @much_text() {
    %c1 = arith.constant 1 : index
    gpu.launch_func @m::@chatter blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }
}
