func.func @store(%out: i64 {genx.parameter = #genx.parameter<role = pointer, align = 4>}, %x: i32) attributes {genx.kernel} {
  %sum = genx.add %x, %x : i32
  genx.store <global, align 4> %out, %sum : (i64, i32) -> ()
  return
}
