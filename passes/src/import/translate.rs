//! Replacing a module with its translation, by the rules of every language.

use std::sync::LazyLock;

use super::{
    calls, common,
    core::{DATA_LAYOUT, Rules, Translator},
    kernels, libc, llvm, mlir, simd, spirv, vc, xegpu,
};
use crate::{Conventions, prelude::*};

pub static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let single = [calls::ROWS, simd::ROWS];
    let tables =
        [&single, common::TABLES, libc::TABLES, llvm::TABLES, mlir::TABLES, spirv::TABLES, vc::TABLES, xegpu::TABLES];
    Rules::new(tables.into_iter().flatten().copied().flatten()).unwrap_or_else(|refusal| panic!("{refusal}"))
});

const SOURCE_ATTRIBUTES: [&str; 5] =
    [DATA_LAYOUT, "llvm.target_triple", "llvm.module_asm", "dlti.dl_spec", "gpu.container_module"];

pub const PASS: Pass = Pass {
    name: "genx-translate-functions",
    summary: "Translate the kernels, and the functions that they reach, op for op",
    options: Conventions::OPTIONS,
    run: |context| {
        let conventions = Conventions::current();
        context.edit(|module, b| run(module, b, conventions))?;
        context.verify()
    },
};

fn run<'c>(module: Op<'c>, b: &Builder<'c>, conventions: Conventions) -> Result<'c> {
    let (sources, translator) = (module.children(), Translator::new(module, b, conventions, &RULES)?);
    if translator.source.kernels.is_empty() {
        return Err(module.error(
            "there is no kernel: expected a `gpu.func` marked `kernel`, a `func.func` with `genx.kernel`, or a \
             `spir_kernel` function",
        ));
    }
    b.at_end(module.blocks()[0]);
    translator.source.kernels.iter().try_for_each(|&kernel| kernels::translate(&translator, kernel))?;
    translator.translate_requested()?;
    b.erase_all(&sources);
    translator.symbols().build_globals(module, b);
    SOURCE_ATTRIBUTES.into_iter().for_each(|name| b.remove_attribute(module, name));
    Ok(())
}
