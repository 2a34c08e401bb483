// The metadata names dpas, and the wrapper adds none to the code.

// RUN: genx-translate %s --device dg2 --emit zebin -o %t.zebin
// RUN: ocloc validate -file %t.zebin | grep "is VALID"
// RUN: llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s
// RUN: genx-translate %s --device dg2 --emit asm | grep -c " dpas" | grep -x 1

// RUN: %if current-ocloc %{ genx-translate %s --device dg2 --emit zebin -o %t.zebin --ocloc %current_ocloc %}
// RUN: %if current-ocloc %{ llvm-objcopy --dump-section .ze_info=- %t.zebin /dev/null | FileCheck %s %}

// CHECK-DAG: has_dpas: true
// CHECK-DAG: require_disable_eufusion: true
func.func @multiply(%out: i64, %a: vector<8xi32>, %b: vector<64xi32>, %x: i32, %y: i32) attributes {genx.kernel} {
  %wanted = genx.icmp eq %x, %y : i32
  cf.cond_br %wanted, ^multiply, ^end
^multiply:
  %c = genx.dpas <a = s8, b = s8, rows = 1> %a, %b : (vector<8xi32>, vector<64xi32>) -> vector<8xi32>
  genx.store <global, align 4> %out, %c : (i64, vector<8xi32>) -> ()
  cf.br ^end
^end:
  return
}
