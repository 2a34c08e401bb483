// The host helpers of the runtime library.
// RUN: genx-run %s --device pvc --entry main | FileCheck %s

memref.global "private" @a : memref<2x3xf16> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" @b : memref<3x2xf16> = dense<[[1.0, 0.0], [0.0, 1.0], [2.0, 1000.0]]>
memref.global "private" @c : memref<2x4xf32> = dense<0.5>
memref.global "private" @x : memref<3xf32> = dense<[1.0, 100.0, 0.0]>
memref.global "private" @near : memref<3xf32> = dense<[1.001, 100.0625, 0.00005]>
memref.global "private" @far : memref<3xf32> = dense<[1.5, 101.0, 0.0]>
memref.global "private" @nan : memref<3xf32> = dense<[1.0, 100.0, 0x7fc00000]>

func.func @main() {
  call @products() : () -> ()
  call @comparisons() : () -> ()
  call @fills() : () -> ()
  return
}

func.func @products() {
  %0 = memref.get_global @a : memref<2x3xf16>
  %1 = memref.get_global @b : memref<3x2xf16>
  %2 = memref.get_global @c : memref<2x4xf32>
  %3 = memref.subview %2[0, 1] [2, 2] [1, 1] : memref<2x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 1>>
  %a = memref.cast %0 : memref<2x3xf16> to memref<*xf16>
  %b = memref.cast %1 : memref<3x2xf16> to memref<*xf16>
  %all = memref.cast %2 : memref<2x4xf32> to memref<*xf32>
  %c = memref.cast %3 : memref<2x2xf32, strided<[4, 1], offset: 1>> to memref<*xf32>
  // CHECK:      [0.5, 7.5, 3002.5, 0.5]
  // CHECK-NEXT: [0.5, 16.5, 6005.5, 0.5]
  call @gemmF16F16F32(%a, %b, %c) : (memref<*xf16>, memref<*xf16>, memref<*xf32>) -> ()
  call @printMemrefF32(%all) : (memref<*xf32>) -> ()
  // 6004.5 and 12010.5 are rounded to f16.
  // CHECK:      [0.5, 14.5, 6004, 0.5]
  // CHECK-NEXT: [0.5, 32.5, 12008, 0.5]
  call @gemmF16F16F16(%a, %b, %c) : (memref<*xf16>, memref<*xf16>, memref<*xf32>) -> ()
  call @printMemrefF32(%all) : (memref<*xf32>) -> ()
  return
}

func.func @comparisons() {
  %0 = memref.get_global @x : memref<3xf32>
  %1 = memref.get_global @near : memref<3xf32>
  %2 = memref.get_global @far : memref<3xf32>
  %3 = memref.get_global @nan : memref<3xf32>
  %x = memref.cast %0 : memref<3xf32> to memref<*xf32>
  %near = memref.cast %1 : memref<3xf32> to memref<*xf32>
  %far = memref.cast %2 : memref<3xf32> to memref<*xf32>
  %nan = memref.cast %3 : memref<3xf32> to memref<*xf32>
  // CHECK-NEXT: [ALLCLOSE: TRUE]
  // CHECK-NEXT: [ALLCLOSE: FALSE]
  // CHECK-NEXT: [ALLCLOSE: FALSE]
  call @printAllcloseF32(%near, %x) : (memref<*xf32>, memref<*xf32>) -> ()
  call @printAllcloseF32(%far, %x) : (memref<*xf32>, memref<*xf32>) -> ()
  call @printAllcloseF32(%nan, %x) : (memref<*xf32>, memref<*xf32>) -> ()
  // CHECK-NEXT: Max absolute error 1 at idx=1 (i=101, j=100)
  // CHECK-NEXT: Max relative error 0.333{{[0-9]*}} at idx=0 (i=1.5, j=1)
  call @printMaxErrorF32(%far, %x) : (memref<*xf32>, memref<*xf32>) -> ()
  return
}

func.func @fills() {
  %low = arith.constant 3.0 : f32
  %high = arith.constant 5.0 : f32
  %whole = arith.constant true
  %zero = arith.constant 0 : index
  %array = memref.alloca() : memref<64xbf16>
  %any = memref.cast %array : memref<64xbf16> to memref<*xbf16>
  // CHECK-NEXT: {{^\( (5, ){63}5 \)}}
  call @fillResource1DBF16(%any, %high) : (memref<*xbf16>, f32) -> ()
  %fives = vector.load %array[%zero] : memref<64xbf16>, vector<64xbf16>
  vector.print %fives : vector<64xbf16>
  // CHECK-NEXT: {{^\( ([34], )*3, 4, ([34], )*[34] \)}}
  call @fillResource1DRandomBF16(%any, %low, %high, %whole) : (memref<*xbf16>, f32, f32, i1) -> ()
  %drawn = vector.load %array[%zero] : memref<64xbf16>, vector<64xbf16>
  vector.print %drawn : vector<64xbf16>
  return
}

func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @gemmF16F16F32(memref<*xf16>, memref<*xf16>, memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @gemmF16F16F16(memref<*xf16>, memref<*xf16>, memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printAllcloseF32(memref<*xf32>, memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMaxErrorF32(memref<*xf32>, memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @fillResource1DBF16(memref<*xbf16>, f32) attributes {llvm.emit_c_interface}
func.func private @fillResource1DRandomBF16(memref<*xbf16>, f32, f32, i1) attributes {llvm.emit_c_interface}
