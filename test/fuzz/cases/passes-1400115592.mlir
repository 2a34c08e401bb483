func.func @main() {
%out = gpu.alloc () : memref<index>
%one = arith.constant 5 : index
%two = arith.constant 5 : index
affine.for %round = -32768 to 5 { gpu.launch blocks(%a,%b,%c) in (%d = %one,%e = %one,%f = %one) threads(%x,%z) in (%g = %two,%h = %one,%i = %one) {
memref.store %x,%out[] : memref<index>
gpu.terminator
} }
return
}
