//! Random transfers, against a copy element by element.

use fastrand::Rng;

use super::*;

/// A transfer between a vector and a view of a memref of rank 3.
#[derive(Debug)]
struct Transfer {
    bits: usize,
    memory: [usize; 3],
    /// The corner of the view, its sizes, and where the vector starts in it.
    view: [[usize; 3]; 3],
    /// For each dimension of the vector, that of the memref and its size.
    axes: Vec<(usize, usize)>,
    /// For each dimension of the memref, the bound of a mask.
    mask: Option<[usize; 3]>,
    is_constant: bool,
    padding: u64,
}

impl Transfer {
    fn random(random: &mut Rng) -> Self {
        let (bits, grain) = ([2, 4, 8, 16, 16, 32, 64][random.usize(..7)], [1, 4, 16][random.usize(..3)]);
        let memory = [3, random.usize(20..40), [64, 64, 96, 44][random.usize(..4)]];
        let mut below =
            |sizes: [usize; 3]| [0, 1, 2].map(|at| random.usize(..sizes[at]) / [1, 1, grain][at] * [1, 1, grain][at]);
        let (corner, margin) = (below(memory.map(|size| size / 2)), below(memory.map(|size| size / 3 + 1)));
        let sizes = [0, 1, 2].map(|at| memory[at] - corner[at] - margin[at]);
        let (start, mask) = (below(sizes), below([3, 20, 40]).map(|bound| bound + 1));
        let mut axes = vec![(0, 2), (1, [2, 5, 8, 16][random.usize(..4)]), (2, [7, 8, 16, 32][random.usize(..4)])];
        axes.drain(..usize::from(random.bool()));
        random.shuffle(&mut axes);
        let (mask, padding) = (random.bool().then_some(mask), random.u64(..2));
        Self { bits, memory, view: [corner, sizes, start], axes, mask, is_constant: random.bool(), padding }
    }

    fn numbers(&self) -> Vec<usize> {
        [self.view.concat(), self.mask.unwrap_or_default().into()].concat()
    }

    /// For each lane, the element that it moves.
    fn places(&self) -> Vec<Option<usize>> {
        let [corner, sizes, start] = self.view;
        let place = |steps: Vec<usize>| {
            (0..3).try_fold(0, |place, at| {
                let step = self.axes.iter().position(|axis| axis.0 == at).map(|axis| steps[axis]);
                let is_masked = step.zip(self.mask).is_some_and(|(step, mask)| step >= mask[at]);
                let index = start[at] + step.unwrap_or(0);
                (index < sizes[at] && !is_masked).then_some(place * self.memory[at] + corner[at] + index)
            })
        };
        self.axes.iter().map(|axis| 0..axis.1).multi_cartesian_product().map(place).collect()
    }

    /// Reads the tile into `%out`, and writes what that held in its place.
    fn source(&self) -> String {
        let ([_, height, width], [_, sizes, start], element) = (self.memory, self.view, format!("i{}", self.bits));
        let memory = format!("memref<3x{height}x{width}x{element}>");
        let view = format!("memref<?x?x?x{element}, strided<[{}, {width}, 1], offset: ?>>", height * width);
        let shape = self.axes.iter().map(|axis| axis.1).join("x");
        let (vector, lanes) = (format!("vector<{shape}x{element}>"), self.places().len());
        let number = |(at, number)| match self.is_constant {
            true => format!("%n{at} = arith.constant {number} : index\n"),
            false => format!(
                "%at{at} = arith.constant {at} : index\n%n{at} = memref.load %numbers[%at{at}] : memref<12xindex>\n"
            ),
        };
        let numbers: String = self.numbers().into_iter().enumerate().map(number).collect();
        let (bounds, mask_shape): (Vec<_>, Vec<_>) =
            self.axes.iter().sorted().map(|&(at, size)| (format!("%n{}", 9 + at), size)).unzip();
        let attributes = format!(
            "{} {{in_bounds = {:?}, permutation_map = affine_map<(d0, d1, d2) -> ({})>}}",
            self.mask.map_or("", |_| ", %mask"),
            Vec::from_iter(self.axes.iter().map(|&(at, size)| start[at] + size <= sizes[at])),
            self.axes.iter().map(|axis| format!("d{}", axis.0)).join(", "),
        );
        let body = format!(
            "{numbers}%padding = arith.constant {} : {element}
             %mask = vector.create_mask {} : vector<{}xi1>
             %view = memref.subview %memory[%n0, %n1, %n2] [%n3, %n4, %n5] [1, 1, 1] : {memory} to {view}
             %r = vector.transfer_read %view[%n6, %n7, %n8], %padding {attributes} : {view}, {vector}
             %line = vector.load %out[%c0] : memref<{lanes}x{element}>, vector<{lanes}x{element}>
             %new = vector.shape_cast %line : vector<{lanes}x{element}> to {vector}
             vector.transfer_write %new, %view[%n6, %n7, %n8] {attributes} : {vector}, {view}",
            self.padding,
            bounds.join(", "),
            mask_shape.iter().join("x"),
        );
        let parameters = format!("%numbers: memref<12xindex>, %memory: {memory}, %out: memref<{lanes}x{element}>");
        mlir(&parameters, &(body + &store_flat(&shape, &element)))
    }
}

#[test]
fn a_transfer_moves_just_the_elements_that_it_names() {
    for seed in 0..seeds(30) {
        let mut random = Rng::with_seed(seed);
        let transfer = Transfer::random(&mut random);
        let (places, bits) = (transfer.places(), transfer.bits);
        let [before, new] = [transfer.memory.iter().product(), places.len()]
            .map(|count| Vec::from_iter((0..count).map(|_| random.u64(..))));
        let read = Vec::from_iter(places.iter().map(|place| place.map_or(transfer.padding, |at| before[at])));
        let mut after = before.clone();
        places
            .iter()
            .zip(&new)
            .filter_map(|(place, &lane)| Some(((*place)?, lane)))
            .for_each(|(at, lane)| after[at] = lane);
        let arguments = [buffer(&transfer.numbers()), buffer(&packed(&before, bits)), buffer(&packed(&new, bits))];
        for device in [device("pvc"), some_devices()[1 + seed as usize % (some_devices().len() - 1)]] {
            let results = compile(&transfer.source(), device).checked().run(&arguments);
            assert_eq!(results.get::<u8>(2), packed(&read, bits), "seed {seed}: {transfer:?}");
            assert!(results.get::<u8>(1) == packed(&after, bits), "seed {seed}: {transfer:?}");
        }
    }
}

fn copy(memory: &str, how: &str) -> TestKernel {
    let body = format!(
        "%zero = arith.constant 0.0 : f16
         %all = arith.constant dense<true> : vector<16x32xi1>
         %loaded = vector.load %mask[%c0, %c0] : memref<16x32xi1>, vector<16x32xi1>
         %r = vector.transfer_read %in[%i, %c0], %zero {how} : {memory}, vector<16x32xf16>
         vector.store %r, %out[%c0, %c0] : memref<16x32xf16>, vector<16x32xf16>"
    );
    let parameters = format!(
        "%in: {memory} {{llvm.align = 64}}, %mask: memref<16x32xi1>, %out: memref<16x32xf16> {{llvm.align = 64}}, %i: index"
    );
    compile(&mlir(&parameters, &body), device("pvc"))
}

#[test]
fn a_tile_is_a_2d_block_or_a_remark_says_why_not() {
    let transposed = "{permutation_map = affine_map<(i, j) -> (j, i)>}";
    for how in ["", ", %all", transposed] {
        let kernel = copy("memref<64x64xf16>", how);
        assert_eq!((kernel.visa().matches("lsc_load").count(), kernel.remarks()), (1, String::new()), "{how}");
    }
    assert_contains(&copy("memref<64x64xf16>", ", %loaded").remarks(), "its mask is not from `vector.create_mask`");
    assert_contains(
        &copy("memref<64x64xf16, strided<[256, 2]>>", "").remarks(),
        "no dimension of the vector has the stride 1",
    );
    assert_contains(&copy("memref<64x66xf16>", "").remarks(), "pitch");
}

#[test]
fn short_rows_move_as_blocks_if_they_turn_out_to_lie_on_dwords() {
    for (pitch, message, count) in [(16, ":d32x64t", 1), (24, ":d32x8t", 8)] {
        let body = format!("%r = vector.load %in[%c0, %c0] : memref<8x{pitch}xi16>, vector<8x16xi16>");
        let parameters = format!("%in: memref<8x{pitch}xi16>, %out: memref<128xi16>");
        let kernel = compile(&mlir(&parameters, &(body + &store_flat("8x16", "i16"))), device("pvc"));
        let results = kernel.run(&[buffer(&Vec::from_iter(0..8 * pitch)), zeros::<i16>(128)]);
        assert_eq!(results.get::<i16>(1), Vec::from_iter((0..128).map(|at| at / 16 * pitch + at % 16)));
        assert_eq!(kernel.visa().matches(message).count(), count);
    }
}
