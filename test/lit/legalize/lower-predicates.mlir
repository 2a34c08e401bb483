// RUN: genx-opt %s --genx-lower-predicates | FileCheck %s

// A whole part is read as it is, and other lanes as words.
// CHECK-LABEL: @reads
// CHECK: genx.read %arg0 <32 [0, 32, 1]> : (vector<64xi1>)
// CHECK-NEXT: %[[WORDS:.*]] = genx.select %arg0, {{.*}} : vector<64xi16>
// CHECK-NEXT: %[[ODD:.*]] = genx.read %[[WORDS]] <1 [0, 8, 2]>
// CHECK-NEXT: genx.icmp ne %[[ODD]],
func.func @reads(%m: vector<64xi1>) -> (vector<32xi1>, vector<8xi1>) {
  %part = genx.read %m <32 [0, 32, 1]> : (vector<64xi1>) -> vector<32xi1>
  %odd = genx.read %m <1 [0, 8, 2]> : (vector<64xi1>) -> vector<8xi1>
  return %part, %odd : vector<32xi1>, vector<8xi1>
}

// CHECK-LABEL: @write
// CHECK: %[[WORDS:.*]] = genx.write {{.*}} <3 [0, 1, 1]> : (vector<8xi16>, i16)
// CHECK-NEXT: genx.icmp ne %[[WORDS]],
func.func @write(%m: vector<8xi1>, %x: i1) -> vector<8xi1> {
  %0 = genx.write %m, %x <3 [0, 1, 1]> : (vector<8xi1>, i1) -> vector<8xi1>
  return %0 : vector<8xi1>
}

// CHECK-LABEL: @bits
// CHECK-COUNT-2: genx.bitcast %{{[0-9]+}} : vector<32xi1> to i32
// CHECK: genx.bitcast {{.*}} to i64
func.func @bits(%m: vector<64xi1>) -> i64 {
  %0 = genx.bitcast %m : vector<64xi1> to i64
  return %0 : i64
}

// The bits past the last lane are hidden.
// CHECK-LABEL: @vote
// CHECK: %[[LANES:.*]] = genx.constant 31 : i32
// CHECK: %[[BITS:.*]] = genx.bitcast {{.*}} : vector<32xi1> to i32
// CHECK-NEXT: %[[SET:.*]] = genx.and %[[BITS]], %[[LANES]]
// CHECK-NEXT: genx.icmp ne %[[SET]],
func.func @vote(%m: vector<5xi1>) -> i1 {
  %0 = genx.any %m : vector<5xi1>
  return %0 : i1
}
