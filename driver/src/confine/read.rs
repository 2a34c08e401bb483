//! Reading a source in a child, step by step, so that each crash has its explanation.

use std::mem;

use genx_diagnostics::{Diagnostic, Position, Refusal, limits};
use genx_dialects::{
    Language,
    ir::{self, Context, LlvmModule, Module, Op, Peaks},
    is_binary,
};
use serde::{Deserialize, Serialize};

use super::{
    child::{Crash, bounded, in_child, survive},
    spirv, text,
};
use crate::Linking;

/// A binary file gets one more second for each of these.
const BYTES_PER_SECOND: usize = 2 << 20;

/// Why there is no module.
#[derive(Serialize, Deserialize)]
pub enum Unread {
    /// The context has the errors.
    Diagnosed,
    /// Likewise, but the source is valid LLVM IR.
    Untranslated,
    Refused(Diagnostic),
    /// It takes other children to [find the line](locate_crash_of_parser).
    ParserCrashes(Crash),
}

fn refused(position: Option<Position>, refusal: impl Into<Refusal>) -> Unread {
    Unread::Refused(Diagnostic::error(position, refusal))
}

/// A verified module within the limits.
pub fn read<'x>(context: &'x Context, source: &[u8], name: &str, linking: &Linking) -> Result<Module<'x>, Unread> {
    limits::SOURCE_BYTES.check(source.len()).map_err(|limit| refused(None, limit))?;
    match (Language::of(source, name), is_binary(source)) {
        (Language::Spirv, _) => spirv::read(context, source, name, linking),
        _ if name.ends_with(".cl") => Err(refused(
            None,
            Refusal::unsupported("genx does not read OpenCL C; make SPIR-V of it, as with `ocloc compile -spv_only`"),
        )),
        _ if !linking.is_empty() => Err(refused(None, "only SPIR-V can be linked, or has specialization constants")),
        (Language::Mlir, false) => read_mlir_text(context, source, name),
        (Language::Mlir, true) => read_binary(context, source, || read_bytecode(context, source, name)),
        (Language::Llvm, false) => read_llvm_text(context, source, name),
        (Language::Llvm, true) => {
            import(read_binary(context, source, || context.parse_llvm(source, name).filter(|it| it.verify(check)))?)
        }
    }
}

pub fn read_llvm_text<'x>(context: &'x Context, text: &[u8], name: &str) -> Result<Module<'x>, Unread> {
    text::check(context, text, name, Language::Llvm).map_err(Unread::Refused)?;
    let parsed = survive(|| context.parse_llvm(text, name)).map_err(Unread::ParserCrashes)?;
    import(in_llvms_reader(|| parsed.filter(|module| module.verify(check)))?.ok_or(Unread::Diagnosed)?)
}

fn import<'x>(module: LlvmModule<'x, '_>) -> Result<Module<'x>, Unread> {
    in_llvms_reader(|| module.import())?.ok_or(Unread::Untranslated)
}

/// Refuses IR that is past a limit. This must come before the verifiers, which recurse into it.
pub fn check(peaks: Peaks<'_>) -> ir::Result<'_> {
    let rows = [
        (peaks.statements, limits::STATEMENTS),
        (peaks.region_nesting, limits::REGION_NESTING),
        (peaks.functions, limits::FUNCTIONS),
        (peaks.function_statements, limits::FUNCTION_STATEMENTS),
        (peaks.nesting, limits::NESTING),
        (peaks.metadata_nesting, limits::METADATA_NESTING),
        (peaks.expanded_parts, limits::EXPANDED_PARTS),
        (peaks.integer_bits, limits::INTEGER_BITS),
        (peaks.lanes, limits::LANES),
        (peaks.zeroed_elements, limits::ZEROED_ELEMENTS),
    ];
    rows.into_iter().try_for_each(|(peak, limit)| limit.check(peak.amount).map_err(|limit| peak.location.error(limit)))
}

/// No check short of reading a binary file can tell that it is damaged.
fn read_binary<T>(context: &Context, source: &[u8], read: impl FnOnce() -> Option<T>) -> Result<T, Unread> {
    let seconds = limits::READING_SECONDS.most + (source.len() / BYTES_PER_SECOND) as u64;
    let bytes = limits::READING_BYTES.most;
    match survive(|| bounded(seconds, bytes, read)) {
        Ok(Some(module)) => Ok(module),
        // Later errors only follow from the first, and for some faults MLIR's reader gives none.
        Ok(None) => {
            let first = context.take_diagnostics().into_iter().find(|each| each.kind.is_some());
            Err(first.map_or_else(|| refused(None, "the file is damaged"), Unread::Refused))
        }
        Err(Crash::OutOfTime) => Err(refused(None, limits::READING_SECONDS)),
        Err(_) => {
            Err(refused(None, format_args!("the file is damaged, or takes more than {bytes} bytes of memory to read")))
        }
    }
}

fn read_bytecode<'x>(context: &'x Context, source: &[u8], name: &str) -> Option<Module<'x>> {
    let module = context.parse_unverified(source, name)?;
    if module.inspect(|module| check(module.peaks())).is_none() {
        // Freeing regions takes time in the square of their depth.
        mem::forget(module);
        return None;
    }
    (module.has_valid_types() && module.verify()).then_some(module)
}

fn in_llvms_reader<T>(step: impl FnOnce() -> Option<T>) -> Result<Option<T>, Unread> {
    let explain = |crash| refused(None, format_args!("the file is malformed: the reader of LLVM IR {crash} on it"));
    survive(step).map_err(explain)
}

fn read_mlir_text<'x>(context: &'x Context, text: &[u8], name: &str) -> Result<Module<'x>, Unread> {
    text::check(context, text, name, Language::Mlir).map_err(Unread::Refused)?;
    let module = survive(|| context.parse_unverified(text, name)).map_err(Unread::ParserCrashes)?;
    let module = module.ok_or(Unread::Diagnosed)?;
    let crash = match survive(|| module.verify().then_some(())) {
        Ok(verified) => return verified.map(|()| module).ok_or(Unread::Diagnosed),
        Err(crash) => crash,
    };
    let error = module.inspect(|module| {
        let op = first_to_crash_its_verifier(module).unwrap_or(module);
        let message = format_args!("'{}' op is malformed: MLIR's verifier {crash} on it", op.name());
        Ok(refused(op.location().position(), message))
    });
    // The search has also verified ops that are merely wrong.
    context.take_diagnostics();
    Err(error.unwrap_or(Unread::Diagnosed))
}

fn first_to_crash_its_verifier(op: Op<'_>) -> Option<Op<'_>> {
    let within = op.children().into_iter().find_map(first_to_crash_its_verifier);
    within.or_else(|| survive(|| Some(op.verify_alone())).is_err().then_some(op))
}

/// A parser goes through the text in order, so the line is the last of the shortest start that it crashes on.
pub fn locate_crash_of_parser(text: &[u8], name: &str, crash: &Crash) -> Diagnostic {
    let language = Language::of(text, name);
    let line_ends: Vec<_> = (0..=text.len()).filter(|&at| text.get(at).is_none_or(|&byte| byte == b'\n')).collect();
    let survives = |&end: &usize| {
        let parse = || match language {
            Language::Mlir => Context::default().parse_unverified(&text[..end], name).map(drop),
            // The stray character keeps LLVM from upgrading old intrinsics, which it does after the last line.
            Language::Llvm | Language::Spirv => {
                Context::default().parse_llvm(&[&text[..end], b"\n?"].concat(), name).map(drop)
            }
        };
        in_child(|| survive(parse).is_ok()).unwrap_or(false)
    };
    let parser = if language == Language::Mlir { "MLIR's parser" } else { "the reader of LLVM IR" };
    let sound_lines = line_ends.partition_point(survives);
    if sound_lines == line_ends.len() {
        return Diagnostic::error(None, format_args!("the file is malformed: {parser} {crash} on it"));
    }
    let position = Position { file: name.to_owned(), line: sound_lines as u32 + 1, column: 1 };
    Diagnostic::error(Some(position), format_args!("this line is malformed: {parser} {crash} on it"))
}
