// Diagnostics with notes, and the kinds of our errors, which the C API can neither give nor read.
#include "mlir/CAPI/Diagnostics.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;

// A diagnostic's metadata holds this and then the kind. No handler prints metadata.
static constexpr StringLiteral kindTag = "genx.kind";

extern "C" {

struct GenxMessage {
  MlirLocation location;
  MlirStringRef text;
};

// The first message is the diagnostic, and the others are its notes.
void genxEmit(MlirDiagnosticSeverity severity, uint32_t kind, const GenxMessage *messages, size_t count) {
  Location location = unwrap(messages->location);
  InFlightDiagnostic diagnostic = severity == MlirDiagnosticError     ? emitError(location)
                                  : severity == MlirDiagnosticWarning ? emitWarning(location)
                                                                      : emitRemark(location);
  diagnostic << unwrap(messages->text);
  diagnostic.getUnderlyingDiagnostic()->getMetadata().append({DiagnosticArgument(kindTag), DiagnosticArgument(kind)});
  for (const GenxMessage &note : ArrayRef(messages, count).drop_front())
    diagnostic.attachNote(unwrap(note.location)) << unwrap(note.text);
}

// What `genxEmit` was given, or 0 for a diagnostic of upstream's.
uint32_t genxKindOf(MlirDiagnostic diagnostic) {
  ArrayRef<DiagnosticArgument> metadata = unwrap(diagnostic).getMetadata();
  bool isOurs = metadata.size() == 2 && metadata[0].getKind() == DiagnosticArgument::DiagnosticArgumentKind::String &&
                metadata[0].getAsString() == kindTag;
  return isOurs ? metadata[1].getAsUnsigned() : 0;
}
}
