// What the passes on whole programs need and the C API lacks.
#include "mlir/Dialect/GPU/Transforms/Passes.h"

using namespace mlir;

extern "C" {

void genxRegisterHostPasses() {
  registerGpuLaunchSinkIndexComputationsPass();
  registerGpuKernelOutliningPass();
}
}
