// What the passes on whole programs need and the C API lacks.
#include "mlir-c/Diagnostics.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"

using namespace mlir;

extern "C" {

struct GenxMessage {
  MlirLocation location;
  MlirStringRef text;
};

void genxRegisterHostPasses() {
  registerGpuLaunchSinkIndexComputationsPass();
  registerGpuKernelOutliningPass();
}

// The first message is the diagnostic, and the others are its notes.
void genxEmit(MlirDiagnosticSeverity severity, const GenxMessage *messages, size_t count) {
  Location location = unwrap(messages->location);
  InFlightDiagnostic diagnostic = severity == MlirDiagnosticError     ? emitError(location)
                                  : severity == MlirDiagnosticWarning ? emitWarning(location)
                                                                      : emitRemark(location);
  diagnostic << unwrap(messages->text);
  for (const GenxMessage &note : ArrayRef(messages, count).drop_front())
    diagnostic.attachNote(unwrap(note.location)) << unwrap(note.text);
}
}
