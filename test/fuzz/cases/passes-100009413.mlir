func.func @waits(%host: memref<4xf32>) {
%earlier = gpu.wait async
gpu.memcpy %host,%host : memref<4xf32>,memref<4xf32>
return
}
