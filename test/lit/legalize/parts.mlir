// RUN: genx-opt %s --genx-drop-dead-writes | FileCheck %s --check-prefix=DEAD
// RUN: genx-opt %s --genx-decompose=device=pvc | FileCheck %s --check-prefix=CUT
// RUN: genx-opt %s --genx-read-late | FileCheck %s --check-prefix=LATE
!tile = vector<128xi32>
!half = vector<64xi32>

// DEAD-LABEL: @only_the_first_half_is_read
// DEAD: genx.write {{.*}} <0 [
// DEAD-NOT: genx.write
// CUT-LABEL: @only_the_first_half_is_read
// CUT: ^bb1(%{{[0-9]+}}: vector<64xi32>, %{{[0-9]+}}: vector<64xi32>)
func.func @only_the_first_half_is_read(%x: !half, %again: i1) -> !half {
  %zeros = genx.constant dense<0> : !tile
  cf.br ^loop(%zeros : !tile)
^loop(%old: !tile):
  %first = genx.read %old <0 [0, 64, 1]> : (!tile) -> !half
  %sum = genx.add %first, %x : !half
  %between = genx.write %old, %sum <0 [0, 64, 1]> : (!tile, !half) -> !tile
  %new = genx.write %between, %x <64 [0, 64, 1]> : (!tile, !half) -> !tile
  cf.cond_br %again, ^loop(%new : !tile), ^done
^done:
  return %sum : !half
}

// DEAD-LABEL: @the_other_half_is_written
// LATE-LABEL: @the_other_half_is_written
// LATE-NEXT: %[[NEW:.*]] = genx.write
// LATE-NEXT: genx.read %[[NEW]]
func.func @the_other_half_is_written(%old: !tile, %x: !half) -> (!tile, !half) {
  %first = genx.read %old <0 [0, 64, 1]> : (!tile) -> !half
  %new = genx.write %old, %x <64 [0, 64, 1]> : (!tile, !half) -> !tile
  %sum = genx.add %first, %x : !half
  return %new, %sum : !tile, !half
}
