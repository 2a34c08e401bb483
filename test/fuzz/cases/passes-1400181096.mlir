func.func @same_target(%c: i1,%a: i24,%b: i24) -> i24 {
cf.cond_br %c,^done(%a : i24),^done(%b : i24)
^done(%r: i24):
return %r : i24
}
