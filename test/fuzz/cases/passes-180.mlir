module {
visa.kernel "split" [] [] slm 0 private 0 {
}
visa.kernel "by_constant" [i8,i24] [#genx.parameter<role = value>,#genx.parameter<role = value>] slm 0 private 0 {
} {genx.named_barriers = 8 : i32}
visa.kernel "undeclared" [i8] [#genx.parameter<role = value>] slm 0 private 0 {
}
}
