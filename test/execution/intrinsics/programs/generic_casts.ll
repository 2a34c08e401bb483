define dllexport spir_kernel void @k0(i32 addrspace(1)* %memory, i32 addrspace(1)* %in, i32 addrspace(1)* %out) "VCFunction" "VCSLMSize"="0" {
  %bytes = bitcast i32 addrspace(1)* %in to i8 addrspace(1)*
  %generic = addrspacecast i8 addrspace(1)* %bytes to i8 addrspace(4)*
  %global = call spir_func i8 addrspace(1)* @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPU3AS4vi(i8 addrspace(4)* %generic, i32 5)
  %local = call spir_func i8 addrspace(3)* @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPU3AS4vi(i8 addrspace(4)* %generic, i32 4)
  %is_null = icmp eq i8 addrspace(3)* %local, null
  %byte = load i8, i8 addrspace(1)* %global
  %wide = zext i8 %byte to i32
  %r = select i1 %is_null, i32 %wide, i32 -1
  store i32 %r, i32 addrspace(1)* %out
  ret void
}

declare spir_func i8 addrspace(1)* @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPU3AS4vi(i8 addrspace(4)*, i32)
declare spir_func i8 addrspace(3)* @_Z40__spirv_GenericCastToPtrExplicit_ToLocalPU3AS4vi(i8 addrspace(4)*, i32)
