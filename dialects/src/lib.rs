//! The `genx`, `lsc` and `visa` dialects.
