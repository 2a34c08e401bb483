//! Floating-point comparisons, classes, powers and the order of sums.

use super::*;

const EDGES: [f32; 8] = [f32::NAN, f32::NEG_INFINITY, -1.5, -0.0, 0.0, 1e-40, 2.0, f32::INFINITY];

/// Checks tests of `%x` and `%y`, which hold every pair of [`EDGES`]. Each is code that gives a mask.
fn check_masks(tests: &[(String, impl Fn(f32, f32) -> bool)]) {
    let (x, y): (Vec<_>, Vec<_>) = (0..64).map(|lane| (EDGES[lane / 8], EDGES[lane % 8])).unzip();
    let store = |(row, (test, _)): (usize, &(String, _))| {
        format!(
            "%m{row} = {test} : vector<64xf32>
             %row{row} = index.constant {row}
             vector.store %m{row}, %out[%row{row}, %c0] : memref<?x64xi1>, vector<64xi1>\n"
        )
    };
    let body = "%x = vector.load %xs[%c0] : memref<64xf32>, vector<64xf32>
                %y = vector.load %ys[%c0] : memref<64xf32>, vector<64xf32>\n";
    let body = body.to_owned() + &tests.iter().enumerate().map(store).collect::<String>();
    let expected: Vec<u8> =
        tests.iter().flat_map(|(_, holds)| x.iter().zip(&y).map(|(&x, &y)| holds(x, y).into())).collect();
    let arguments = [buffer(&x), buffer(&y), array(&vec![9_u8; expected.len()], &[tests.len() as u64, 64])];
    check(&mlir("%xs: memref<64xf32>, %ys: memref<64xf32>, %out: memref<?x64xi1>", &body), &arguments, &expected);
}

#[test]
fn every_comparison() {
    // The outcomes for which each holds, with `?` for unordered.
    let relations = "false: oeq:= ogt:> oge:>= olt:< ole:<= one:<> ord:<=> ueq:?= ugt:?> uge:?>= ult:?< ule:?<= une:?<> \
                     uno:? true:?<=>";
    let test = |relation: &'static str| {
        let (name, outcomes) = relation.split_once(':').unwrap();
        let outcome = |x: f32, y| x.partial_cmp(&y).map_or('?', |order| ['<', '=', '>'][(order as i8 + 1) as usize]);
        (format!("arith.cmpf {name}, %x, %y"), move |x, y| outcomes.contains(outcome(x, y)))
    };
    check_masks(&relations.split(' ').map(test).collect::<Vec<_>>());
}

#[test]
fn classes_in_mlir() {
    let classes = ["isnan", "isinf", "isfinite", "isnormal"].into_iter();
    let classes = classes.zip([f32::is_nan, f32::is_infinite, f32::is_finite, f32::is_normal]);
    check_masks(&classes.map(|(name, holds)| (format!("math.{name} %x"), move |x, _| holds(x))).collect::<Vec<_>>());
}

#[test]
fn classes_in_llvm() {
    // An f16 of each class in LLVM's order, at either end of the class.
    let first = [0x7c01_u16, 0x7e00, 0xfc00, 0x8400, 0x8001, 0x8000, 0, 1, 0x0400, 0x7c00];
    let last = [0xfdff_u16, 0xffff, 0xfc00, 0xfbff, 0x83ff, 0x8000, 0, 0x03ff, 0x7bff, 0x7c00];
    let test = |class| {
        format!(
            "%m{class} = call <20 x i1> @llvm.is.fpclass(<20 x half> %x, i32 {})
             %b{class} = bitcast <20 x i1> %m{class} to i20
             %r{class} = zext i20 %b{class} to i32\n",
            1 << class
        )
    };
    let results: Vec<_> = (0..10).map(|class| format!("i32 %r{class}")).collect();
    let tests: String = (0..10).map(test).collect();
    let body = format!("%x = load <20 x half>, ptr addrspace(1) %in, align 2\n{tests}{}", stores(&results));
    check_llvm(&body, "", &[first, last], &(0..10).map(|class| 0x401_u32 << class).collect::<Vec<_>>());
}

#[test]
fn integer_powers() {
    let body = "%x = vector.load %out[%c0] : memref<8xf32>, vector<4xf32>
        %n = vector.load %in[%c0] : memref<4xi32>, vector<4xi32>
        %known = arith.constant dense<-5> : vector<4xi32>
        %a = math.fpowi %x, %n : vector<4xf32>, vector<4xi32>
        %b = math.fpowi %x, %known : vector<4xf32>, vector<4xi32>
        vector.store %a, %out[%c0] : memref<8xf32>, vector<4xf32>
        vector.store %b, %out[%c4] : memref<8xf32>, vector<4xf32>";
    let arguments = [buffer(&[0, 5, -3, i32::MIN]), buffer(&[0.5_f32, -3.0, 2.0, -1.0, 0.0, 0.0, 0.0, 0.0])];
    let expected = [1.0_f32, -243.0, 0.125, 1.0, 32.0, -1.0 / 243.0, 1.0 / 32.0, -1.0];
    check(&mlir("%in: memref<4xi32>, %out: memref<8xf32>", body), &arguments, &expected);
}

#[test]
fn a_sum_keeps_its_order_unless_it_may_be_reassociated() {
    let body = "%x = load <5 x float>, ptr addrspace(1) %in, align 4
        %ordered = call nnan float @llvm.vector.reduce.fadd(float 1.0, <5 x float> %x)
        %small = shufflevector <5 x float> %x, <5 x float> poison, <3 x i32> <i32 1, i32 3, i32 4>
        %any = call reassoc nsz float @llvm.vector.reduce.fmul(float 2.0, <3 x float> %small)
        %most = call float @llvm.vector.reduce.fmax(<5 x float> %x)";
    let x = [1e9_f32, 3.0, -1e9, 5.0, 7.0];
    let body = body.to_owned() + &stores(&["float %ordered", "float %any", "float %most"]);
    check_llvm(&body, "", &x, &[x.iter().fold(1.0, |sum, x| sum + x), 210.0, 1e9]);
}
