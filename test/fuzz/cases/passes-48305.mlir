func.func private @declared() -> f64 attributes {genx.kernel}
