// Surfaces and samplers that are arguments or bindless, and the level of detail.
// RUN: not genx-translate %s --device skl --emit zebin -o %t 2>&1 | FileCheck %s
// RUN: grep -v '"lod"' %s | genx-translate - --device skl --emit zebin -o %t
// RUN: %if current-ocloc %{ genx-translate %s --device dg2 --ocloc %current_ocloc --emit zebin -o %t %}
// RUN: %if current-ocloc %{ genx-translate %s --device bmg --ocloc %current_ocloc --emit zebin -o %t %}
// CHECK: note: Debian 12's ocloc, the only one for skl, cannot read `lod`
!lanes = vector<32xi32>
!floats = vector<32xf32>
func.func @k(%image: i32 {genx.parameter = #genx.parameter<role = image2d>},
             %sampler: i32 {genx.parameter = #genx.parameter<role = sampler>},
             %state: i32, %offsets: i16, %u: !lanes, %f: !floats) attributes {genx.kernel} {
  %a = lsc.unit "lod" (32) [0, 0, 1] %offsets, %sampler, %image, %f : (i16, i32, i32, !floats) -> !floats
  %b = lsc.unit "sample_lz" (32) [0, 1] %offsets, %sampler, %image, %f : (i16, i32, i32, !floats) -> !lanes
  %mask = arith.cmpi ne, %b, %u : !lanes
  %c = lsc.unit "gather4_typed" (32) [1] %image, %b if %mask : (i32, !lanes, vector<32xi1>) -> !lanes
  lsc.unit bindless "scatter4_typed" (32) [1] %state, %c, %u : (i32, !lanes, !lanes) -> ()
  %d = lsc.unit bindless "sample_lz" (32) [0, 1] %offsets, %state, %state, %f : (i16, i32, i32, !floats) -> !lanes
  return
}
