// Complex numbers and wide integers reach a kernel, and the host's own large indices are right.
// RUN: genx-run %s --device pvc --entry main --strict | FileCheck %s

func.func @indices(%least: index, %large: index) {
  // CHECK: -1152921504606846976
  %quotient = affine.apply affine_map<(d) -> (d ceildiv 8)>(%least)
  %signed = arith.index_cast %quotient : index to i64
  vector.print %signed : i64
  // CHECK-NEXT: all bits
  scf.index_switch %large
  case 0 {
    vector.print str "low bits\n"
    scf.yield
  }
  case 4294967296 {
    vector.print str "all bits\n"
    scf.yield
  }
  default {
  }
  return
}

func.func @run(%z: complex<f32>, %wide: i100) {
  %one = arith.constant 1 : index
  %square = complex.mul %z, %z : complex<f32>
  // CHECK-NEXT: 25
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %magnitude = complex.abs %square : complex<f32>
    vector.print %magnitude : f32
    gpu.terminator
  }
  // CHECK-NEXT: -3
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) {
    %count = arith.constant 70 : i100
    %high = arith.shrsi %wide, %count : i100
    %narrow = arith.trunci %high : i100 to i64
    vector.print %narrow : i64
    gpu.terminator
  }
  return
}

func.func @main() {
  %least = arith.constant -9223372036854775808 : index
  %large = arith.constant 4294967296 : index
  call @indices(%least, %large) : (index, index) -> ()
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %wide = arith.constant -3541774862152233910272 : i100
  call @run(%z, %wide) : (complex<f32>, i100) -> ()
  return
}
