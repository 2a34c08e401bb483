//! Which functions stay functions, as subroutines or behind stack calls, and what they are named.

use std::cell::RefCell;

use genx_dialects::{
    FloatMode, Function,
    ir::{Attr, Op, Result, TypeKind},
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::result_types;
use crate::import::{
    kernel::Kernel,
    program::{Program, function_text, name_of},
    types::{GENERIC_SPACE, lane_type},
};

/// Leaves room in a vISA name for a number.
const LONGEST_NAME: usize = 48;

/// The source functions that are not inlined everywhere, in the order in which they were found.
#[derive(Default)]
pub struct Callees<'c> {
    /// By the source, and whether this is its translation for stack calls.
    names: RefCell<IndexMap<(Op<'c>, bool), String>>,
    traits: RefCell<FxHashMap<Op<'c>, Traits>>,
}

/// What a source function does, itself or through its direct calls.
#[derive(Clone, Copy, Default)]
struct Traits {
    is_recursive: bool,
    may_trap: bool,
}

impl<'c> Callees<'c> {
    /// The name under which `call` reaches `callee`, or `None` if it should be inlined.
    pub fn outline(&self, caller: &Kernel<'_, 'c>, call: Op<'c>, callee: Op<'c>) -> Result<'c, Option<String>> {
        let (program, traits) = (caller.program, self.traits(caller.program, callee));
        if is_marked_for_stack_calls(callee) || callee.blocks().is_empty() || traits.is_recursive {
            return self.address_of(program, call, callee).map(Some);
        }
        let (here, there) = (caller.function.float_mode().unwrap_or(FloatMode::DEFAULT), float_mode(callee)?);
        // Only an inlined callee can end the thread, know which lanes are on, and see what a pointer points to.
        let is_better_inlined = traits.may_trap || program.diverges || has_local_pointers(callee);
        let may_stay = !is_better_inlined && there.unwrap_or(FloatMode::DEFAULT) == here;
        let stays =
            there.is_some_and(|there| there != here) || (may_stay && callee.attribute::<()>("no_inline").is_some());
        // Inline assembly, in which our code reaches the finalizer, can add subroutines only to a kernel.
        Ok(stays.then(|| self.name(program, callee, caller.function.is_stack_function())))
    }

    /// The name of `function` as a stack function.
    pub fn address_of(&self, program: &Program<'c>, user: Op<'c>, function: Op<'c>) -> Result<'c, String> {
        let name = name_of(function);
        if function.blocks().is_empty() && !is_marked_for_stack_calls(function) {
            return Err(user.error(format_args!("cannot call `{name}`, which this module does not define")));
        }
        if function.blocks().is_empty() && name != identifier(&name) {
            return Err(user.error(format_args!("`{name}` is in another module, so its name must be an identifier")));
        }
        Ok(self.name(program, function, true))
    }

    /// The source, the kind and the name of the function that was found after `index` others.
    pub fn get(&self, index: usize) -> Option<(Op<'c>, bool, String)> {
        self.names.borrow().get_index(index).map(|(&(source, on_stack), name)| (source, on_stack, name.clone()))
    }

    fn name(&self, program: &Program<'c>, function: Op<'c>, on_stack: bool) -> String {
        let mut names = self.names.borrow_mut();
        if let Some(name) = names.get(&(function, on_stack)) {
            return name.clone();
        }
        let mut stem = identifier(&name_of(function));
        if !function.blocks().is_empty() {
            stem.truncate(LONGEST_NAME);
        }
        let is_free = |name: &String| {
            !names.values().any(|other| other == name)
                && !program.kernels.iter().any(|&kernel| name_of(kernel) == *name)
        };
        let numbered = (1..).map(|number| format!("{stem}_{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(is_free).expect("some number is free");
        names.insert((function, on_stack), name.clone());
        name
    }

    fn traits(&self, program: &Program<'c>, function: Op<'c>) -> Traits {
        *self.traits.borrow_mut().entry(function).or_insert_with(|| {
            let (mut reached, mut next, mut traits) = (IndexSet::from([function]), 0, Traits::default());
            while let Some(&caller) = reached.get_index(next) {
                for op in all_within(caller) {
                    let callee = op.name().ends_with(".call").then(|| program.symbol(op, "callee")).flatten();
                    traits.is_recursive |= callee == Some(function);
                    traits.may_trap |= matches!(op.name(), "llvm.intr.trap" | "llvm.intr.ubsantrap" | "cf.assert");
                    reached.extend(callee);
                }
                next += 1;
            }
            traits
        })
    }
}

fn all_within(op: Op<'_>) -> Vec<Op<'_>> {
    op.children().into_iter().flat_map(|child| [vec![child], all_within(child)].concat()).collect()
}

fn is_marked_for_stack_calls(function: Op) -> bool {
    let has = |key| function_text(function, key).is_some();
    Function(function).is_stack_function() || has("VCStackCall") || has("CMStackCall")
}

/// Whether a pointer that may be to private memory or to SLM crosses a call of `function`.
fn has_local_pointers(function: Op) -> bool {
    let arguments = Function(function).entry().arguments().into_iter().map(|argument| argument.ty());
    let mut pending: Vec<_> = arguments.chain(result_types(function)).collect();
    while let Some(ty) = pending.pop() {
        match lane_type(ty).kind() {
            TypeKind::Pointer(0 | GENERIC_SPACE) => return true,
            TypeKind::Struct(fields) => pending.extend(fields),
            TypeKind::Array(_, element) => pending.push(element),
            _ => {}
        }
    }
    false
}

fn identifier(name: &str) -> String {
    let start = if name.starts_with(|first: char| first.is_ascii_digit()) || name.is_empty() { "_" } else { "" };
    start.chars().chain(name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })).collect()
}

/// The mode that a source function asks for.
pub fn float_mode(function: Op<'_>) -> Result<'_, Option<FloatMode>> {
    if let Some(attribute) = function.attribute::<Attr>(Function::FLOAT_MODE) {
        return attribute
            .get()
            .map(Some)
            .ok_or_else(|| function.error("`genx.float_mode` must be a `#genx.float_mode`"));
    }
    let read = |text: String| {
        let unreadable = |_| function.error(format_args!("the float control must be a number, not `{text}`"));
        text.parse().map(FloatMode::from_control_bits).map_err(unreadable)
    };
    ["VCFloatControl", "CMFloatControl"].into_iter().find_map(|key| function_text(function, key)).map(read).transpose()
}
