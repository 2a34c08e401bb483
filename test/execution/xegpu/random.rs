//! Random workgroup-level programs with random layouts, against the same program without layouts on one thread.

use fastrand::Rng;

use super::*;

const MEMORY: &str = "memref<64x64xi32>";
const SUBGROUPS: usize = 8;

#[derive(Clone)]
struct Tile {
    name: String,
    sizes: [usize; 2],
}

fn ty([rows, columns]: [usize; 2]) -> String {
    format!("vector<{rows}x{columns}xi32>")
}

/// Draws the same numbers whether or not it `has_layouts`.
struct Generator {
    random: Rng,
    has_layouts: bool,
    text: String,
    tiles: Vec<Tile>,
}

impl Generator {
    fn size(&mut self) -> usize {
        8 << self.random.usize(..3)
    }

    /// Along each dimension a subgroup has one tile, two in turn, or all.
    fn layout(&mut self, sizes: [usize; 2]) -> Option<String> {
        let down = 1 << self.random.usize(..4);
        let parts = [down, SUBGROUPS / down];
        // The verifier lets no layout have both turns and shared tiles.
        let takes_turns = self.random.bool();
        let counts = parts.map(|own| [own, if takes_turns { 2 * own } else { 1 }][self.random.usize(..2)]);
        let tile = [0, 1].map(|at| (sizes[at] / counts[at]).max(1));
        let order = if self.random.bool() { [0, 1] } else { [1, 0] };
        self.has_layouts.then(|| format!("#xegpu.layout<sg_layout = {parts:?}, sg_data = {tile:?}, order = {order:?}>"))
    }

    /// Half of the ops leave their layout to be found.
    fn attribute(&mut self, sizes: [usize; 2]) -> String {
        let (layout, is_stated) = (self.layout(sizes), self.random.bool());
        layout.filter(|_| is_stated).map(|layout| format!("{{layout_result_0 = {layout}}}")).unwrap_or_default()
    }

    fn define(&mut self, code: &str) -> String {
        let name = format!("%v{}", self.text.len());
        self.text += &format!("{name} = {code}\n");
        name
    }

    /// In `code`, `$L` stands for the attribute and `$T` for the type.
    fn tile(&mut self, sizes: [usize; 2], code: &str) -> Tile {
        let code = code.replace("$L", &self.attribute(sizes)).replace("$T", &ty(sizes));
        Tile { name: self.define(&code), sizes }
    }

    /// A block with its offsets, and its type.
    fn block(&mut self, memory: &str, sizes @ [rows, columns]: [usize; 2]) -> (String, String) {
        let layout = self.layout(sizes).map(|layout| format!(", {layout}")).unwrap_or_default();
        let ty = format!("!xegpu.tensor_desc<{rows}x{columns}xi32{layout}>");
        let block = self.define(&format!("xegpu.create_nd_tdesc {memory} : {MEMORY} -> {ty}"));
        (format!("{block}{:?}", [0, 1].map(|_| 4 * self.random.usize(..4))), ty)
    }

    fn store(&mut self, tile: &Tile, memory: &str) {
        let (block, block_type) = self.block(memory, tile.sizes);
        self.text += &format!("xegpu.store_nd {}, {block} : {}, {block_type}\n", tile.name, ty(tile.sizes));
    }

    /// An earlier tile of these sizes, or a new one.
    fn operand(&mut self, sizes @ [rows, columns]: [usize; 2]) -> Tile {
        let earlier = self.random.choice(Vec::from_iter(self.tiles.iter().filter(|tile| tile.sizes == sizes).cloned()));
        match (self.random.usize(..7), earlier) {
            (0..3, Some(tile)) => tile,
            (3, _) => {
                let numbers =
                    Vec::from_iter((0..rows).map(|_| Vec::from_iter((0..columns).map(|_| self.random.i8(..)))));
                self.tile(sizes, &format!("arith.constant $L dense<{numbers:?}> : $T"))
            }
            (4, _) => {
                let steps = self.define(&format!("vector.step : vector<{columns}xindex>"));
                let row = self
                    .define(&format!("arith.index_cast {steps} : vector<{columns}xindex> to vector<{columns}xi32>"));
                self.tile(sizes, &format!("vector.broadcast {row} $L : vector<{columns}xi32> to $T"))
            }
            (choice, _) => {
                let (block, ty) = self.block(if choice == 5 { "%scratch" } else { "%in" }, sizes);
                Tile { name: self.define(&format!("xegpu.load_nd {block} : {ty} -> {}", self::ty(sizes))), sizes }
            }
        }
    }

    fn reduce_and_spread(&mut self, Tile { name, sizes }: &Tile) -> Tile {
        let (along, kind) = (self.random.usize(..2), ["add", "maxsi", "xor"][self.random.usize(..3)]);
        let (kept, other) = (sizes[1 - along], self.size());
        let start = self.define(&format!("arith.constant dense<3> : vector<{kept}xi32>"));
        let reduced = self.define(&format!(
            "vector.multi_reduction <{kind}>, {name}, {start} [{along}] : {} to vector<{kept}xi32>",
            ty(*sizes)
        ));
        let spread = self.tile([other, kept], &format!("vector.broadcast {reduced} $L : vector<{kept}xi32> to $T"));
        let other = self.operand(spread.sizes).name;
        self.tile(spread.sizes, &format!("arith.subi {}, {other} $L : $T", spread.name))
    }

    fn product(&mut self, left: &Tile) -> Tile {
        let columns = self.size();
        let (right, sum) = (self.operand([left.sizes[1], columns]), self.operand([left.sizes[0], columns]));
        let [(x, of_x), (y, of_y)] = [left, &right].map(|Tile { name, sizes }| {
            let bytes = ty(*sizes).replace("i32", "i8");
            (self.define(&format!("arith.trunci {name} : {} to {bytes}", ty(*sizes))), bytes)
        });
        self.tile(sum.sizes, &format!("xegpu.dpas {x}, {y}, {} $L : {of_x}, {of_y}, $T -> $T", sum.name))
    }

    fn repeat(&mut self, Tile { name: start, sizes }: Tile) -> Tile {
        let (name, known, ty) = (format!("%loop{}", self.text.len()), self.tiles.len(), ty(sizes));
        self.text +=
            &format!("{name} = scf.for {name}_i = %c0 to %c2 step %c1 iter_args({name}_x = {start}) -> {ty} {{\n");
        let inner = self.step(Tile { name: format!("{name}_x"), sizes });
        let next = if inner.sizes == sizes { inner } else { self.operand(sizes) };
        self.text += &format!("scf.yield {} : {ty}\n}}\n", next.name);
        self.tiles.truncate(known);
        Tile { name, sizes }
    }

    fn step(&mut self, tile: Tile) -> Tile {
        self.tiles.push(tile.clone());
        let (x, sizes @ [rows, columns], own) = (&tile.name, tile.sizes, ty(tile.sizes));
        match self.random.usize(..12) {
            0 => self.tile([columns, rows], &format!("vector.transpose {x}, [1, 0] $L : {own} to $T")),
            1 => self.tile([columns, rows], &format!("vector.shape_cast {x} $L : {own} to $T")),
            2 => self.reduce_and_spread(&tile),
            3 => self.product(&tile),
            4 => self.repeat(tile),
            5 => {
                let [height, width] = sizes.map(|size| {
                    let bound = self.random.usize(..size);
                    self.define(&format!("arith.constant {bound} : index"))
                });
                let (masks, other) = (own.replace("i32", "i1"), self.operand(sizes).name);
                let mask = self.define(&format!("vector.create_mask {height}, {width} : {masks}"));
                self.tile(sizes, &format!("arith.select {mask}, {other}, {x} $L : {masks}, $T"))
            }
            6 => {
                let offsets = [0, 1].map(|at| self.random.usize(..=sizes[at] - 8));
                let place = format!("offsets = {offsets:?}, strides = [1, 1]");
                let part = self.define(&format!(
                    "vector.extract_strided_slice {x} {{{place}, sizes = [8, 8]}} : {own} to {}",
                    ty([8, 8])
                ));
                let whole = self.operand([rows, 32]).name;
                self.tile(
                    [rows, 32],
                    &format!("vector.insert_strided_slice {part}, {whole} {{{place}}} : {} into $T", ty([8, 8])),
                )
            }
            7 => match (self.layout(sizes), self.layout(sizes)) {
                (Some(from), Some(to)) => self.tile(
                    sizes,
                    &format!("xegpu.convert_layout {x} <{{input_layout = {from}, target_layout = {to}}}> : $T"),
                ),
                _ => self.tile(sizes, &format!("arith.ori {x}, {x} : $T")),
            },
            8 => {
                self.store(&tile, "%scratch");
                tile
            }
            choice => {
                let other = self.operand(sizes).name;
                self.tile(sizes, &format!("arith.{} {x}, {other} $L : $T", ["addi", "muli", "xori"][choice % 3]))
            }
        }
    }
}

fn program(seed: u64, has_layouts: bool) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), has_layouts, text: String::new(), tiles: vec![] };
    let sizes = [generator.size(), generator.size()];
    let first = generator.operand(sizes);
    let last = (0..6).fold(first, |tile, _| generator.step(tile));
    generator.store(&last, "%out");
    mlir(&format!("%in: {MEMORY}, %scratch: {MEMORY}, %out: {MEMORY}"), &generator.text)
}

#[test]
fn layouts_change_no_result_and_leave_no_race() {
    let numbers = dwords(2 * 64 * 64);
    let arguments = [buffer(&numbers[..64 * 64]), buffer(&numbers[64 * 64..]), zeros::<u32>(64 * 64)];
    for seed in 0..seeds(12) {
        let (dealt, plain) = (program(seed, true), program(seed, false));
        let expected = compile(&plain, device("pvc")).run(&arguments);
        let kernel = compile_for(&dealt, at_level(OpLevel::Workgroup)).threads([SUBGROUPS as u32, 1, 1]).checked();
        let results = kernel.try_run(&arguments).unwrap_or_else(|fault| panic!("{fault}\n{}", numbered(&dealt)));
        assert!(results.findings().is_empty(), "{:#?}\n{}", results.findings(), numbered(&dealt));
        assert!([1, 2].iter().all(|&at| results.get::<u32>(at) == expected.get::<u32>(at)), "seed {seed}:\n{dealt}");
    }
}
