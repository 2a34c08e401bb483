//! The name of each function and global once the modules are one, and which of those that share a name counts.

use genx_diagnostics::Diagnostic;
use rspirv::{
    dr::Operand,
    spirv::{Decoration, LinkageType, Op},
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Id, Module};

pub struct Symbol {
    pub name: String,
    pub strength: Strength,
    /// Whether another symbol stands for it.
    pub is_superseded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Declared,
    /// Any one of several definitions will do.
    Weak,
    Defined,
}

/// For each module, its symbols by their ids.
pub fn link(modules: &[Module]) -> Result<Vec<FxHashMap<Id, Symbol>>, Diagnostic> {
    let kernels = FxHashSet::from_iter(modules.iter().flat_map(Module::entry_points).map(|entry| entry.name));
    let mut symbols = Vec::from_iter(modules.iter().map(|_| FxHashMap::<Id, Symbol>::default()));
    let (mut owners, mut locals) = (FxHashMap::<String, (usize, Id)>::default(), vec![]);
    for (index, module) in modules.iter().enumerate() {
        for (number, id) in symbol_ids(module) {
            let Some((name, strength)) = linkage(module, id, &kernels) else {
                locals.push((index, id));
                continue;
            };
            let rival = owners.get(&name).and_then(|&(module, id)| symbols[module].get_mut(&id));
            let is_superseded = rival.as_ref().is_some_and(|rival| rival.strength >= strength);
            match rival {
                Some(rival) if rival.strength.min(strength) == Strength::Defined => {
                    let other = &modules[owners[&name].0].name;
                    return Err(module.error(number, format!("`{name}` is already defined in {other}")));
                }
                Some(rival) => rival.is_superseded = !is_superseded,
                None => {}
            }
            owners.extend((!is_superseded).then(|| (name.clone(), (index, id))));
            symbols[index].insert(id, Symbol { name, strength, is_superseded });
        }
    }
    for (index, id) in locals {
        let given = modules[index].annotated_by(id, Op::Name).map(|name| name.text(1));
        let mut name =
            given.filter(|name| !name.is_empty() && !name.starts_with("llvm.")).unwrap_or("unnamed").to_owned();
        while owners.contains_key(&name) {
            name = format!("{name}.{index}.{id}");
        }
        owners.insert(name.clone(), (index, id));
        symbols[index].insert(id, Symbol { name, strength: Strength::Defined, is_superseded: false });
    }
    Ok(symbols)
}

/// The functions and globals, with the numbers of their instructions.
fn symbol_ids(module: &Module) -> impl Iterator<Item = (usize, Id)> {
    let mut is_in_function = false;
    module.instructions.iter().enumerate().filter_map(move |(number, instruction)| {
        let opcode = instruction.opcode;
        is_in_function = opcode == Op::Function || is_in_function && opcode != Op::FunctionEnd;
        let is_global = matches!(opcode, Op::Variable | Op::UntypedVariableKHR) && !is_in_function;
        (is_global || opcode == Op::Function).then_some((number, instruction.id))
    })
}

/// The name that other modules and the host know a symbol by.
fn linkage(module: &Module, id: Id, kernels: &FxHashSet<String>) -> Option<(String, Strength)> {
    if let Some(entry) = module.annotated_by(id, Op::EntryPoint) {
        return Some((entry.text(2).to_owned(), Strength::Defined));
    }
    if let Some([_, _, Operand::BuiltIn(name)]) = module.annotation(id, Decoration::BuiltIn).map(|it| &it.operands[..])
    {
        return Some((format!("__spirv_BuiltIn{name:?}"), Strength::Declared));
    }
    let linkage = module.annotation(id, Decoration::LinkageAttributes)?;
    let strength = match linkage.operands.get(3) {
        Some(Operand::LinkageType(LinkageType::Import)) => Strength::Declared,
        Some(Operand::LinkageType(LinkageType::Export)) => Strength::Defined,
        _ => Strength::Weak,
    };
    // An entry point only calls the function that has its body, and its name too.
    let name = linkage.text(2);
    (!name.is_empty() && !kernels.contains(name)).then(|| (name.to_owned(), strength))
}
