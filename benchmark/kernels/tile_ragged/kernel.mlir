// tile_transfers with sizes that 32 does not divide, as upstream's masked vectorization writes it.
#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!A = memref<120x248xf16>
!B = memref<248x56xf16>
!C = memref<120x56xf32>
!TileA = memref<?x?xf16, strided<[248, 1], offset: ?>>
!TileB = memref<?x?xf16, strided<[56, 1], offset: ?>>
!TileC = memref<?x?xf32, strided<[56, 1], offset: ?>>
!Halves = vector<32x32xf16>
!Sums = vector<32x32xf32>
!Mask = vector<32x32xi1>

gpu.module @kernels {
  gpu.func @tile_ragged(%a: !A {llvm.align = 64}, %b: !B {llvm.align = 64}, %c: !C {llvm.align = 64}, %inner: index) kernel {
    %c0 = arith.constant 0 : index
    %c32 = arith.constant 32 : index
    %any_half = ub.poison : f16
    %any_sum = ub.poison : f32
    %group_x = gpu.block_id x
    %group_y = gpu.block_id y
    %row = arith.muli %group_y, %c32 : index
    %column = arith.muli %group_x, %c32 : index
    %rows = affine.min affine_map<(row) -> (120 - row, 32)>(%row)
    %columns = affine.min affine_map<(column) -> (56 - column, 32)>(%column)
    %tile_c = memref.subview %c[%row, %column] [%rows, %columns] [1, 1] : !C to !TileC
    %mask_c = vector.create_mask %rows, %columns : !Mask
    %first = vector.mask %mask_c { vector.transfer_read %tile_c[%c0, %c0], %any_sum : !TileC, !Sums } : !Mask -> !Sums
    %last = scf.for %k = %c0 to %inner step %c32 iter_args(%sums = %first) -> !Sums {
      %terms = affine.min affine_map<(k)[inner] -> (inner - k, 32)>(%k)[%inner]
      %tile_a = memref.subview %a[%row, %k] [%rows, %terms] [1, 1] : !A to !TileA
      %tile_b = memref.subview %b[%k, %column] [%terms, %columns] [1, 1] : !B to !TileB
      %mask_a = vector.create_mask %rows, %terms : !Mask
      %mask_b = vector.create_mask %terms, %columns : !Mask
      %x = vector.mask %mask_a { vector.transfer_read %tile_a[%c0, %c0], %any_half : !TileA, !Halves } : !Mask -> !Halves
      %y = vector.mask %mask_b { vector.transfer_read %tile_b[%c0, %c0], %any_half : !TileB, !Halves } : !Mask -> !Halves
      %mask = vector.create_mask %rows, %columns, %terms : vector<32x32x32xi1>
      %next = vector.mask %mask {
        vector.contract #product %x, %y, %sums : !Halves, !Halves into !Sums
      } : vector<32x32x32xi1> -> !Sums
      scf.yield %next : !Sums
    }
    vector.mask %mask_c { vector.transfer_write %last, %tile_c[%c0, %c0] : !Sums, !TileC } : !Mask
    gpu.return
  }
}
