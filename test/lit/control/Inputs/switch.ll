; A switch with gaps and a negative case, in a subroutine that is called twice.
define internal i32 @pick(i64 %flag, i32 %x) noinline {
start:
  switch i64 %flag, label %end [i64 -2, label %a  i64 0, label %b  i64 1, label %c  i64 5, label %a  i64 7, label %d]
a:
  %ra = add i32 %x, 100
  br label %end
b:
  %rb = mul i32 %x, 7
  br label %end
c:
  br label %end
d:
  %rd = xor i32 %x, 255
  br label %end
end:
  %r = phi i32 [%x, %start], [%ra, %a], [%rb, %b], [-1, %c], [%rd, %d]
  ret i32 %r
}

define spir_kernel void @pick_twice(i64 %flag, ptr addrspace(1) align 4 %out) {
  %once = call i32 @pick(i64 %flag, i32 3)
  %twice = call i32 @pick(i64 %flag, i32 %once)
  store i32 %twice, ptr addrspace(1) %out
  ret void
}
