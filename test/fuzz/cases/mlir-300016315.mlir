func.func @test(%memory: i64 {genx.parameter = #genx.parameter<role = pointer>}, %in: i64 {genx.parameter = #genx.parameter<role = pointer>}) attributes {genx.kernel} {
%zero = genx.constant 0 : i64
%arena = genx.add %memory, %zero : i64
%25 = genx.constant dense<[0, 8, 16, 24, 32, 40, 48, 56, 64]> : vector<9xi64>
%26 = genx.read %arena <0 [4294967295, 9, 0]> : (i64) -> vector<9xi64>
%27 = genx.add %26, %25 : vector<9xi64>
%28 = genx.constant 320 : i64
%29 = genx.add %in, %28 : i64
%30 = genx.load <global, align 64> %29 : (i64) -> vector<9xi64>
genx.scatter <global, align 8, volatile = true> %27 , %30 : (vector<9xi64>, vector<9xi64>) -> ()
return
}
