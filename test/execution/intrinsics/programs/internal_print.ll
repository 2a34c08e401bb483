; Writes the buffer's length and one record: the format's number, the code of an integer, and that integer.
@format = internal addrspace(2) constant [4 x i8] c"a%d\00"

define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, i32 addrspace(1)* %in, i32 addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %text = getelementptr [4 x i8], [4 x i8] addrspace(2)* @format, i64 0, i64 0
  %number = call i32 @llvm.vc.internal.print.format.index.p2i8(i8 addrspace(2)* %text)
  %record = insertelement <4 x i32> <i32 16, i32 undef, i32 3, i32 255>, i32 %number, i32 1
  %address = call i64 @llvm.vc.internal.print.buffer()
  %buffer = inttoptr i64 %address to <4 x i32> addrspace(1)*
  store <4 x i32> %record, <4 x i32> addrspace(1)* %buffer, align 4
  ret void
}

declare i32 @llvm.vc.internal.print.format.index.p2i8(i8 addrspace(2)*)
declare i64 @llvm.vc.internal.print.buffer()
