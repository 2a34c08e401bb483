// Counts the Collatz steps from each of 96 positive numbers down to 1. Launch 4 threads.
//
// Lanes finish at different times. A mask carried around the loop says which are still going, and the thread goes on
// while any is.
gpu.module @kernels {
  gpu.func @collatz(%numbers: memref<4x24xi32>, %steps: memref<4x24xi32>) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant dense<0> : vector<24xi32>
    %one = arith.constant dense<1> : vector<24xi32>
    %three = arith.constant dense<3> : vector<24xi32>
    %row = gpu.global_id x
    %start = vector.load %numbers[%row, %c0] : memref<4x24xi32>, vector<24xi32>
    %above_one = arith.cmpi ugt, %start, %one : vector<24xi32>

    %last:3 = scf.while (%n = %start, %count = %zero, %going = %above_one)
        : (vector<24xi32>, vector<24xi32>, vector<24xi1>) -> (vector<24xi32>, vector<24xi32>, vector<24xi1>) {
      %any = vector.reduction <or>, %going : vector<24xi1> into i1
      scf.condition(%any) %n, %count, %going : vector<24xi32>, vector<24xi32>, vector<24xi1>
    } do {
    ^step(%n: vector<24xi32>, %count: vector<24xi32>, %going: vector<24xi1>):
      %is_odd = arith.trunci %n : vector<24xi32> to vector<24xi1>
      %halved = arith.shrui %n, %one : vector<24xi32>
      %tripled = arith.muli %n, %three : vector<24xi32>
      %raised = arith.addi %tripled, %one : vector<24xi32>
      %next = arith.select %is_odd, %raised, %halved : vector<24xi1>, vector<24xi32>

      // A lane that has finished keeps its count, and stays finished whatever its number does.
      %more = arith.addi %count, %one : vector<24xi32>
      %counted = arith.select %going, %more, %count : vector<24xi1>, vector<24xi32>
      %not_one = arith.cmpi ne, %next, %one : vector<24xi32>
      %still_going = arith.andi %going, %not_one : vector<24xi1>
      scf.yield %next, %counted, %still_going : vector<24xi32>, vector<24xi32>, vector<24xi1>
    }
    vector.store %last#1, %steps[%row, %c0] : memref<4x24xi32>, vector<24xi32>
    gpu.return
  }
}
