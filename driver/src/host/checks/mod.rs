//! Has host code tell the runtime of its failed assertions, and of the accesses that may be to device memory.

mod device_memory;

use std::collections::{HashMap, HashSet};

use genx_dialects::{
    Element,
    ir::{Builder, Op, OpState, Type, TypeKind, Use, Value},
};

use super::symbol;

/// The name and the type of each of the runtime's functions. The last two arguments are the file and the line.
const ACCESS: [&str; 2] = ["genxHostAccess", "!llvm.func<void (i64, ptr, i32)>"];
const ASSERT: [&str; 2] = ["genxHostAssert", "!llvm.func<void (i1, ptr, ptr, i32)>"];

pub fn insert<'c>(module: Op<'c>, b: &Builder<'c>) {
    module.children().into_iter().filter(|op| op.name() == "builtin.module").for_each(|inner| insert(inner, b));
    if [ACCESS, ASSERT].iter().any(|[name, _]| symbol(module, name).is_some()) {
        return;
    }
    ["arith", "llvm", "memref"].into_iter().for_each(|dialect| b.ir().load_dialect(dialect));
    let (mut ops, mut calls) = (vec![], Calls { module, b, declared: HashSet::new(), texts: HashMap::new() });
    add_host_ops(module, &mut ops);
    for Use { user, index } in device_memory::accesses(&ops) {
        // A mask's region holds only its one op.
        let op = Some(user.block().parent()).filter(|parent| parent.name() == "vector.mask").unwrap_or(user);
        let address = calls.address(user.operand(index), b.before(op));
        calls.call(op, ACCESS, vec![address]);
    }
    for op in ops {
        match op.name() {
            "cf.assert" => {
                let message = format!("assertion failed: {}", op.attribute::<String>("msg").unwrap_or_default());
                let message = calls.text(op, message);
                calls.call(op, ASSERT, vec![op.operand(0), message]);
                b.erase(op);
            }
            "llvm.intr.trap" | "llvm.intr.ubsantrap" => {
                let message = calls.text(op, "the host code traps".to_owned());
                calls.call(op, ASSERT, vec![calls.constant("false", Element::I1), message]);
            }
            _ => {}
        }
    }
}

fn add_host_ops<'c>(parent: Op<'c>, ops: &mut Vec<Op<'c>>) {
    for op in parent.children() {
        ops.push(op);
        if !op.name().starts_with("gpu.") && op.name() != "builtin.module" {
            add_host_ops(op, ops);
        }
    }
}

/// Builds calls of the runtime, and the symbols that they need.
struct Calls<'a, 'c> {
    module: Op<'c>,
    b: &'a Builder<'c>,
    declared: HashSet<&'static str>,
    /// The name of the global that holds each.
    texts: HashMap<String, String>,
}

impl<'c> Calls<'_, 'c> {
    fn call(&mut self, op: Op<'c>, [name, ty]: [&'static str; 2], mut arguments: Vec<Value<'c>>) {
        if self.declared.insert(name) {
            self.declare(self.state("llvm.func").attribute("function_type", self.ty(ty)), name);
        }
        let (file, line) = op.location().position().map(|at| (at.file, at.line)).unwrap_or_default();
        arguments.extend([self.text(op, file), self.constant(&format!("{line} : i32"), Element::I32)]);
        let call = self.state("llvm.call").operands(arguments).operands([]).with_segments();
        let call = call.attribute("callee", self.b.ir().symbol(name)).attribute("op_bundle_sizes", Vec::<i32>::new());
        self.b.create(call, &[]);
    }

    /// The address of a C string, before `op`.
    fn text(&mut self, op: Op<'c>, text: String) -> Value<'c> {
        if !self.texts.contains_key(&text) {
            let name = format!("genx.text.{}", self.texts.len());
            let linkage = self.b.ir().parse_attribute("#llvm.linkage<private>").expect("the dialect is loaded");
            let ty = self.ty(&format!("!llvm.array<{} x i8>", text.len() + 1));
            let global = self.state("llvm.mlir.global").attribute("global_type", ty).attribute("linkage", linkage);
            self.declare(global.attribute("value", format!("{text}\0")).unit("constant", true), &name);
            self.texts.insert(text.clone(), name);
        }
        let address =
            self.state("llvm.mlir.addressof").attribute("global_name", self.b.ir().symbol(&self.texts[&text]));
        self.b.before(op).create(address, &[self.ty("!llvm.ptr")]).result()
    }

    /// The address of a pointer, or of a memref's buffer, as an `i64`.
    fn address(&self, accessed: Value<'c>, b: &Builder<'c>) -> Value<'c> {
        let convert = |name, value, ty| b.create(self.state(name).operand(value), &[self.ty(ty)]).result();
        match accessed.ty().kind() {
            TypeKind::Pointer(_) => convert("llvm.ptrtoint", accessed, "i64"),
            _ => convert(
                "arith.index_cast",
                convert("memref.extract_aligned_pointer_as_index", accessed, "index"),
                "i64",
            ),
        }
    }

    fn constant(&self, value: &str, element: Element) -> Value<'c> {
        let (ir, constant) = (self.b.ir(), self.state("llvm.mlir.constant"));
        let value = ir.parse_attribute(value).expect("an integer");
        self.b.create(constant.attribute("value", value), &[ir.ty(element.scalar())]).result()
    }

    fn declare(&self, symbol: OpState<'c>, name: &str) {
        self.b.at_end(self.module.blocks()[0]).create(symbol.attribute("sym_name", name.to_owned()).with_region(), &[]);
    }

    fn state(&self, name: &'static str) -> OpState<'c> {
        OpState::new(self.b.ir(), name)
    }

    fn ty(&self, text: &str) -> Type<'c> {
        self.b.ir().parse_type(text).expect("the dialect is loaded")
    }
}
