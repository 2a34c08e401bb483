// RUN: genx-opt %s --genx-check-sizes --verify-diagnostics

func.func @sizes(%largest: vector<16384xi32>, %larger: vector<16385xi32>) {
  %a = genx.add %largest, %largest : vector<16384xi32>
  // expected-error @+1 {{too many bytes in a vector that is left after optimization: the limit is 65536}}
  %b = genx.add %larger, %larger : vector<16385xi32>
  return
}
