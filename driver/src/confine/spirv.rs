//! Reading SPIR-V, which goes by way of LLVM IR.

use genx_diagnostics::{Diagnostic, Refusal};
use genx_dialects::ir::{Context, Module};
use genx_spirv::restate;

use super::read::{Unread, read_llvm_text};
use crate::Linking;

/// What the restated text is called, so that a place in it can be told from one in the user's source.
const RESTATED: &str = "<restated SPIR-V>";

pub fn read<'x>(context: &'x Context, source: &[u8], name: &str, linking: &Linking) -> Result<Module<'x>, Unread> {
    let others = linking.modules.iter().map(|(name, bytes)| (&name[..], &bytes[..]));
    let modules = [(name, source)].into_iter().chain(others).map(|(name, bytes)| genx_spirv::Module::read(bytes, name));
    let modules = modules.collect::<Result<Vec<_>, _>>().map_err(Unread::Refused)?;
    let restated = restate(&modules, &linking.specialization, linking.strictness).map_err(Unread::Refused)?;
    tracing::debug!("the SPIR-V as LLVM IR:\n{}", restated.text);
    read_llvm_text(context, restated.text.as_bytes(), RESTATED).map_err(|unread| {
        let mut error = match unread {
            Unread::Refused(error) => Some(error),
            _ => context.take_diagnostics().into_iter().find(|each| each.kind.is_some()),
        }
        .unwrap_or_else(|| Diagnostic::error(None, Refusal::bad_input("the module is malformed")));
        if let Some(position) = error.position.take_if(|position| position.file == RESTATED) {
            error.position = restated.origin(position.line);
        }
        Unread::Refused(error)
    })
}
