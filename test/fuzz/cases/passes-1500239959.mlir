module {
  func.func public @test(%arg0: i64 {genx.parameter = #genx.parameter<role = pointer, align = 64>}, %arg1: i64 {genx.parameter = #genx.parameter<role = pointer,align = 64>},%arg2: i32 {genx.parameter = #genx.parameter<role = value>}) attributes {genx.kernel,genx.private_bytes = 0 : i32,genx.slm_bytes = 0 : i32} {
%0 = visa.lsc <space = global,data = d32,vector = 16> (1) whole<uw>,%arg0 direct<uq 0 [-1,1,1]>,null : (i64) -> vector<32xi16>
%1 = visa.alu "and" (32) whole<uw>,%0 direct<uw 0 [-1,32,1]>,immediate<uw 15> : (vector<32xi16>) -> vector<32xi16>
visa.alu "mov" (32) pieces [8,8,8,8] whole<uw>,%0 %1 indirect<uw 1 [-1,1,1] per_row = true> : (vector<32xi16>,vector<32xi16>) -> vector<32xi16>
return
}
}
