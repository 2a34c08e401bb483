// genx-run makes images of arrays, for a kernel and for its vISA.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python -c "import numpy as n; n.save('a.npy', (51 * n.arange(6)).astype('u1').reshape(1, 3, 2)); \
// RUN:   n.save('b.npy', n.zeros((2, 4), 'f2')); n.save('wide.npy', n.zeros((2, 4)))"
// RUN: genx-run %s --device dg2 --arg norm:a.npy --arg b.npy --arg sampler:0 --out 1=ours.npy
// RUN: genx-translate %s --device bmg --emit visa -o k.visaasm
// RUN: genx-run k.visaasm --device bmg --arg image2d:norm:a.npy --arg b.npy --arg sampler:0 --out 1=text.npy
// RUN: cmp ours.npy text.npy
// RUN: %python -c "import numpy; b = numpy.load('ours.npy'); print(b.dtype, b.astype(float).round(2).tolist())" | FileCheck %s
// CHECK: float16 {{\[}}[0.2, 0.6, 1.0, 0.0], [0.0, 0.0, 0.0, 0.0]]

// RUN: not genx-run %s --device dg2 --arg a.npy --arg wide.npy --arg sampler:0 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: error: argument 1 {{.*}}no image has float channels of 8 bytes
// RUN: not genx-run %s --device dg2 --arg image1d:a.npy --arg b.npy --arg sampler:0 2>&1 | FileCheck %s --check-prefix=RANK
// RANK: error: argument 0 {{.*}}an array of shape [1, 3, 2] is no image of 1 dimensions
func.func @green(%from: i32 {genx.parameter = #genx.parameter<role = image2d>},
                 %to: i32 {genx.parameter = #genx.parameter<role = image2d>},
                 %unused: i32 {genx.parameter = #genx.parameter<role = sampler>}) attributes {genx.kernel} {
  %u = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %green = lsc.unit "gather4_typed" (4) [2] %from, %u : (i32, vector<4xi32>) -> vector<4xf32>
  lsc.unit "scatter4_typed" (4) [1] %to, %green, %u : (i32, vector<4xf32>, vector<4xi32>) -> ()
  return
}
