// What opencl.txt calls beyond OpenCL C.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define BUILTIN __attribute__((overloadable))

BUILTIN float __spirv_FMod(float, float);
BUILTIN int __spirv_SMod(int, int);
BUILTIN uint __spirv_BitReverse(uint);
BUILTIN float __spirv_ocl_fmax_common(float, float);
BUILTIN float __spirv_ocl_fmin_common(float, float);
BUILTIN uint __spirv_AtomicCompareExchangeWeak(global uint *, int, int, int, uint, uint);
BUILTIN uint __spirv_AtomicLoad(global uint *, int, int);
BUILTIN void __spirv_AtomicStore(global uint *, int, int, uint);
BUILTIN float __spirv_AtomicFAddEXT(global float *, int, int, float);
BUILTIN float __spirv_AtomicFMinEXT(global float *, int, int, float);
BUILTIN float __spirv_AtomicFMaxEXT(global float *, int, int, float);
BUILTIN uint __spirv_GroupIMulKHR(int, int, uint);
BUILTIN float __spirv_GroupFMulKHR(int, int, float);
BUILTIN uint __spirv_GroupBitwiseAndKHR(int, int, uint);
BUILTIN uint __spirv_GroupBitwiseOrKHR(int, int, uint);
BUILTIN uint __spirv_GroupBitwiseXorKHR(int, int, uint);
BUILTIN bool __spirv_GroupLogicalAndKHR(int, int, bool);
BUILTIN bool __spirv_GroupLogicalOrKHR(int, int, bool);
BUILTIN bool __spirv_GroupLogicalXorKHR(int, int, bool);
