// Messages to images and fixed-function units. `genx_visa::UnitOp` is their table.

def Lsc_UnitOp : Lsc_Op<"unit", !listconcat([AttrSizedOperandSegments], Updates)> {
  let summary = "A media block, typed, sampler, video or raw message, by its vISA mnemonic";
  let description = [{
    [images.md](../images.md) lists the `fields` and the `inputs` of each. Surfaces and samplers are `i32` indices,
    or with `bindless` the offsets of their states.

    A message with coordinates may have any number of `lanes`, and its data is channel-major. A lane whose `mask` is
    clear keeps `passthru`. A message without an execution size has one lane and no mask.

    ```mlir
    %block = lsc.unit "media_ld" (1) [0, 16, 4, 0] %image, %x, %y : (i32, i32, i32) -> vector<64xi8>
    ```
  }];
  let arguments = (ins UnitOpcodeAttr:$opcode, CountAttr:$lanes, NumbersAttr:$fields, Variadic<DataLanes>:$inputs,
                       Optional<Mask>:$mask, Optional<DataLanes>:$passthru, UnitAttr:$bindless);
  let results = (outs Optional<DataLanes>:$result);
  let assemblyFormat = Typed<"(`bindless` $bindless^)? $opcode ` ` `(` $lanes `)` ` ` $fields ($inputs^)? " #
                                 "(`if` $mask^)? (`else` $passthru^)?">.format;
}
