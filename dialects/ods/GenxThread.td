// A thread's place in the launch.

def Genx_ParameterAttr : Record<Genx_Dialect, "Parameter", "parameter"> {
  let summary = "How the host passes a kernel argument";
  let description = [{
    The `memref_` roles are the fields of upstream's expanded descriptor, in its order; together they are one
    source-level argument. `space` applies to addresses, which are multiples of `align` bytes.

    A `buffer`, an image or a `sampler` is an `i32`: its index in the binding table, or in the table of samplers.
    `access` applies to buffers and images. On a pointer, `read_only` promises that nothing writes what the kernel reads
    through it.
  }];
  let parameters = (ins Keyword<ParameterRole>:$role, Keyword<Space, "global">:$space, Count<"1">:$align,
                        Keyword<SurfaceAccess, "read_write">:$access);
}

def Genx_LaunchOp : Genx_Op<"launch", [Pure]> {
  let summary = "One coordinate or size of the launch";
  let arguments = (ins Coordinate:$coordinate, Axis:$axis);
  let results = (outs I32:$result);
  let assemblyFormat = "$coordinate $axis attr-dict";
}

def Genx_BarrierOp : Genx_Op<"barrier", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Waits for every thread of the group; it implies no fence";
  let assemblyFormat = "attr-dict";
}
