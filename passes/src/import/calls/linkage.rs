//! Which functions stay functions, as subroutines or behind stack calls, and what they are named.

use std::{cell::RefCell, rc::Rc};

use genx_diagnostics::limits;
use genx_dialects::{
    FloatMode, Function,
    ir::{Attr, Op, Result, TypeKind},
};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::result_types;
use crate::import::{
    kernel::Kernel,
    program::{Program, all_within, function_text, identifier, name_of},
    reach::Setting,
    traps,
    types::{GENERIC_SPACE, lane_type},
};

/// Leaves room in a vISA name for a number.
const LONGEST_NAME: usize = 48;

/// The source functions that are not inlined everywhere, in the order in which they were found.
#[derive(Default)]
pub struct Callees<'c> {
    names: RefCell<IndexMap<Version<'c>, String>>,
    bodies: RefCell<FxHashMap<Op<'c>, Rc<Body<'c>>>>,
    traits: RefCell<FxHashMap<Op<'c>, Traits>>,
    /// What [`Self::inlined_ops`] has found, by the caller and the function.
    sizes: RefCell<FxHashMap<[Op<'c>; 2], usize>>,
}

/// What a source function holds.
struct Body<'c> {
    ops: usize,
    /// Each direct call, with its callee.
    calls: Vec<(Op<'c>, Op<'c>)>,
    may_trap: bool,
}

/// One translation of a source function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Version<'c> {
    pub source: Op<'c>,
    pub on_stack: bool,
    pub setting: Setting<'c>,
}

impl<'c> Version<'c> {
    fn new(program: &Program<'c>, source: Op<'c>, on_stack: bool, callers: &Setting<'c>) -> Self {
        let setting = match program.reach(source) {
            _ if source.blocks().is_empty() => Setting::default(),
            reach if callers.addressed.contains(&source) => reach.narrow(&program.setting_of_all_kernels()),
            reach => reach.narrow(callers),
        };
        Self { source, on_stack, setting }
    }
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
        let program = caller.program;
        if self.needs_stack(program, callee) {
            return self.stack_function(program, call, callee, &caller.setting).map(Some);
        }
        // Inline assembly, in which our code reaches the finalizer, can add subroutines only to a kernel.
        let version = || Version::new(program, callee, caller.function.is_stack_function(), &caller.setting);
        Ok(self.stays(caller, callee)?.then(|| self.name(program, version())))
    }

    /// How many ops `function` brings into `caller`, `depth` calls down. Calls can multiply them without bound, so they
    /// are counted before any is made.
    pub fn inlined_ops(&self, caller: &Kernel<'_, 'c>, function: Op<'c>, depth: usize) -> Result<'c, usize> {
        let key = [caller.function.0, function];
        if let Some(&count) = self.sizes.borrow().get(&key) {
            return Ok(count);
        }
        let body = self.body(caller.program, function);
        let mut count = body.ops;
        for &(call, callee) in &body.calls {
            if !self.needs_stack(caller.program, callee) && !self.stays(caller, callee)? {
                limits::CALL_NESTING.check(depth + 1).map_err(|limit| call.error(limit))?;
                count = count.saturating_add(self.inlined_ops(caller, callee, depth + 1)?);
            }
        }
        self.sizes.borrow_mut().insert(key, count);
        Ok(count)
    }

    fn needs_stack(&self, program: &Program<'c>, callee: Op<'c>) -> bool {
        is_marked_for_stack_calls(callee) || callee.blocks().is_empty() || self.traits(program, callee).is_recursive
    }

    /// Whether a callee that needs no stack is still a function of its own.
    fn stays(&self, caller: &Kernel<'_, 'c>, callee: Op<'c>) -> Result<'c, bool> {
        let traits = self.traits(caller.program, callee);
        let (here, there) = (caller.function.float_mode().unwrap_or(FloatMode::DEFAULT), float_mode(callee)?);
        // Only an inlined callee can end the thread, know which lanes are on, and see what a pointer points to.
        let is_better_inlined = traits.may_trap || caller.diverges || has_local_pointers(callee);
        let may_stay = !is_better_inlined && there.unwrap_or(FloatMode::DEFAULT) == here;
        Ok(there.is_some_and(|there| there != here) || (may_stay && callee.attribute::<()>("no_inline").is_some()))
    }

    /// The name of `function` as a stack function that any kernel may call.
    pub fn address_of(&self, program: &Program<'c>, user: Op<'c>, function: Op<'c>) -> Result<'c, String> {
        self.stack_function(program, user, function, &program.setting_of_all_kernels())
    }

    fn stack_function(
        &self,
        program: &Program<'c>,
        user: Op<'c>,
        function: Op<'c>,
        callers: &Setting<'c>,
    ) -> Result<'c, String> {
        let name = name_of(function);
        if is_undefined(function) {
            return Err(user.error(format_args!("cannot call `{name}`, which this module does not define")));
        }
        if function.blocks().is_empty() && name != identifier(&name) {
            return Err(user.error(format_args!("`{name}` is in another module, so its name must be an identifier")));
        }
        if function.blocks().is_empty() && name.len() > genx_visa::LONGEST_SYMBOL {
            let most = genx_visa::LONGEST_SYMBOL;
            return Err(user.error(format_args!("the name of a function in another module has at most {most} bytes")));
        }
        Ok(self.name(program, Version::new(program, function, true, callers)))
    }

    /// The function that was found after `index` others, and its name.
    pub fn get(&self, index: usize) -> Option<(Version<'c>, String)> {
        self.names.borrow().get_index(index).map(|(version, name)| (version.clone(), name.clone()))
    }

    fn name(&self, program: &Program<'c>, version: Version<'c>) -> String {
        let (mut names, function) = (self.names.borrow_mut(), version.source);
        if let Some(name) = names.get(&version) {
            return name.clone();
        }
        let (is_defined, is_addressed) = (!function.blocks().is_empty(), version.setting.addressed.contains(&function));
        let mut stem = identifier(&name_of(function));
        if is_defined {
            // `fcall` takes a bare name, where `faddr` takes a string.
            if version.on_stack && !is_addressed && genx_visa::is_reserved(&stem) {
                stem.insert(0, '_');
            }
            stem.truncate(LONGEST_NAME);
        }
        let is_free = |name: &String| {
            !names.values().any(|other| other == name)
                && !program.kernels.iter().any(|&kernel| program.kernel_name(kernel) == *name)
                && (*name == name_of(function) || program.globals.claim(name))
        };
        let numbered = (1..).map(|number| format!("{stem}_{number}"));
        // The version whose address is taken has a symbol, so the plain name is kept for it.
        let is_kept = is_defined && !is_addressed && program.setting_of_all_kernels().addressed.contains(&function);
        let plain = (!is_kept).then(|| stem.clone());
        let name = plain.into_iter().chain(numbered).find(is_free).expect("some number is free");
        names.insert(version, name.clone());
        name
    }

    fn body(&self, program: &Program<'c>, function: Op<'c>) -> Rc<Body<'c>> {
        let read = || {
            let ops = all_within(function);
            let calls = ops.iter().filter(|op| op.name().ends_with(".call"));
            Rc::new(Body {
                calls: calls.filter_map(|&call| Some((call, program.symbol(call, "callee")?))).collect(),
                may_trap: traps::is_fatal(function) || ops.iter().copied().any(traps::may_trap),
                ops: ops.len(),
            })
        };
        Rc::clone(self.bodies.borrow_mut().entry(function).or_insert_with(read))
    }

    fn traits(&self, program: &Program<'c>, function: Op<'c>) -> Traits {
        *self.traits.borrow_mut().entry(function).or_insert_with(|| {
            let (mut reached, mut next, mut traits) = (IndexSet::from([function]), 0, Traits::default());
            while let Some(&caller) = reached.get_index(next) {
                let body = self.body(program, caller);
                traits.is_recursive |= body.calls.iter().any(|&(_, callee)| callee == function);
                traits.may_trap |= body.may_trap;
                reached.extend(body.calls.iter().map(|&(_, callee)| callee));
                next += 1;
            }
            traits
        })
    }
}

/// Whether neither this module defines `function`, nor another is said to.
pub fn is_undefined(function: Op) -> bool {
    function.blocks().is_empty() && !is_marked_for_stack_calls(function)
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
