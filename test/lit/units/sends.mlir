// RUN: genx-translate %s --device skl --emit asm -o - | FileCheck %s
// RUN: genx-translate %s --device pvc --emit asm -o - | FileCheck %s
// RUN: %if current-ocloc %{ genx-translate %s --device bmg --ocloc %current_ocloc --emit asm -o - | FileCheck %s %}
!data = vector<8xi32>
func.func @k(%given: i32, %data: !data, %other: !data) attributes {genx.kernel} {
  %read = arith.constant 0x2184000 : i32
  %zero = arith.constant 0 : i32
  %end = arith.constant 0x2000010 : i32
  %mask = arith.cmpi ne, %data, %other : !data
  // CHECK: 0x02184000
  %a = lsc.unit "raw_send" (8) [10, -1, -1] %read, %data : (i32, !data) -> !data
  // CHECK: sendc
  %b = lsc.unit "raw_sendc" (8) [10, 1, 1] %given, %a if %mask else %other : (i32, !data, vector<8xi1>, !data) -> !data
  %c = lsc.unit "raw_sends" (16) [10, 1, 1, 1] %given, %given, %b, %other : (i32, i32, !data, !data) -> !data
  // CHECK: 0x02000010 {{.*}}EOT
  lsc.unit "raw_sends_eot" (1) [3, 1, 0, 0] %zero, %end, %c : (i32, i32, !data) -> ()
  return
}
