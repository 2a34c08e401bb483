"""The keywords of `compile` and `Program.run`, for type annotations. `options.pyi` lists them."""

CompileOptions = RunOptions = dict
