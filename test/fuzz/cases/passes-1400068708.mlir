func.func @k(%x: index {genx.parameter = "buffer"}) attributes {genx.stack_function} { return }
