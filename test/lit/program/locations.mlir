// FILE and LOC are written where they change, and the report numbers instructions as the finalizer does.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: genx-translate %s --device tgllp -o k.visaasm --report report.json && FileCheck %s < k.visaasm
// CHECK: FILE "a.cpp"
// CHECK-NEXT: LOC 10
// CHECK-NOT: LOC
// CHECK: xor
// CHECK-NEXT: shl
// CHECK-NEXT: LOC 11
// CHECK-NEXT: or
// CHECK-NEXT: FILE "b.h"
// CHECK-NEXT: LOC 11
// CHECK-NEXT: asr
// CHECK-NEXT: FILE "a.cpp"
// CHECK-NEXT: LOC 10

// RUN: %python -c "import json; [print(*line.values()) for line in json.load(open('report.json'))['kernels'][0]['source_map']]" > both.txt
// RUN: GenX_IR k.visaasm -platform TGLLP -output && cat k.asm >> both.txt && FileCheck %s --check-prefix=MAP < both.txt
// MAP: a.cpp 10 {{.}}[[#]], [[#XOR:]], [[#SHL:]],
// MAP-NEXT: a.cpp 11 {{.}}[[#OR:]]]
// MAP-NEXT: b.h 11 {{.}}[[#ASR:]]]
// MAP: xor ({{.*}}$[[#XOR]]{{:|$}}
// MAP: shl ({{.*}}$[[#SHL]]{{:|$}}
// MAP: or ({{.*}}$[[#OR]]{{:|$}}
// MAP: asr ({{.*}}$[[#ASR]]{{:|$}}
func.func @k(%out: i64, %x: i32, %y: i32) attributes {genx.kernel} {
  %a = arith.xori %x, %y : i32 loc("a.cpp":10:1)
  %b = arith.shli %a, %y : i32 loc("a.cpp":10:9)
  %c = arith.ori %b, %x : i32 loc("a.cpp":11:1)
  %d = arith.shrsi %c, %y : i32 loc("b.h":11:1)
  genx.store <global, align 4> %out, %d : (i64, i32) -> () loc("a.cpp":10:1)
  return loc("a.cpp":10:1)
} loc("a.cpp":10:1)
