#include "driver.h"

#include <dlfcn.h>
#include <signal.h>

#include <cstdio>
#include <thread>

namespace gridtrace {
namespace {

cu::Result missing() { return cu::kNotFound; }

}  // namespace

void* driverSymbol(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  void* const symbol = library ? dlsym(library, name) : nullptr;
  return symbol ? symbol : reinterpret_cast<void*>(missing);
}

void startRecorderThread(std::function<void()> work) {
  // A thread inherits its mask.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(std::move(work)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void becomeRecorderThread(cu::Context context) {
  insideRecorder = true;
  int mode = cu::kRelaxedCapture;
  DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
  DRIVER(cuCtxSetCurrent)(context);
}

Gpu describeGpu(int device) {
  char name[256] = "", uuid[16] = {};
  DRIVER(cuDeviceGetName)(name, sizeof name, device);
  // The first version of this call gives all MIG slices of a GPU one id.
  DRIVER(cuDeviceGetUuid_v2)(uuid, device);
  Gpu gpu = {device, name, ""};
  for (const uint8_t byte : uuid) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", byte);
    gpu.uuid += digits;
  }
  const auto attribute = DRIVER(cuDeviceGetAttribute);
  attribute(&gpu.major, cu::kMajor, device);
  attribute(&gpu.minor, cu::kMinor, device);
  attribute(&gpu.smCount, cu::kSmCount, device);
  attribute(&gpu.l2Bytes, cu::kL2Bytes, device);
  return gpu;
}

}  // namespace gridtrace
