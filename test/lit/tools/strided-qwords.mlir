// The current finalizer crashes on a masked or strided move of qwords that are four apart.
// REQUIRES: current-ocloc
// RUN: genx-translate %s --device bmg --emit zebin --ocloc %current_ocloc -o %t

func.func @strided(%data: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}) attributes {genx.kernel} {
  %x = genx.load <global, align 64> %data : (i64) -> vector<16xi64>
  %fourths = genx.read %x <1 [0, 2, 4]> : (vector<16xi64>) -> vector<2xi64>
  %y = genx.write %x, %fourths <8 [0, 2, 2]> : (vector<16xi64>, vector<2xi64>) -> vector<16xi64>
  %pair = genx.read %x <2 [0, 2, 1]> : (vector<16xi64>) -> vector<2xi64>
  %mask = genx.icmp ult %pair, %fourths : vector<2xi64>
  %z = genx.write %y, %pair <11 [0, 2, 4]> if %mask : (vector<16xi64>, vector<2xi64>, vector<2xi1>) -> vector<16xi64>
  genx.store <global, align 64> %data, %z : (i64, vector<16xi64>) -> ()
  return
}
