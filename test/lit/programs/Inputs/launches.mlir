// Each public function is an entry.
!Array = memref<?xi32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @count(%array: !Array) kernel {
      %thread = gpu.global_id x
      %old = memref.load %array[%thread] : !Array
      %one = arith.constant 1 : i32
      %new = arith.addi %old, %one : i32
      memref.store %new, %array[%thread] : !Array
      gpu.return
    }
  }

  func.func private @launch(%array: !Array, %blocks: index, %threads: index) {
    %1 = arith.constant 1 : index
    gpu.launch_func @kernels::@count blocks in (%blocks, %1, %1) threads in (%threads, %1, %1) args(%array : !Array)
    return
  }

  func.func private @fives(%size: index) -> !Array {
    %five = arith.constant 5 : i32
    %array = gpu.alloc (%size) : !Array
    gpu.memset %array, %five : !Array, i32
    return %array : !Array
  }

  func.func private @print(%array: !Array) {
    %0 = arith.constant 0 : index
    %copy = memref.alloca() : memref<4xi32>
    gpu.memcpy %copy, %array : memref<4xi32>, !Array
    %all = vector.load %copy[%0] : memref<4xi32>, vector<4xi32>
    vector.print %all : vector<4xi32>
    return
  }

  func.func private @count(%blocks: index, %threads: index) {
    %4 = arith.constant 4 : index
    %array = call @fives(%4) : (index) -> !Array
    call @launch(%array, %blocks, %threads) : (!Array, index, index) -> ()
    call @print(%array) : (!Array) -> ()
    gpu.dealloc %array : !Array
    return
  }

  func.func @several() -> i32 {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %3 = arith.constant 3 : index
    call @count(%1, %3) : (index, index) -> ()
    call @count(%0, %3) : (index, index) -> ()
    %empty = call @fives(%0) : (index) -> !Array
    gpu.dealloc %empty : !Array
    %result = arith.constant 42 : i32
    return %result : i32
  }

  func.func @thirty_two() {
    %1 = arith.constant 1 : index
    %32 = arith.constant 32 : index
    call @count(%1, %1) : (index, index) -> ()
    call @count(%1, %32) : (index, index) -> ()
    return
  }

  func.func @lanes() {
    %1 = arith.constant 1 : index
    %32 = arith.constant 32 : index
    %array = call @fives(%32) : (index) -> !Array
    call @launch(%array, %1, %32) : (!Array, index, index) -> ()
    %0 = arith.constant 0 : index
    %copy = memref.alloca() : memref<32xi32>
    gpu.memcpy %copy, %array : memref<32xi32>, !Array
    %all = vector.load %copy[%0] : memref<32xi32>, vector<32xi32>
    vector.print %all : vector<32xi32>
    gpu.dealloc %array : !Array
    return
  }

  func.func @negative() {
    %minus = arith.constant -1 : index
    call @count(%minus, %minus) : (index, index) -> ()
    return
  }

  func.func @streams() {
    %1 = arith.constant 1 : index
    %4 = arith.constant 4 : index
    %array = call @fives(%4) : (index) -> !Array
    %start = gpu.wait async
    %first = gpu.launch_func async [%start] @kernels::@count blocks in (%1, %1, %1) threads in (%4, %1, %1)
        args(%array : !Array)
    %other = gpu.wait async [%first]
    %second = gpu.launch_func async [%other] @kernels::@count blocks in (%1, %1, %1) threads in (%1, %1, %1)
        args(%array : !Array)
    gpu.wait [%second]
    call @print(%array) : (!Array) -> ()
    gpu.dealloc %array : !Array
    return
  }

  func.func @two_devices() {
    %1 = arith.constant 1 : index
    %second = arith.constant 1 : i32
    call @count(%1, %1) : (index, index) -> ()
    gpu.set_default_device %second
    call @count(%1, %1) : (index, index) -> ()
    return
  }

  memref.global "private" @host_array : memref<4xi32> = dense<[10, 20, 30, 40]>

  func.func @registered() {
    %1 = arith.constant 1 : index
    %global = memref.get_global @host_array : memref<4xi32>
    %array = memref.cast %global : memref<4xi32> to !Array
    %any = memref.cast %global : memref<4xi32> to memref<*xi32>
    gpu.host_register %any : memref<*xi32>
    call @launch(%array, %1, %1) : (!Array, index, index) -> ()
    call @print(%array) : (!Array) -> ()
    gpu.host_unregister %any : memref<*xi32>
    call @launch(%array, %1, %1) : (!Array, index, index) -> ()
    return
  }

  func.func @use_after_free() {
    %1 = arith.constant 1 : index
    %array = call @fives(%1) : (index) -> !Array
    gpu.dealloc %array : !Array
    call @launch(%array, %1, %1) : (!Array, index, index) -> ()
    return
  }

  func.func @double_free() {
    %1 = arith.constant 1 : index
    %array = call @fives(%1) : (index) -> !Array
    gpu.dealloc %array : !Array
    gpu.dealloc %array : !Array
    return
  }

  func.func @long_copy() {
    %1 = arith.constant 1 : index
    %4 = arith.constant 4 : index
    %short = call @fives(%1) : (index) -> !Array
    %long = call @fives(%4) : (index) -> !Array
    gpu.memcpy %short, %long : !Array, !Array
    return
  }
}
