/* The C API of the genx compiler. Several threads may call it at once. */
#ifndef GENX_H
#define GENX_H

#include <mlir-c/IR.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum GenxFormat {
  GENX_FORMAT_VISA,
  GENX_FORMAT_SPIRV,
  /* Runs the ocloc that GENX_OCLOC names, or else the one on the PATH. */
  GENX_FORMAT_ZEBIN
} GenxFormat;

typedef enum GenxSeverity {
  GENX_SEVERITY_ERROR,
  GENX_SEVERITY_WARNING,
  /* Belongs to the diagnostic before it. */
  GENX_SEVERITY_NOTE,
  GENX_SEVERITY_REMARK
} GenxSeverity;

/* Who can do something about a failure. */
typedef enum GenxErrorKind {
  GENX_ERROR_NONE,
  /* The source, or an option, is wrong. */
  GENX_ERROR_BAD_INPUT,
  /* The source is valid, but genx or the device cannot do what it asks. */
  GENX_ERROR_UNSUPPORTED,
  /* The source is past one of genx's limits, or needs more than the device has. */
  GENX_ERROR_LIMIT,
  /* genx is at fault. */
  GENX_ERROR_BUG
} GenxErrorKind;

typedef struct GenxDiagnostic {
  GenxSeverity severity;
  /* They count from 1, and 0 is unknown. */
  uint32_t line, column;
  /* Empty if unknown. */
  const char *file;
  const char *message;
} GenxDiagnostic;

/* What a compilation gave. It owns all that its accessors return. */
typedef struct GenxResult GenxResult;

/* Compiles MLIR or LLVM IR, as text or in binary form, and never returns NULL. `name` is the file name in diagnostics.
   `options` are those of the pass genx-pipeline, such as "device=pvc registers=256", and cm-runtime. */
GenxResult *genxCompile(const void *source, size_t size, const char *name, const char *options, GenxFormat format);

/* As genxCompile, for a module in the caller's context. The module is not changed. */
GenxResult *genxCompileModule(MlirModule module, const char *options, GenxFormat format);

/* The output, followed by a NUL that `*size` does not count, or NULL after an error. `size` may be NULL. */
const void *genxResultOutput(const GenxResult *result, size_t *size);

/* The report as JSON, or NULL after an error. */
const char *genxResultReport(const GenxResult *result);

/* The kind of the first error, or GENX_ERROR_NONE if the compilation has succeeded. */
GenxErrorKind genxResultErrorKind(const GenxResult *result);

/* The diagnostic with that index, or NULL past the last. */
const GenxDiagnostic *genxResultDiagnostic(const GenxResult *result, size_t index);

/* `result` may be NULL. */
void genxResultDestroy(GenxResult *result);

/* Adds the genx, lsc and visa dialects, and those of upstream's that the compiler reads. */
void genxRegisterDialects(MlirDialectRegistry registry);

/* Makes our passes known by name to every pass manager in the process. */
void genxRegisterPasses(void);

#ifdef __cplusplus
}
#endif

#endif
