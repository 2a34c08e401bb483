//! The fuzzer's quick run, and checks that the fuzzer itself reaches far and shrinks what it finds.

use std::{
    collections::BTreeSet,
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use genx_fuzz::{Finding, Inputs, Target, repository, shrink};

/// Not the lit tests, so that adding one does not change what a seed gives.
const CORPUS: [&str; 5] = [
    "test/fuzz/corpus",
    "examples",
    "benchmark/kernels/esimd_fir",
    "benchmark/kernels/saxpy",
    "benchmark/kernels/histogram",
];

/// Saves a kernel that a test has compiled in the folder `GENX_SAVE_CORPUS`, for `genx-fuzz --corpus`.
pub fn offer_to_corpus(source: &str) {
    let Some(folder) = env::var_os("GENX_SAVE_CORPUS") else { return };
    // Many tests compile one kernel for many sizes, and one of those is enough.
    let mut hasher = DefaultHasher::new();
    let words = source.split(|letter: char| !letter.is_ascii_alphabetic());
    words.filter(|word| word.len() > 2).collect::<BTreeSet<_>>().hash(&mut hasher);
    let name = format!("{:016x}.{}", hasher.finish(), if source.contains("define ") { "ll" } else { "mlir" });
    fs::create_dir_all(&folder).and_then(|()| fs::write(Path::new(&folder).join(name), source)).unwrap();
}

fn inputs(target: &'static Target) -> Inputs {
    Inputs::new(target, &CORPUS.map(|folder| repository().join(folder))).unwrap()
}

/// Nothing may be found, and some cases must be refused and some must get through.
fn fuzz(name: &str, cases: u64) {
    let target = Target::by_name(name).unwrap();
    let inputs = inputs(target);
    let run = |seed| {
        let input = inputs.get(seed);
        let explain = |finding| panic!("seed {seed}: {finding:#?}\n{}", String::from_utf8_lossy(&input));
        target.run(seed, &input).unwrap_or_else(explain)
    };
    let reached: BTreeSet<_> = (0..cases).map(run).collect();
    assert!(reached.contains("refused") && reached.contains(target.stages.last().unwrap()), "only {reached:?}");
}

macro_rules! quick {
    ($($target:ident: $cases:literal,)*) => { $(#[test] fn $target() { fuzz(stringify!($target), $cases) })* };
}

quick! {
    mlir: 100,
    llvm: 60,
    bytecode: 60,
    bitcode: 60,
    spirv: 100,
    passes: 100,
    visa: 1000,
    assembly: 100,
    zebin: 300,
    machine: 300,
    options: 500,
    npy: 300,
    runtime: 1000,
}

/// Each file is named `TARGET-SEED`, as the fuzzer saves it.
#[test]
fn the_hard_cases_get_clear_answers() {
    for entry in fs::read_dir(repository().join("test/fuzz/cases")).unwrap() {
        let path = entry.unwrap().path();
        let (target, seed) = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap();
        let outcome = Target::by_name(target).unwrap().run(seed.parse().unwrap(), &fs::read(&path).unwrap());
        assert!(outcome.is_ok(), "{}: {outcome:#?}", path.display());
    }
}

#[test]
fn a_seed_always_gives_the_same_input() {
    let [first, second] = [(); 2].map(|()| inputs(Target::by_name("llvm").unwrap()));
    assert_eq!(first.get(7), second.get(7));
    assert_ne!(first.get(7), first.get(8));
}

#[test]
fn findings_that_differ_in_numbers_and_names_have_one_cause() {
    let cause = |message| Finding::new("panic", message).cause;
    assert_eq!(cause("`a` has 3 lanes"), cause("`b` has 45 lanes\nand more"));
    assert_ne!(cause("`a` has 3 lanes"), cause("`a` has no type"));
}

#[test]
fn shrinking_keeps_only_what_the_fault_needs() {
    let fails = |text: &[u8]| text.contains(&b'X') && text.contains(&b'Y');
    assert_eq!(shrink(b"one\ntwo X three\nfour\nfive, Y\nsix\n", 100, fails), b"X Y\n");
}
