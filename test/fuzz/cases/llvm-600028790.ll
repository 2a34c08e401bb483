@own = global i128 5
@pointer = addrspace(1) constant ptr @own
define spir_kernel void @k(ptr %out) {
%at = load ptr,ptr addrspace(1) @pointer
ret void
}
