//! The source module: its kernels, symbols and data layout.

use std::{cell::RefCell, rc::Rc};

use genx_dialects::ir::TypeLayout;

use super::function_text;
use crate::{import::types::check_nesting, prelude::*};

/// For LLVM IR that names none.
const DEFAULT_DATA_LAYOUT: &str = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64";
pub const DATA_LAYOUT: &str = "llvm.data_layout";
/// On a kernel of the source that is not to be compiled.
pub const LEFT_OUT: &str = "genx.left_out";

/// The kernels of a source module, each with its name in the binary.
pub fn source_kernels(module: Op<'_>) -> Vec<(Op<'_>, String)> {
    let source = SourceModule::of(module);
    source.kernels.iter().map(|&kernel| (kernel, source.kernel_name(kernel))).collect()
}

pub struct SourceModule<'c> {
    pub module: Op<'c>,
    /// What stands in it, or in a module within it.
    pub members: Vec<Op<'c>>,
    pub kernels: Vec<Op<'c>>,
    /// How many kernels have each name.
    namesakes: FxHashMap<String, usize>,
    /// By the module that holds them, and their name.
    symbols: FxHashMap<(Op<'c>, String), Op<'c>>,
    data_layout: String,
    /// A cache.
    layouts: RefCell<FxHashMap<Type<'c>, Option<Rc<TypeLayout>>>>,
}

impl<'c> SourceModule<'c> {
    pub fn of(module: Op<'c>) -> Self {
        let members = members(module);
        let data_layout = module.attribute(DATA_LAYOUT).filter(|text: &String| !text.is_empty());
        let mut kernels: Vec<_> = members.iter().copied().filter(|&op| is_kernel(op)).collect();
        let mut namesakes = FxHashMap::default();
        kernels.iter().for_each(|&kernel| *namesakes.entry(name_of(kernel)).or_default() += 1);
        kernels.retain(|kernel| kernel.attribute::<()>(LEFT_OUT).is_none());
        Self {
            module,
            kernels,
            namesakes,
            symbols: members.iter().map(|&op| ((op.block().parent(), name_of(op)), op)).collect(),
            members,
            data_layout: data_layout.unwrap_or_else(|| DEFAULT_DATA_LAYOUT.into()),
            layouts: RefCell::default(),
        }
    }

    /// The name of a kernel in the binary. Kernels that share one, as those that upstream outlines from one function do,
    /// are told apart by their modules.
    pub fn kernel_name(&self, kernel: Op<'c>) -> String {
        let (own, module) = (name_of(kernel), name_of(kernel.block().parent()));
        match self.namesakes[&own] {
            count if count == 1 || module.is_empty() => own,
            _ if module.starts_with(&own) => module,
            _ => format!("{module}_{own}"),
        }
    }

    /// The function or global that `user` calls or takes the address of.
    pub fn symbol(&self, user: Op<'c>) -> Option<Op<'c>> {
        let name = user.attribute(match user.name() {
            "func.call" | "llvm.call" | "genx.call" => "callee",
            "llvm.mlir.addressof" => "global_name",
            "memref.get_global" => "name",
            "func.constant" => "value",
            "genx.function_address" => "function",
            _ => return None,
        })?;
        let mut scope = user.block().parent();
        while !is_module(scope) {
            scope = scope.block().parent();
        }
        self.symbols.get(&(scope, name)).copied()
    }

    pub fn layout(&self, ty: Type<'c>) -> Checked<Rc<TypeLayout>> {
        let mut layouts = self.layouts.borrow_mut();
        if !layouts.contains_key(&ty) {
            check_nesting(ty)?;
        }
        let layout = layouts.entry(ty).or_insert_with(|| ty.layout(&self.data_layout).map(Rc::new));
        let unknown =
            || Refusal::unsupported(format_args!("{ty} has no little-endian layout under `{}`", self.data_layout));
        layout.clone().ok_or_else(unknown)
    }
}

pub fn name_of(symbol: Op) -> String {
    symbol.attribute("sym_name").unwrap_or_default()
}

pub fn is_function(symbol: Op) -> bool {
    symbol.name().ends_with(".func")
}

pub fn is_module(op: Op) -> bool {
    matches!(op.name(), "builtin.module" | "gpu.module")
}

fn members(module: Op<'_>) -> Vec<Op<'_>> {
    module.children().into_iter().flat_map(|op| if is_module(op) { members(op) } else { vec![op] }).collect()
}

pub fn is_kernel(op: Op) -> bool {
    let is_marked = [Function::KERNEL, "gpu.kernel"].iter().any(|name| op.attribute::<()>(name).is_some())
        || op.attribute::<Attr>("CConv").is_some_and(|convention| convention.to_string().contains("spir_kernel"))
        || function_text(op, "CMGenxMain").is_some();
    is_marked && matches!(op.name(), "func.func" | "gpu.func" | "llvm.func") && !op.blocks().is_empty()
}
