; Fibonacci numbers of each lane by two recursive calls, with an array that each level keeps across them.
define internal <8 x i32> @fib(i32 %n, <8 x i32> %first) {
  %kept = alloca [4 x i32]
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %deeper
deeper:
  call void @keep(ptr %kept, i32 %n)
  %n1 = sub i32 %n, 1
  %a = call <8 x i32> @fib(i32 %n1, <8 x i32> %first)
  %place = getelementptr i32, ptr %kept, i32 3
  %again = load i32, ptr %place
  %n2 = sub i32 %again, 2
  %b = call <8 x i32> @fib(i32 %n2, <8 x i32> %first)
  %sum = add <8 x i32> %a, %b
  ret <8 x i32> %sum
done:
  ret <8 x i32> %first
}

define internal void @keep(ptr %array, i32 %n) "VCStackCall" {
  %place = getelementptr i32, ptr %array, i32 3
  store i32 %n, ptr %place
  ret void
}

define spir_kernel void @fibonacci(i32 %n, ptr addrspace(1) align 64 %out) {
  %r = call <8 x i32> @fib(i32 %n, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>)
  store <8 x i32> %r, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @sixth(ptr addrspace(1) align 64 %out) {
  %r = call <8 x i32> @fib(i32 6, <8 x i32> splat (i32 1))
  store <8 x i32> %r, ptr addrspace(1) %out
  ret void
}
