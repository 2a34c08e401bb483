// Intel's compiler aligns a vector argument only for its own elements, and we move bytes and words as dwords.
// REQUIRES: current-ocloc
// RUN: genx-translate %s --device bmg --emit zebin --ocloc %current_ocloc -o %t

func.func @narrow(%bytes: vector<20xi8>, %words: vector<10xi16>,
                  %out: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}) attributes {genx.kernel} {
  %c64 = genx.constant 64 : i64
  %next = genx.add %out, %c64 : i64
  genx.store <global, align 64> %out, %bytes : (i64, vector<20xi8>) -> ()
  genx.store <global, align 64> %next, %words : (i64, vector<10xi16>) -> ()
  return
}
