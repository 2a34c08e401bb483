"builtin.module"() ({
  "visa.kernel"() <{name = "pick_twice", parameters = [#genx.parameter<role = value>, #genx.parameter<role = pointer, align = 4>], private_bytes = 0 : i32, signature = [i64, i64], slm_bytes = 0 : i32}> ({
    %157 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %158 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %159 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %160 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %161 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %162 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %163 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %164 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %165 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "visa.alu"(%165, %160) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    %166 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    %167 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%166, %167) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1216>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable) -> ()
    "visa.subroutine"() <{name = "pick"}> ({
      %168 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %169 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %170 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
      %171 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
      %172 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
      %173 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
      %174 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
      %175 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
      %176 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %177 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %178 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      "visa.alu"(%169, %157) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb1] : () -> ()
    ^bb1:  // pred: ^bb0
      "visa.alu"(%168, %169) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 2 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%170, %169) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.immediate<q 2>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%171, %170) <{forms = [#visa.flags<0>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 32>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%172, %170) <{forms = [#visa.flags<0>, #visa.direct<ud 1 [0, 1, 0]>, #visa.immediate<ud 0>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%173, %170) <{forms = [#visa.flags<0>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<d 0>], lanes = 1 : i32, opcode = "cmp.eq"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%174, %173, %171) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
      "visa.alu"(%175, %172, %174) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
      "visa.alu"(%176, %170, %175) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 32>, #visa.guard<>], lanes = 1 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
      "visa.alu"(%177, %176) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 10>], lanes = 1 : i32, opcode = "min"}> : (!visa.variable, !visa.variable) -> ()
      "visa.switch"(%177)[^bb4, ^bb6, ^bb2, ^bb3, ^bb6, ^bb6, ^bb6, ^bb4, ^bb6, ^bb5, ^bb6] : (!visa.variable) -> ()
    ^bb2:  // pred: ^bb1
      "visa.alu"(%168, %169) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 2 [0, 1, 0]>, #visa.immediate<w 7>], lanes = 1 : i32, opcode = "mul"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb6] : () -> ()
    ^bb3:  // pred: ^bb1
      "visa.alu"(%168) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.immediate<ud 4294967295>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable) -> ()
      "visa.jump"()[^bb6] : () -> ()
    ^bb4:  // 2 preds: ^bb1, ^bb1
      "visa.alu"(%168, %169) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 2 [0, 1, 0]>, #visa.immediate<w 100>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb6] : () -> ()
    ^bb5:  // pred: ^bb1
      "visa.alu"(%168, %169) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 2 [0, 1, 0]>, #visa.immediate<ud 255>], lanes = 1 : i32, opcode = "xor"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb6] : () -> ()
    ^bb6:  // 10 preds: ^bb1, ^bb1, ^bb1, ^bb1, ^bb1, ^bb1, ^bb2, ^bb3, ^bb4, ^bb5
      "visa.alu"(%178, %168) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%158, %178) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.ret"() : () -> ()
    }) : () -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%161, %159) <{forms = [#visa.direct<ud 0 [0, 2, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%162, %161) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%162) <{forms = [#visa.direct<ud 2 [0, 1, 1]>, #visa.immediate<ud 3>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%157, %162) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.call"() <{name = "pick"}> : () -> ()
    "visa.alu"(%163, %158) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%161, %163) <{forms = [#visa.direct<ud 2 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%157, %161) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.call"() <{name = "pick"}> : () -> ()
    "visa.alu"(%164, %158) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.lsc"(%165, %164) <{block, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 1]>], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.kernel"() <{name = "fill", parameters = [#genx.parameter<role = pointer, align = 64>], private_bytes = 0 : i32, signature = [i64], slm_bytes = 0 : i32}> ({
    %152 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %153 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %154 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %155 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %156 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "visa.alu"(%156, %152) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.function_address"(%153) <{name = "neighbour_s"}> : (!visa.variable) -> ()
    "visa.function_address"(%154) <{name = "twice"}> : (!visa.variable) -> ()
    "visa.alu"(%155, %154) <{forms = [#visa.direct<ud 0 [0, 2, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%155, %153) <{forms = [#visa.direct<ud 2 [0, 2, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.lsc"(%156, %155) <{block, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 2, 1]>], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 4>}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.kernel"() <{name = "apply", parameters = [#genx.parameter<role = pointer, align = 64>, #genx.parameter<role = value>, #genx.parameter<role = pointer, align = 64>], private_bytes = 0 : i32, signature = [i64, i32, i64], slm_bytes = 16 : i32}> ({
    %125 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %126 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %127 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %128 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %129 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %130 = "visa.variable"() <{elements = 3 : i32, file = 0 : i32, input = 1 : i32, ty = 2 : i32}> : () -> !visa.variable
    %131 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %132 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %133 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %134 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %135 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %136 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %137 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %138 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %139 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %140 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %141 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %142 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %143 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %144 = "visa.variable"() <{elements = 80 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %145 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %146 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %147 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %148 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    %149 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%148, %149) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1216>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable) -> ()
    "visa.subroutine"() <{name = "own_id"}> ({
      %150 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %151 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      "visa.alu"(%151, %125) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb1] : () -> ()
    ^bb1:  // pred: ^bb0
      "visa.alu"(%150, %151) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%126, %150) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.ret"() : () -> ()
    }) : () -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%131, %130) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uw 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%132, %130) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uw 1 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%133, %130) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uw 2 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%134, %131) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%134, %132) <{forms = [#visa.direct<ud 1 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%134, %133) <{forms = [#visa.direct<ud 2 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%125, %134) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.call"() <{name = "own_id"}> : () -> ()
    "visa.alu"(%135, %126) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%136, %128) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%137, %136) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 3>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%138, %127, %137) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%139, %138) <{block, forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 2>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%140, %135) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%141, %140) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 2>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%142, %129, %141) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%143, %142) <{block, forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%144, %143) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%144) <{forms = [#visa.direct<ud 16 [0, 1, 1]>, #visa.immediate<ud 0>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%144, %131) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%144, %132) <{forms = [#visa.direct<ud 48 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%144, %133) <{forms = [#visa.direct<ud 64 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%145, %144) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%145, %144) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 32 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%145, %144) <{forms = [#visa.direct<ud 64 [0, 1, 1]>, #visa.direct<ud 64 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.stack_call"(%139) <{argument_registers = 5 : i32, result_registers = 1 : i32}> : (!visa.variable) -> ()
    "visa.alu"(%147, %146) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.lsc"(%142, %147) <{block, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 1]>], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.function"() <{argument_registers = 5 : i32, name = "neighbour_s", result_registers = 1 : i32}> ({
    %110 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %111 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %112 = "visa.variable"() <{elements = 48 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %113 = "visa.variable"() <{elements = 80 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %114 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %115 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %116 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %117 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %118 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %119 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %120 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %121 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %122 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %123 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %124 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    "visa.alu"(%113, %110) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%113, %110) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 32 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%113, %110) <{forms = [#visa.direct<ud 64 [0, 1, 1]>, #visa.direct<ud 64 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%112, %113) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 32 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%112, %113) <{forms = [#visa.direct<ud 16 [0, 1, 1]>, #visa.direct<ud 48 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%112, %113) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 64 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.function_address"(%114) <{name = "own_id_1"}> : (!visa.variable) -> ()
    "visa.alu"(%115, %112) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%115, %112) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 32 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.stack_call"(%114) <{argument_registers = 3 : i32, result_registers = 1 : i32}> : (!visa.variable) -> ()
    "visa.alu"(%117, %116) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%118, %117, %113) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>, #visa.immediate<w 4>, #visa.direct<d 16 [0, 1, 0]>], lanes = 1 : i32, opcode = "mad"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%118, %113) <{block, forms = [#visa.null, #visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 1]>], lanes = 1 : i32, message = #lsc.message<space = slm, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.lsc_fence"() <{flush = 0 : i32, forms = [#visa.null], lanes = 1 : i32, scope = 0 : i32, unit = 0 : i32}> : () -> ()
    "visa.lsc_fence"() <{flush = 0 : i32, forms = [#visa.null], lanes = 1 : i32, scope = 0 : i32, unit = 1 : i32}> : () -> ()
    "visa.barrier"() <{forms = [#visa.null], lanes = 1 : i32}> : () -> ()
    "visa.alu"(%119, %117) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1>], lanes = 1 : i32, opcode = "xor"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%120, %119, %113) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>, #visa.immediate<w 4>, #visa.direct<d 16 [0, 1, 0]>], lanes = 1 : i32, opcode = "mad"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%121, %120) <{block, forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = slm, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%122, %121) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%124, %122) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.function"() <{argument_registers = 5 : i32, name = "twice", result_registers = 1 : i32}> ({
    %104 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %105 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %106 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %107 = "visa.variable"() <{elements = 80 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %108 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %109 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    "visa.alu"(%107, %104) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%107, %104) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 32 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%107, %104) <{forms = [#visa.direct<ud 64 [0, 1, 1]>, #visa.direct<ud 64 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%106, %107) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<uw 1>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%109, %106) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.function"() <{argument_registers = 3 : i32, name = "own_id_1", result_registers = 1 : i32}> ({
    %98 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %99 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %100 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %101 = "visa.variable"() <{elements = 48 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %102 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %103 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    "visa.alu"(%101, %98) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%101, %98) <{forms = [#visa.direct<ud 32 [0, 1, 1]>, #visa.direct<ud 32 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%100, %101) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%103, %100) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.kernel"() <{name = "modes", parameters = [#genx.parameter<role = value>, #genx.parameter<role = value>, #genx.parameter<role = pointer, align = 4>], private_bytes = 0 : i32, signature = [f32, f32, i64], slm_bytes = 0 : i32}> ({
    %74 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %75 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %76 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
    %77 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
    %78 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %79 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
    %80 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %81 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 10 : i32}> : () -> !visa.variable
    %82 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "visa.alu"(%82, %78) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    %83 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    %84 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%83, %84) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1216>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable) -> ()
    "visa.subroutine"() <{name = "upward"}> ({
      %85 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
      %86 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %87 = "visa.variable"() <{elements = 32 : i32, file = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
      %88 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
      %89 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
      %90 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %91 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
      %92 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      "visa.alu"(%86, %74) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      %93 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      "visa.alu"(%91, %93) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      %94 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      %95 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      "visa.alu"(%94, %95) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 4294966030>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable) -> ()
      %96 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      %97 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
      "visa.alu"(%96, %97) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1232>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable) -> ()
      "visa.jump"()[^bb1] : () -> ()
    ^bb1:  // pred: ^bb0
      "visa.alu"(%85, %86, %86) <{forms = [#visa.direct<f 0 [0, 1, 1]>, #visa.direct<f 0 [0, 1, 0]>, #visa.direct<f 1 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
      "visa.alu"(%87, %86) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%87, %86) <{forms = [#visa.direct<ud 16 [0, 1, 1]>, #visa.direct<ud 1 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%88, %87) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.stack_call"() <{argument_registers = 2 : i32, name = "toward_zero", result_registers = 1 : i32}> : () -> ()
      "visa.alu"(%90, %89) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%85, %90) <{forms = [#visa.direct<f 1 [0, 1, 1]>, #visa.direct<f 0 [0, 1, 0]>, #visa.immediate<f 786163455>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%85) <{forms = [#visa.direct<f 2 [0, 1, 1]>, #visa.immediate<f 1065353216>, #visa.immediate<f 786163455>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable) -> ()
      "visa.alu"(%75, %85) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.alu"(%92, %91) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
      "visa.ret"() : () -> ()
    }) : () -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%79, %76) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%79, %77) <{forms = [#visa.direct<ud 1 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%74, %79) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.call"() <{name = "upward"}> : () -> ()
    "visa.alu"(%80, %75) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%81, %80) <{forms = [#visa.direct<ud 0 [0, 4, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 4 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%81, %80, %77) <{forms = [#visa.direct<f 3 [0, 1, 1]>, #visa.direct<f 0 [0, 1, 0]>, #visa.direct<f 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%82, %81) <{block, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 1]>, #visa.direct<f 0 [0, 4, 1]>], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 4>}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.function"() <{argument_registers = 2 : i32, name = "toward_zero", result_registers = 1 : i32}> ({
    %61 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %62 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %63 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 10 : i32}> : () -> !visa.variable
    %64 = "visa.variable"() <{elements = 32 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %65 = "visa.predefined"() <{name = "%arg"}> : () -> !visa.variable
    %66 = "visa.predefined"() <{name = "%retval"}> : () -> !visa.variable
    %67 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %68 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%64, %61) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 32 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    %69 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%67, %69) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    %70 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    %71 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%70, %71) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 4294966030>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable) -> ()
    %72 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    %73 = "visa.predefined"() <{name = "%cr0"}> : () -> !visa.variable
    "visa.alu"(%72, %73) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 1264>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%63, %64, %64) <{forms = [#visa.direct<f 0 [0, 1, 1]>, #visa.direct<f 0 [0, 1, 0]>, #visa.direct<f 16 [0, 1, 0], neg>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%66, %63) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%68, %67) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.kernel"() <{name = "gcd", parameters = [#genx.parameter<role = pointer, align = 4>, #genx.parameter<role = pointer, align = 4>], private_bytes = 0 : i32, signature = [i64, i64], slm_bytes = 0 : i32}> ({
    %41 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %42 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %43 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %44 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %45 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %46 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %47 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %48 = "visa.variable"() <{elements = 16 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %49 = "visa.variable"() <{elements = 16 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %50 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %51 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %52 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %53 = "visa.variable"() <{elements = 16 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %54 = "visa.variable"() <{elements = 16 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %55 = "visa.variable"() <{elements = 16 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %56 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %57 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %58 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %59 = "visa.variable"() <{elements = 32 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %60 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "visa.alu"(%44, %41) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%46, %42) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.lsc"(%43, %44) <{block, forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 16>}> : (!visa.variable, !visa.variable) -> ()
    "visa.lsc"(%45, %46) <{block, forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 16>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%47, %43, %45) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "min"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%48, %47) <{forms = [#visa.flags<0>, #visa.direct<d 0 [1, 1, 0]>, #visa.immediate<d 0>], lanes = 16 : i32, opcode = "cmp.ne"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%49) <{forms = [#visa.flags<0>, #visa.immediate<uw 0>], lanes = 16 : i32, opcode = "setp"}> : (!visa.variable) -> ()
    "visa.goto"(%48)[^bb2, ^bb3] <{lanes = 16 : i32}> : (!visa.variable) -> ()
  ^bb2:  // 2 preds: ^bb1, ^bb2
    "visa.alu"(%50, %43, %45) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "min"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%51, %43, %45) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "max"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%52, %51, %50) <{forms = [#visa.direct<d 0 [0, 16, 1]>, #visa.direct<d 0 [1, 1, 0]>, #visa.direct<d 0 [1, 1, 0], neg>], lanes = 16 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%53, %52) <{forms = [#visa.flags<0>, #visa.direct<d 0 [1, 1, 0]>, #visa.immediate<d 0>], lanes = 16 : i32, opcode = "cmp.ne"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%54, %53) <{forms = [#visa.flags<0>, #visa.flags<0>], lanes = 16 : i32, opcode = "not"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%55, %48, %54) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 16 : i32, opcode = "and"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%48, %48, %53) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 16 : i32, opcode = "and"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%43, %50, %43, %48) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.guard<>], lanes = 16 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%45, %52, %45, %48) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.guard<>], lanes = 16 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%56, %50, %56, %55) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.direct<ud 0 [1, 1, 0]>, #visa.guard<>], lanes = 16 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%49, %49, %55) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 16 : i32, opcode = "or"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.goto"(%48)[^bb2, ^bb3] <{lanes = 16 : i32}> : (!visa.variable) -> ()
  ^bb3:  // 2 preds: ^bb1, ^bb2
    "visa.goto"(%49)[^bb4, ^bb5] <{lanes = 16 : i32}> : (!visa.variable) -> ()
  ^bb4:  // pred: ^bb3
    "visa.alu"(%57) <{forms = [#visa.direct<d 0 [0, 8, 1]>, #visa.immediate<v 1985229328>], lanes = 8 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%58, %57) <{forms = [#visa.direct<d 0 [0, 8, 1]>, #visa.direct<d 0 [1, 1, 0]>, #visa.immediate<w 4>], lanes = 8 : i32, opcode = "mul"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%58, %58) <{forms = [#visa.direct<d 8 [0, 8, 1]>, #visa.direct<d 0 [1, 1, 0]>, #visa.immediate<w 32>], lanes = 8 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%59, %58) <{forms = [#visa.direct<ud 0 [0, 16, 2]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%59) <{forms = [#visa.direct<ud 1 [0, 16, 2]>, #visa.immediate<ud 0>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%60, %44, %59) <{forms = [#visa.direct<q 0 [0, 16, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [1, 1, 0]>], lanes = 16 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%60, %56, %49) <{forms = [#visa.null, #visa.direct<uq 0 [0, 16, 1]>, #visa.direct<ud 0 [0, 16, 1]>, #visa.guard<>], lanes = 16 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.jump"()[^bb5] : () -> ()
  ^bb5:  // 2 preds: ^bb3, ^bb4
    "visa.ret"() : () -> ()
  }) : () -> ()
  "visa.kernel"() <{name = "tally", parameters = [#genx.parameter<role = pointer, align = 4>, #genx.parameter<role = pointer, align = 4>], private_bytes = 0 : i32, signature = [i64, i64], slm_bytes = 0 : i32}> ({
    %0 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %1 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, input = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %2 = "visa.predefined"() <{name = "%r0"}> : () -> !visa.variable
    %3 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %4 = "visa.variable"() <{elements = 3 : i32, file = 0 : i32, input = 2 : i32, ty = 4 : i32}> : () -> !visa.variable
    %5 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %6 = "visa.variable"() <{elements = 2 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %7 = "visa.variable"() <{elements = 3 : i32, file = 0 : i32, input = 1 : i32, ty = 2 : i32}> : () -> !visa.variable
    %8 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %9 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %10 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %11 = "visa.variable"() <{elements = 2 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %12 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %13 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %14 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %15 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %16 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %17 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    %18 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %19 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %20 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %21 = "visa.variable"() <{elements = 16 : i32, file = 0 : i32, register_aligned, ty = 4 : i32}> : () -> !visa.variable
    %22 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %23 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %24 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %25 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %26 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %27 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %28 = "visa.variable"() <{elements = 2 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %29 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %30 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %31 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 4 : i32}> : () -> !visa.variable
    %32 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 2 : i32}> : () -> !visa.variable
    %33 = "visa.variable"() <{elements = 1 : i32, file = 2 : i32, ty = 2 : i32}> : () -> !visa.variable
    %34 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %35 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %36 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %37 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %38 = "visa.variable"() <{elements = 1 : i32, file = 1 : i32, ty = 14 : i32}> : () -> !visa.variable
    %39 = "visa.variable"() <{elements = 1 : i32, file = 0 : i32, ty = 6 : i32}> : () -> !visa.variable
    %40 = "visa.variable"() <{elements = 8 : i32, file = 0 : i32, register_aligned, ty = 6 : i32}> : () -> !visa.variable
    "visa.jump"()[^bb1] : () -> ()
  ^bb1:  // pred: ^bb0
    "visa.alu"(%3, %2) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 1 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%5, %4) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%6, %3, %5) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>, #visa.direct<d 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mul"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%6, %3, %5) <{forms = [#visa.direct<ud 1 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mulh"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%8, %7) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uw 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%9, %6, %8) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%10, %9) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 50>], lanes = 1 : i32, opcode = "mulh"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%11, %9) <{forms = [#visa.direct<d 0 [0, 1, 1]>, #visa.direct<d 0 [0, 1, 0]>, #visa.immediate<w 50>], lanes = 1 : i32, opcode = "mul"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%11, %9, %10) <{forms = [#visa.direct<d 1 [0, 1, 1]>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<w 50>, #visa.direct<d 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mad"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%12, %11) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 2>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%13, %0, %12) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%14, %13) <{block, forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%15, %11) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.immediate<q 1>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%16, %15) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 2>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%17, %0, %16) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%18) <{forms = [#visa.direct<ud 0 [0, 2, 1]>, #visa.immediate<ud 0>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%19) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.immediate<uq 1>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.alu"(%20) <{forms = [#visa.direct<ud 0 [0, 16, 1]>, #visa.immediate<ud 0>], lanes = 16 : i32, opcode = "mov"}> : (!visa.variable) -> ()
    "visa.jump"()[^bb2] : () -> ()
  ^bb2:  // 2 preds: ^bb1, ^bb2
    "visa.lifetime_start"(%21) : (!visa.variable) -> ()
    "visa.lsc"(%21, %17) <{block, forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 1]>, #visa.null], lanes = 1 : i32, message = #lsc.message<space = global, data = d32>}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%22, %19) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.immediate<q 1>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%23, %22) <{forms = [#visa.flags<0>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 50>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%24, %22) <{forms = [#visa.flags<0>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<d 0>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%25, %22) <{forms = [#visa.flags<0>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<d 0>], lanes = 1 : i32, opcode = "cmp.eq"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%26, %25, %23) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%27, %24, %26) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lifetime_start"(%28) : (!visa.variable) -> ()
    "visa.alu"(%28, %22, %19, %27) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.guard<>], lanes = 1 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%28, %22, %19, %27) <{forms = [#visa.direct<ud 1 [0, 1, 1]>, #visa.direct<ud 1 [0, 1, 0]>, #visa.direct<ud 1 [0, 1, 0]>, #visa.guard<>], lanes = 1 : i32, opcode = "sel"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%29, %11, %28) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%30, %29) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 2>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%17, %0, %30) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%31, %14) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 15>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%32, %31) <{forms = [#visa.direct<uw 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<uw 2>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%33, %20, %32) <{forms = [#visa.address<0>, #visa.address<0>, #visa.direct<uw 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "addr_add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%20, %33, %20, %33) <{forms = [#visa.indirect<d 0 [0, 1, 1]>, #visa.indirect<d 0 [0, 1, 0]>, #visa.immediate<w 1>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%18, %18) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.immediate<q 1>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%34, %18) <{forms = [#visa.flags<0>, #visa.direct<ud 0 [0, 1, 0]>, #visa.immediate<ud 50>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%35, %18) <{forms = [#visa.flags<0>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<d 0>], lanes = 1 : i32, opcode = "cmp.lt"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%36, %18) <{forms = [#visa.flags<0>, #visa.direct<d 1 [0, 1, 0]>, #visa.immediate<d 0>], lanes = 1 : i32, opcode = "cmp.eq"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%37, %36, %34) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "and"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%38, %35, %37) <{forms = [#visa.flags<0>, #visa.flags<0>, #visa.flags<0>], lanes = 1 : i32, opcode = "or"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.alu"(%19, %28) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [1, 1, 0]>], lanes = 2 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%14, %21) <{forms = [#visa.direct<ud 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "mov"}> : (!visa.variable, !visa.variable) -> ()
    "visa.branch"(%38)[^bb2, ^bb3] <{guard = #visa.guard<>}> : (!visa.variable) -> ()
  ^bb3:  // pred: ^bb2
    "visa.alu"(%39, %9) <{forms = [#visa.direct<uq 0 [0, 1, 1]>, #visa.direct<uq 0 [0, 1, 0]>, #visa.immediate<uw 6>], lanes = 1 : i32, opcode = "shl"}> : (!visa.variable, !visa.variable) -> ()
    "visa.alu"(%40, %1, %39) <{forms = [#visa.direct<q 0 [0, 1, 1]>, #visa.direct<q 0 [0, 1, 0]>, #visa.direct<q 0 [0, 1, 0]>], lanes = 1 : i32, opcode = "add"}> : (!visa.variable, !visa.variable, !visa.variable) -> ()
    "visa.lsc"(%40, %20) <{block, forms = [#visa.null, #visa.direct<uq 0 [0, 1, 1]>, #visa.direct<ud 0 [0, 16, 1]>], lanes = 1 : i32, message = #lsc.message<space = global, data = d32, vector = 16>}> : (!visa.variable, !visa.variable) -> ()
    "visa.ret"() : () -> ()
  }) : () -> ()
}) : () -> ()
