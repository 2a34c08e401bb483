//! Diagnostics on their way into MLIR and out of it.

use std::{cell::RefCell, ffi::c_void, rc::Rc};

use genx_diagnostics::{ErrorKind, Refusal};
use melior::{diagnostic::DiagnosticSeverity, ir};
use mlir_sys::*;

use super::{Diagnostic, Location, Severity, text};

#[repr(C)]
struct Message {
    location: MlirLocation,
    text: MlirStringRef,
}

unsafe extern "C" {
    fn genxEmit(severity: MlirDiagnosticSeverity, kind: u32, messages: *const Message, count: usize);
    fn genxKindOf(diagnostic: MlirDiagnostic) -> u32;
}

impl Location<'_> {
    /// Emits diagnostics, such as those that another context has collected. One without a position is put here.
    pub fn relay(self, diagnostics: &[Diagnostic]) {
        let message = |diagnostic: &Diagnostic| Message {
            location: diagnostic.position.as_ref().map_or(self.raw(), |at| {
                self.ir()
                    .make(|context| ir::Location::new(context, &at.file, at.line as usize, at.column as usize))
                    .to_raw()
            }),
            text: text::to_ref(&diagnostic.message),
        };
        for with_notes in diagnostics.chunk_by(|_, next| next.severity == Severity::Note) {
            let severity = match with_notes[0].severity {
                Severity::Error => MlirDiagnosticSeverity_MlirDiagnosticError,
                Severity::Warning => MlirDiagnosticSeverity_MlirDiagnosticWarning,
                Severity::Note | Severity::Remark => MlirDiagnosticSeverity_MlirDiagnosticRemark,
            };
            let kind = with_notes[0].kind.map_or(0, |kind| kind as u32);
            let messages: Vec<_> = with_notes.iter().map(message).collect();
            // SAFETY: there are so many messages, and their texts outlive the call.
            unsafe { genxEmit(severity, kind, messages.as_ptr(), messages.len()) };
        }
    }
}

type Sink = RefCell<Vec<Diagnostic>>;

/// Keeps every diagnostic of a context, until it is dropped. melior's handler could read neither the kind, nor a message
/// that quotes bytes which are no UTF-8.
pub(super) struct Collector {
    context: MlirContext,
    handler: MlirDiagnosticHandlerID,
    sink: Rc<Sink>,
}

impl Collector {
    /// # Safety
    /// The context must outlive the collector.
    pub unsafe fn attach(context: MlirContext) -> Self {
        let sink = Rc::<Sink>::default();
        let data = Rc::as_ptr(&sink).cast_mut().cast();
        // SAFETY: the handler is detached before the sink is freed.
        Self { context, handler: unsafe { mlirContextAttachDiagnosticHandler(context, Some(keep), data, None) }, sink }
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.sink.take()
    }
}

impl Drop for Collector {
    fn drop(&mut self) {
        // SAFETY: the context outlives the collector.
        unsafe { mlirContextDetachDiagnosticHandler(self.context, self.handler) }
    }
}

unsafe extern "C" fn keep(raw: MlirDiagnostic, sink: *mut c_void) -> MlirLogicalResult {
    // SAFETY: MLIR lends the diagnostic and its notes for this call, and `sink` is the collector's.
    unsafe {
        let notes = (0..mlirDiagnosticGetNumNotes(raw)).map(|index| convert(mlirDiagnosticGetNote(raw, index)));
        // MLIR's verifier appends the whole op in generic form, which means little to the author of the source.
        let notes = notes.filter(|note| !note.message.starts_with("see current operation"));
        (*sink.cast::<Sink>()).borrow_mut().extend([convert(raw)].into_iter().chain(notes));
    }
    MlirLogicalResult { value: 1 }
}

/// # Safety
/// The diagnostic is alive.
unsafe fn convert(raw: MlirDiagnostic) -> Diagnostic {
    // SAFETY: the caller vouches for it.
    let (diagnostic, kind, message) = unsafe {
        let message = text::written(|write, sink| mlirDiagnosticPrint(raw, write, sink));
        (melior::diagnostic::Diagnostic::from_raw(raw), ErrorKind::ALL[genxKindOf(raw) as usize], message)
    };
    let (position, message) = (Location(diagnostic.location()).position(), String::from_utf8_lossy(&message).into());
    match diagnostic.severity() {
        DiagnosticSeverity::Error => Diagnostic::error(position, Refusal { kind, message }),
        DiagnosticSeverity::Warning => Diagnostic::new(Severity::Warning, position, message),
        DiagnosticSeverity::Note => Diagnostic::new(Severity::Note, position, message),
        DiagnosticSeverity::Remark => Diagnostic::new(Severity::Remark, position, message),
    }
}
