#include "survive.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

#include <mutex>

using namespace llvm;

namespace {

thread_local std::string fatalError;

void leave(void *, const char *reason, bool) {
  fatalError = reason;
  if (auto *recovery = CrashRecoveryContext::GetCurrent())
    recovery->HandleExit(1);
}

// The handlers are the whole process's, so they stay only while some thread needs them.
class Handlers {
  static inline std::mutex lock;
  static inline unsigned users = 0;

public:
  Handlers() {
    std::lock_guard guard(lock);
    if (users++ == 0) {
      CrashRecoveryContext::Enable();
      install_fatal_error_handler(leave);
    }
  }

  ~Handlers() {
    std::lock_guard guard(lock);
    if (--users == 0) {
      remove_fatal_error_handler();
      CrashRecoveryContext::Disable();
    }
  }
};

} // namespace

std::optional<std::string> genx::crashOf(function_ref<void()> work) {
  Handlers handlers;
  fatalError.clear();
  if (CrashRecoveryContext().RunSafely(work))
    return std::nullopt;
  return fatalError.empty() ? "crashes" : "gives up (" + fatalError + ")";
}
