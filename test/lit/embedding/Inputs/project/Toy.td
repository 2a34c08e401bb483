include "Genx.td"

def Toy_Dialect : Dialect {
  let name = "toy";
}

def Toy_SquareOp : Op<Toy_Dialect, "square"> {
  let arguments = (ins FloatLanes:$value);
}
