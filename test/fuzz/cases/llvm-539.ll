@shared = addrspace(9) global i32 undef
define spir_kernel void @k(ptr addrspace(1) %p) {
store ptr addrspace(4) addrspacecast (ptr addrspace(9) @shared to ptr addrspace(4)), ptr addrspace(1) %p
ret void
}
