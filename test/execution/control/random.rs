//! Random divergent programs. Each lane must end as if it had run the program alone.

use std::fmt::Write;

use fastrand::Rng;

use crate::harness::*;

/// The bits that decide the branches which all lanes take together.
const FLAGS: u32 = 0x5a3c_96e1;

fn step(x: u32, constant: u32) -> u32 {
    (x ^ x >> 3).wrapping_mul(5).wrapping_add(constant)
}

/// Runs `program` of `lanes` lanes. `expected` gives, for a lane's input, its result and what it adds to its counter.
fn check(seed: u64, program: impl Fn(usize) -> String, expected: impl Fn(u32) -> (u32, u32)) {
    let (lanes, device) = ([16, 8, 32, 12][seed as usize % 4], &Device::all()[seed as usize / 4 % Device::all().len()]);
    let kernel = compile(&program(lanes), device);
    let mut random = Rng::with_seed(seed);
    // Where all lanes agree, whole blocks are skipped.
    for input in [(0..lanes).map(|_| random.u32(..)).collect(), vec![random.u32(..); lanes]] {
        let results = kernel.run(&[value(FLAGS), buffer(&input), zeros::<u32>(lanes)]);
        let expected: (Vec<_>, Vec<_>) = input.iter().map(|&x| expected(x)).unzip();
        assert_eq!((results.get(1), results.get(2)), expected, "seed {seed}:\n{}", program(lanes));
    }
}

enum Statement {
    Step(u32),
    /// Adds the value to the counter in memory.
    Count,
    If {
        bit: u32,
        is_uniform: bool,
        arms: [Vec<Statement>; 2],
    },
    /// Runs once, and again for each 1 in the two bits from `bit` on.
    Loop {
        bit: u32,
        body: Vec<Statement>,
    },
}

fn statements(random: &mut Rng, depth: u32) -> Vec<Statement> {
    let statement = |_| match (random.u32(..if depth == 0 { 2 } else { 6 }), random.u32(..24)) {
        (0, _) => Statement::Step(random.u32(..1000)),
        (1, _) => Statement::Count,
        (2, bit) => Statement::Loop { bit, body: statements(random, depth - 1) },
        (kind, bit) => {
            Statement::If { bit, is_uniform: kind == 3, arms: [(); 2].map(|()| statements(random, depth - 1)) }
        }
    };
    (0..1 + depth.min(1)).map(statement).collect()
}

fn evaluate(program: &[Statement], state: (u32, u32)) -> (u32, u32) {
    program.iter().fold(state, |(x, count), statement| match statement {
        Statement::Step(constant) => (step(x, *constant), count),
        Statement::Count => (x, count.wrapping_add(x)),
        Statement::If { bit, is_uniform, arms } => {
            evaluate(&arms[usize::from(if *is_uniform { FLAGS } else { x } >> bit & 1 == 0)], (x, count))
        }
        Statement::Loop { bit, body } => (0..=x >> bit & 3).fold((x, count), |state, _| evaluate(body, state)),
    })
}

/// Writes `program` on the value `%x{input}`, and gives the number of its result.
fn print(program: &[Statement], mut input: usize, text: &mut String) -> usize {
    for statement in program {
        let n = text.len();
        let constant = |name: &str, value: u32| format!("%{name}{n} = arith.constant dense<{value}> : V\n");
        match statement {
            Statement::Step(value) => {
                _ = writeln!(
                    text,
                    "{}%s{n} = arith.shrui %x{input}, %three : V\n %m{n} = arith.xori %s{n}, %x{input} : V
                 %p{n} = arith.muli %m{n}, %five : V\n %x{n} = arith.addi %p{n}, %k{n} : V",
                    constant("k", *value)
                )
            }
            Statement::Count => {
                _ = writeln!(
                    text,
                    "%old{n} = vector.load %counts[%start] : MEMREF, V\n %new{n} = arith.addi %old{n}, %x{input} : V
                     vector.store %new{n}, %counts[%start] : MEMREF, V"
                );
                continue;
            }
            Statement::If { bit, is_uniform, arms } => {
                let yielding = if *is_uniform { "scf.yield" } else { "genx.yield" };
                *text += &if *is_uniform {
                    format!(
                        "%k{n} = arith.constant {bit} : i32\n %s{n} = arith.shrui %flags, %k{n} : i32
                         %c{n} = arith.trunci %s{n} : i32 to i1\n %x{n} = scf.if %c{n} -> V {{\n"
                    )
                } else {
                    constant("k", *bit)
                        + &format!(
                            "%s{n} = arith.shrui %x{input}, %k{n} : V\n %c{n} = arith.trunci %s{n} : V to MASK
                             %x{n} = genx.simd_if %c{n} : MASK -> V {{\n"
                        )
                };
                for (arm, end) in arms.iter().zip(["} else {", "}"]) {
                    let result = print(arm, input, text);
                    _ = writeln!(text, "{yielding} %x{result} : V\n{end}");
                }
            }
            Statement::Loop { bit, body } => {
                let inner = n + 1;
                _ = writeln!(
                    text,
                    "{}%s{n} = arith.shrui %x{input}, %k{n} : V\n %rounds{n} = arith.andi %s{n}, %three : V
                     %x{n}, %unused{n} = genx.simd_loop (%x{input}, %rounds{n} : V, V) -> V, V {{
                     ^round(%x{inner}: V, %left{n}: V):",
                    constant("k", *bit)
                );
                let result = print(body, inner, text);
                _ = writeln!(
                    text,
                    "%c{n} = arith.cmpi uge, %left{n}, %one : V\n %less{n} = arith.subi %left{n}, %one : V
                     genx.repeat %c{n} : MASK, %x{result}, %less{n} : V, V\n}}"
                );
            }
        }
        input = n;
    }
    input
}

#[test]
fn structured_ops_nest_in_any_way() {
    for seed in 0..32 {
        let program = statements(&mut Rng::with_seed(seed), 2 + u32::from(seed % 5 == 0));
        let mut text = "func.func @k(%flags: i32, %values: MEMREF, %counts: MEMREF) attributes {genx.kernel} {
            %start = arith.constant 0 : index\n %one = arith.constant dense<1> : V
            %three = arith.constant dense<3> : V\n %five = arith.constant dense<5> : V
            %x0 = vector.load %values[%start] : MEMREF, V\n"
            .to_owned();
        let result = print(&program, 0, &mut text);
        _ = writeln!(text, "vector.store %x{result}, %values[%start] : MEMREF, V\n return }}");
        let sized = |lanes| {
            let text = text.replace("MEMREF", &format!("memref<{lanes}xi32>"));
            text.replace("MASK", &format!("vector<{lanes}xi1>")).replace('V', &format!("vector<{lanes}xi32>"))
        };
        check(seed, sized, |x| evaluate(&program, (x, 0)));
    }
}

/// A block that goes to `taken` if a bit is set, and else to `otherwise`, which comes later.
struct Block {
    constant: u32,
    bit: u32,
    is_uniform: bool,
    taken: usize,
    otherwise: usize,
}

/// A lane that has been through this many blocks takes no more branches, so that every loop ends.
const FUEL: u32 = 20;

/// As CM's front end writes SIMD control flow: the counter is a variable, and the value goes through phis.
fn print_blocks(blocks: &[Block], lanes: usize) -> String {
    let mut text = "declare i1 @llvm.genx.simdcf.any.vLANESi1(MASK)
        define spir_kernel void @k(i32 %flags, ptr addrspace(1) %values, ptr addrspace(1) %counts) {
        start:\n %count = alloca V\n store V zeroinitializer, ptr %count\n %input = load V, ptr addrspace(1) %values
        br label %b0\n"
        .to_owned();
    for n in 0..=blocks.len() {
        let edges = blocks.iter().enumerate().flat_map(|(from, block)| [(from, block.taken), (from, block.otherwise)]);
        let incoming = edges.filter(|&(_, to)| to == n).map(|(from, _)| format!("[%y{from}, %b{from}]"));
        let incoming: Vec<_> = incoming.chain((n == 0).then(|| "[%input, %start]".to_owned())).collect();
        let x =
            if incoming.is_empty() { "freeze V undef".to_owned() } else { format!("phi V {}", incoming.join(", ")) };
        _ = writeln!(text, "b{n}:\n %x{n} = {x}\n %old{n} = load V, ptr %count");
        let Some(Block { constant, bit, is_uniform, taken, otherwise }) = blocks.get(n) else { break };
        _ = writeln!(
            text,
            "%s{n} = lshr V %x{n}, splat (i32 3)\n %m{n} = xor V %s{n}, %x{n}\n %p{n} = mul V %m{n}, splat (i32 5)
             %y{n} = add V %p{n}, splat (i32 {constant})
             %new{n} = add V %old{n}, splat (i32 1)\n store V %new{n}, ptr %count"
        );
        text += &if *is_uniform {
            format!("%t{n} = lshr i32 %flags, {bit}\n %c{n} = trunc i32 %t{n} to i1\n")
        } else {
            format!(
                "%t{n} = lshr V %y{n}, splat (i32 {bit})\n %set{n} = trunc V %t{n} to MASK
                 %fresh{n} = icmp ult V %new{n}, splat (i32 {FUEL})\n %both{n} = and MASK %set{n}, %fresh{n}
                 %c{n} = call i1 @llvm.genx.simdcf.any.vLANESi1(MASK %both{n})\n"
            )
        };
        _ = writeln!(text, "br i1 %c{n}, label %b{taken}, label %b{otherwise}");
    }
    let last = blocks.len();
    _ = writeln!(
        text,
        "store V %x{last}, ptr addrspace(1) %values\n store V %old{last}, ptr addrspace(1) %counts\n ret void }}"
    );
    text.replace("MASK", "<LANES x i1>").replace('V', "<LANES x i32>").replace("LANES", &lanes.to_string())
}

#[test]
fn the_branches_of_cm_may_lead_anywhere() {
    for seed in 0..32 {
        let (mut random, count) = (Rng::with_seed(seed), 6);
        let block = |number: usize| {
            let (taken, otherwise) = (random.usize(..=count), random.usize(number + 1..=count.min(number + 2)));
            let is_uniform = taken > number && random.u32(..3) == 0;
            Block { constant: random.u32(..1000), bit: random.u32(..24), is_uniform, taken, otherwise }
        };
        let blocks: Vec<_> = (0..count).map(block).collect();
        let alone = |mut x| {
            let (mut at, mut visited) = (0, 0);
            while let Some(block) = blocks.get(at) {
                (x, visited) = (step(x, block.constant), visited + 1);
                let is_taken = if block.is_uniform {
                    FLAGS >> block.bit & 1 == 1
                } else {
                    x >> block.bit & 1 == 1 && visited < FUEL
                };
                at = if is_taken { block.taken } else { block.otherwise };
            }
            (x, visited)
        };
        check(seed, |lanes| print_blocks(&blocks, lanes), alone);
    }
}
