//! Collecting diagnostics from MLIR.

use std::{cell::RefCell, ffi::c_void, rc::Rc};

use melior::diagnostic::DiagnosticSeverity;
use mlir_sys::*;

use super::{Diagnostic, Location, Severity, text};

type Sink = RefCell<Vec<Diagnostic>>;

/// Keeps every diagnostic of a context, until it is dropped. melior's handler would panic on a message that quotes bytes
/// which are no UTF-8.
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
        Self { context, handler: unsafe { mlirContextAttachDiagnosticHandler(context, Some(keep), data, None) }, sink }
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.sink.take()
    }
}

impl Drop for Collector {
    fn drop(&mut self) {
        unsafe { mlirContextDetachDiagnosticHandler(self.context, self.handler) }
    }
}

unsafe extern "C" fn keep(raw: MlirDiagnostic, sink: *mut c_void) -> MlirLogicalResult {
    let notes =
        (0..unsafe { mlirDiagnosticGetNumNotes(raw) }).map(|index| unsafe { mlirDiagnosticGetNote(raw, index) });
    // MLIR's verifier appends the whole op in generic form, which means little to the author of the source.
    let notes = notes.map(convert).filter(|note| !note.message.starts_with("see current operation"));
    unsafe { &*sink.cast::<Sink>() }.borrow_mut().extend([convert(raw)].into_iter().chain(notes));
    MlirLogicalResult { value: 1 }
}

fn convert(raw: MlirDiagnostic) -> Diagnostic {
    let severity = match unsafe { melior::diagnostic::Diagnostic::from_raw(raw) }.severity() {
        DiagnosticSeverity::Error => Severity::Error,
        DiagnosticSeverity::Warning => Severity::Warning,
        DiagnosticSeverity::Note => Severity::Note,
        DiagnosticSeverity::Remark => Severity::Remark,
    };
    let position = Location::wrap(unsafe { mlirDiagnosticGetLocation(raw) }).position();
    let message = text::printed(|write, sink| unsafe { mlirDiagnosticPrint(raw, write, sink) });
    Diagnostic { severity, position, message }
}
