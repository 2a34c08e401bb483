; Kernels that share functions and globals, and that each have something that could leak into the code of the others.
; The tests split the file at each line that starts with three dashes.

@counter = internal addrspace(1) global i32 0
@format = internal addrspace(2) constant [3 x i8] c"%s\00"

declare spir_func i32 @printf(ptr addrspace(2), ...)
declare i1 @llvm.genx.simdcf.any.v16i1(<16 x i1>)
declare void @llvm.genx.barrier()
declare <4 x i32> @llvm.genx.oword.ld.v4i32(i32, i32, i32)

define internal i32 @triple(i32 %x) noinline {
  %y = mul i32 %x, 3
  ret i32 %y
}

define internal i32 @twice(i32 %x) "VCStackCall" {
  %y = add i32 %x, %x
  ret i32 %y
}

define internal i32 @count() "VCStackCall" {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  ret i32 %old
}

define internal void @say(ptr addrspace(2) %text) noinline {
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, ptr addrspace(2) %text)
  ret void
}

define internal <4 x i32> @fetch(i32 %surface) noinline {
  %data = call <4 x i32> @llvm.genx.oword.ld.v4i32(i32 0, i32 %surface, i32 0)
  ret <4 x i32> %data
}

define internal void @wait() "VCStackCall" {
  call void @llvm.genx.barrier()
  ret void
}

define internal i32 @is_even(i32 %n) {
  %slot = alloca [40 x i32]
  store volatile i32 %n, ptr %slot
  %done = icmp eq i32 %n, 0
  br i1 %done, label %yes, label %more
more:
  %less = sub i32 %n, 1
  %answer = call i32 @is_odd(i32 %less)
  ret i32 %answer
yes:
  ret i32 1
}

define internal i32 @is_odd(i32 %n) {
  %slot = alloca [8 x i32]
  store volatile i32 %n, ptr %slot
  %done = icmp eq i32 %n, 0
  br i1 %done, label %no, label %more
more:
  %less = sub i32 %n, 1
  %answer = call i32 @is_even(i32 %less)
  ret i32 %answer
no:
  ret i32 0
}

; --- plain calls, a global, and constant memory
define spir_kernel void @k_calls(ptr addrspace(1) %out, i32 %x) {
  %a = call i32 @triple(i32 %x)
  %b = call i32 @twice(i32 %a)
  %c = call i32 @count()
  %sum = add i32 %b, %c
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; --- constant memory, and a surface
define spir_kernel void @k_reads(ptr addrspace(1) %out, ptr addrspace(2) %in, i32 %surface) {
  %data = call <4 x i32> @fetch(i32 %surface)
  store <4 x i32> %data, ptr addrspace(1) %out
  %late = load i32, ptr addrspace(2) %in
  store i32 %late, ptr addrspace(1) %out
  ret void
}

; --- SIMD control flow, a barrier in a callee, and the surface that stands for shared local memory
define spir_kernel void @k_diverges(ptr addrspace(1) %out, <16 x i32> %x) "VCSLMSize"="1024" {
  call void @wait()
  %data = call <4 x i32> @fetch(i32 254)
  store <4 x i32> %data, ptr addrspace(1) %out
  %positive = icmp sgt <16 x i32> %x, zeroinitializer
  %any = call i1 @llvm.genx.simdcf.any.v16i1(<16 x i1> %positive)
  br i1 %any, label %then, label %end
then:
  %a = call i32 @triple(i32 1)
  store i32 %a, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; --- the address of a function that others call by name
define spir_kernel void @k_addresses(ptr addrspace(1) %out, i32 %x) {
  %small = icmp ult i32 %x, 10
  %function = select i1 %small, ptr @twice, ptr @triple
  %y = call i32 %function(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; --- another floating-point mode
define spir_kernel void @k_rounds(ptr addrspace(1) %out, i32 %x) "VCFloatControl"="48" {
  %y = call i32 @twice(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; --- a string that is chosen at run time
@up = internal addrspace(2) constant [3 x i8] c"up\00"
@down = internal addrspace(2) constant [5 x i8] c"down\00"
define spir_kernel void @k_says(ptr addrspace(1) %out, i32 %x) {
  %positive = icmp sgt i32 %x, 0
  %text = select i1 %positive, ptr addrspace(2) @up, ptr addrspace(2) @down
  call void @say(ptr addrspace(2) %text)
  ret void
}

; --- other strings, from a table
@no = internal addrspace(2) constant [3 x i8] c"no\00"
@yes = internal addrspace(2) constant [4 x i8] c"yes\00"
@answers = internal addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @no, ptr addrspace(2) @yes]
define spir_kernel void @k_answers(ptr addrspace(1) %out, i32 %x) {
  %odd = and i32 %x, 1
  %place = getelementptr ptr addrspace(2), ptr addrspace(2) @answers, i32 %odd
  %text = load ptr addrspace(2), ptr addrspace(2) %place
  call void @say(ptr addrspace(2) %text)
  ret void
}

; --- a recursion
define spir_kernel void @k_even(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @is_even(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; --- the same recursion, entered at its other function
define spir_kernel void @k_odd(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @is_odd(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; --- much private memory
define spir_kernel void @k_large(ptr addrspace(1) %out, i32 %x) {
  %array = alloca [5000 x i32]
  %place = getelementptr i32, ptr %array, i32 %x
  store volatile i32 %x, ptr %place
  ret void
}
