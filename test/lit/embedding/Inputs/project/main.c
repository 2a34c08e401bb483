#include <genx.h>
#include <mlir-c/Pass.h>
#include <stdio.h>
#include <string.h>

GenxResult *buildAndCompile(void);

static void show(const char *title, GenxResult *result) {
  size_t size;
  const char *output = genxResultOutput(result, &size);
  printf("%s: %zu bytes\n", title, size);
  const char *kinds[] = {[GENX_ERROR_NONE] = "none",   [GENX_ERROR_BAD_INPUT] = "bad input", [GENX_ERROR_BUG] = "bug",
                         [GENX_ERROR_LIMIT] = "limit", [GENX_ERROR_UNSUPPORTED] = "unsupported"};
  if (output)
    printf("%s\n%s\n", output[0] == 0x7f ? output + 1 : output, genxResultReport(result));
  const GenxDiagnostic *each;
  for (size_t index = 0; (each = genxResultDiagnostic(result, index)); ++index)
    printf("%s at %s:%u:%u: %s\n", each->severity == GENX_SEVERITY_ERROR ? "error" : "other", each->file, each->line,
           each->column, each->message);
  printf("kind of error: %s\n", kinds[genxResultErrorKind(result)]);
  genxResultDestroy(result);
}

static GenxResult *compile(const char *source, const char *options, GenxFormat format) {
  return genxCompile(source, strlen(source), "text.mlir", options, format);
}

static void print(MlirStringRef text, void *stream) { fwrite(text.data, 1, text.length, stream); }

int main(void) {
  const char *kernel = "func.func @text(%scale: f32) attributes {genx.kernel} { return }";
  show("zebin", compile(kernel, "device=pvc registers=256", GENX_FORMAT_ZEBIN));
  show("syntax", compile("\n  no.such_op", "device=pvc", GENX_FORMAT_VISA));
  show("options", compile(kernel, "device=pvc colour=red", GENX_FORMAT_SPIRV));
  show("module", buildAndCompile());
  const char *prints = "gpu.module @m { gpu.func @k() kernel { gpu.printf \"hello\" gpu.return } }";
  show("print", compile(prints, "device=pvc cm-runtime=1", GENX_FORMAT_VISA));
  show("wide", compile("func.func private @f(vector<2000000xi8>)", "device=pvc", GENX_FORMAT_VISA));

  genxRegisterPasses();
  MlirContext context = mlirContextCreate();
  MlirPassManager manager = mlirPassManagerCreate(context);
  MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(manager);
  MlirStringRef pipeline = mlirStringRefCreateFromCString("builtin.module(genx-gpu-module-to-binary{device=pvc})");
  bool isKnown = mlirLogicalResultIsSuccess(mlirParsePassPipeline(passes, pipeline, print, stderr));
  mlirPassManagerDestroy(manager);
  mlirContextDestroy(context);
  return !isKnown;
}
