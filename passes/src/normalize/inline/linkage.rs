//! Which callees stay functions, as subroutines or behind stack calls, and which callers share one.

use genx_dialects::{FloatMode, Symbol};
use indexmap::IndexMap;

use crate::{normalize::NO_INLINE, planning::graph::Graph, prelude::*};

/// What the kernel that runs a function means for the function's code. No other kernel may shape that.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Runner<'c> {
    /// Whether some function has another floating-point mode than the default.
    pub changes_mode: bool,
    /// Whether it may be any kernel, as for a function whose address is taken.
    is_any: bool,
    /// The kernel itself. The code for a surface depends on the indices that callers pass.
    kernel: Option<Function<'c>>,
}

impl Runner<'_> {
    const ANY: Self = Self { changes_mode: true, is_any: true, kernel: None };
}

/// One copy of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Version<'c> {
    pub template: Function<'c>,
    pub on_stack: bool,
    pub runner: Runner<'c>,
}

/// What one function holds.
#[derive(Default)]
struct Body<'c> {
    ops: usize,
    calls: Vec<Op<'c>>,
    /// The functions that it calls, takes the address of, or gets a `genx.implicit` from.
    named: Vec<Function<'c>>,
    addressed: Vec<Function<'c>>,
    traps: bool,
    diverges: bool,
    uses_surfaces: bool,
}

type Functions<'c> = FxHashSet<Function<'c>>;

#[derive(Default)]
pub struct Linkage<'c> {
    by_name: IndexMap<String, Function<'c>>,
    bodies: FxHashMap<Function<'c>, Body<'c>>,
    recursive: Functions<'c>,
    /// Those that may run through an address.
    addressed: Functions<'c>,
    /// Each of these holds the functions that do so themselves or through others.
    traps: Functions<'c>,
    diverges: Functions<'c>,
    uses_surfaces: Functions<'c>,
    changes_mode: Functions<'c>,
    calls_by_address: Functions<'c>,
    reaches_addressed: Functions<'c>,
}

impl<'c> Linkage<'c> {
    pub fn of(module: Op<'c>) -> Result<'c, Self> {
        let functions: Vec<_> =
            module.children().into_iter().filter(|op| op.name() == "func.func").map(Function).collect();
        let known = Self { by_name: functions.iter().map(|&it| (it.name(), it)).collect(), ..Self::default() };
        let bodies = functions.iter().map(|&function| Ok((function, known.read(function)?)));
        let bodies: FxHashMap<_, _> = bodies.collect::<Result<_>>()?;

        let callees = |function| bodies[&function].calls.iter().filter_map(|&call| known.callee(call)).collect();
        let calls = Graph::explore(functions.clone(), callees);
        let symbols = Graph::explore(functions, |function| bodies[&function].named.clone());
        let taken = bodies.values().flat_map(|body| body.addressed.iter().copied());
        let addressed: Functions = symbols.reached_from(taken).into_keys().collect();
        let is_indirect = |&call: &Op<'c>| known.callee(call).is_none();
        Ok(Self {
            recursive: calls.on_cycles(),
            traps: calls.reaching(|function| bodies[&function].traps),
            diverges: symbols.reaching(|function| bodies[&function].diverges),
            uses_surfaces: symbols.reaching(|function| bodies[&function].uses_surfaces),
            changes_mode: symbols.reaching(|function| mode_of(function) != FloatMode::DEFAULT),
            calls_by_address: symbols.reaching(|function| bodies[&function].calls.iter().any(is_indirect)),
            reaches_addressed: symbols.reaching(|function| addressed.contains(&function)),
            addressed,
            bodies,
            by_name: known.by_name,
        })
    }

    fn read(&self, function: Function<'c>) -> Result<'c, Body<'c>> {
        let ops = function.ops();
        let mut body = Body { ops: ops.len(), diverges: function.describes_work_item(), ..Body::default() };
        for op in ops {
            let named = self.symbol(op).map(|(_, named)| named);
            if named.is_none() && symbol_of(op).is_some() {
                return Err(op.error("this symbol is not a function of the module"));
            }
            body.named.extend(named);
            match op.name() {
                "genx.call" => body.calls.push(op),
                "genx.function_address" => body.addressed.extend(named),
                "genx.trap" => body.traps |= op.get::<genx::Trap>().is_some_and(|trap| !trap.unreachable),
                "genx.diverge" => body.diverges = true,
                name if name.starts_with("lsc.surface_") => body.uses_surfaces = true,
                _ => {}
            }
        }
        Ok(body)
    }

    pub fn functions(&self) -> Vec<Function<'c>> {
        self.by_name.values().copied().collect()
    }

    /// The attribute by which `op` names a function, and that function.
    pub fn symbol(&self, op: Op<'c>) -> Option<(&'static str, Function<'c>)> {
        symbol_of(op).and_then(|(attribute, Symbol(name))| Some((attribute, *self.by_name.get(&name)?)))
    }

    fn callee(&self, call: Op<'c>) -> Option<Function<'c>> {
        self.symbol(call).map(|(_, callee)| callee)
    }

    /// The callee, if `call` should be inlined in `caller`.
    pub fn inlined_callee(&self, call: Op<'c>, caller: Version<'c>) -> Option<Function<'c>> {
        let (callee, here) = (self.callee(call)?, mode_of(caller.template));
        // Only an inlined callee can end the thread, and know which lanes are on.
        let may_stay = !self.traps.contains(&callee) && !self.diverges.contains(&caller.template);
        let asks_to_stay = callee.0.attribute::<()>(NO_INLINE).is_some() && mode_of(callee) == here;
        let stays = callee.float_mode().is_some_and(|there| there != here) || (may_stay && asks_to_stay);
        // What a subgroup calls together is no code of a work-item.
        (!stays && !self.needs_stack(callee) && !crate::subgroup::is_done_once(call)).then_some(callee)
    }

    /// How many ops `call` brings into `caller`, `depth` calls down. `sizes` keeps the answers for one caller.
    pub fn inlined_ops(
        &self,
        call: Op<'c>,
        caller: Version<'c>,
        depth: usize,
        sizes: &mut FxHashMap<Function<'c>, usize>,
    ) -> Result<'c, usize> {
        let Some(callee) = self.inlined_callee(call, caller) else { return Ok(0) };
        limits::CALL_NESTING.check(depth).map_err(|limit| call.error(limit))?;
        if let Some(&count) = sizes.get(&callee) {
            return Ok(count);
        }
        let mut count = self.bodies[&callee].ops;
        for &call in &self.bodies[&callee].calls {
            count = count.saturating_add(self.inlined_ops(call, caller, depth + 1, sizes)?);
        }
        sizes.insert(callee, count);
        Ok(count)
    }

    fn needs_stack(&self, callee: Function<'c>) -> bool {
        callee.is_stack_function() || callee.0.blocks().is_empty() || self.recursive.contains(&callee)
    }

    pub fn version_of_kernel(&self, kernel: Function<'c>) -> Version<'c> {
        let own = Runner { changes_mode: self.changes_mode.contains(&kernel), is_any: false, kernel: Some(kernel) };
        let runner = if self.calls_by_address.contains(&kernel) { Runner::ANY } else { own };
        Version { template: kernel, on_stack: false, runner }
    }

    /// Inline assembly, in which our code reaches the finalizer, can add subroutines only to a kernel.
    pub fn version_for_call(&self, callee: Function<'c>, caller: Version<'c>) -> Version<'c> {
        self.version(callee, caller.on_stack || self.needs_stack(callee), caller.runner)
    }

    pub fn version_for_address(&self, function: Function<'c>) -> Version<'c> {
        self.version(function, true, Runner::ANY)
    }

    /// Keeps the part of `runner` that matters to `template`.
    fn version(&self, template: Function<'c>, on_stack: bool, runner: Runner<'c>) -> Version<'c> {
        let narrowed = Runner {
            is_any: runner.is_any && self.reaches_addressed.contains(&template),
            kernel: runner.kernel.filter(|_| self.uses_surfaces.contains(&template)),
            ..runner
        };
        Version {
            template,
            on_stack,
            runner: if template.0.blocks().is_empty() { Runner::default() } else { narrowed },
        }
    }

    /// Whether some version of `function` may run through an address.
    pub fn is_addressed(&self, function: Function<'c>) -> bool {
        self.addressed.contains(&function)
    }
}

fn mode_of(function: Function) -> FloatMode {
    function.float_mode().unwrap_or(FloatMode::DEFAULT)
}

fn symbol_of(op: Op) -> Option<(&'static str, Symbol)> {
    let attribute = match op.name() {
        "genx.call" => "callee",
        "genx.function_address" | "genx.implicit" => "function",
        _ => return None,
    };
    Some((attribute, op.attribute(attribute)?))
}
