// The part of the CUDA driver API that the recorder uses. It is declared here and looked up at run time, so that the
// recorder builds without a toolkit. tests/native/check_abi.cpp compares it with NVIDIA's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace gridtrace {

struct Shape {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t volume() const { return uint64_t(x) * y * z; }
  bool operator==(const Shape& other) const { return x == other.x && y == other.y && z == other.z; }
  std::string joined(const char* separator) const {
    return std::to_string(x) + separator + std::to_string(y) + separator + std::to_string(z);
  }
};

namespace cu {

using Context = void*;
using Event = void*;
using Function = void*;
using Graph = void*;
using GraphExec = void*;
using Module = void*;
using Node = void*;
using Stream = void*;
using Address = uint64_t;
// 0 is success.
using Result = int;

constexpr Result kNotFound = 500, kNotReady = 600;
constexpr unsigned kNonBlockingStream = 1, kEventWithoutTiming = 2;
constexpr int kRelaxedCapture = 2;
constexpr uintptr_t kPerThreadStream = 2;
constexpr uint64_t kDeviceLaunchFlag = 4, kUploadFlag = 2;
enum DeviceAttribute { kSmCount = 16, kL2Bytes = 38, kMajor = 75, kMinor = 76 };
enum FunctionAttribute {
  kStaticSharedBytes = 1,
  kRegisters = 4,
  kMostDynamicSharedBytes = 8,
  kSharedCarveout = 9,
  kClusterWidth = 11,
  kClusterHeight = 12,
  kClusterDepth = 13,
  kLargeClustersAllowed = 14,
  kClusterScheduling = 15,
};
enum LaunchAttributeId { kCooperative = 2, kClusterShape = 4, kEarlyStart = 6 };
enum NodeType { kKernelNode = 0, kChildGraphNode = 4 };
// The keys of a launch's `extra`.
constexpr uintptr_t kExtraBuffer = 1, kExtraBufferBytes = 2;

union LaunchAttributeValue {
  int flag;
  Shape shape;
  alignas(8) char whole[64];

  LaunchAttributeValue() : whole{} {}
};

struct LaunchAttribute {
  int id;
  LaunchAttributeValue value;
};

struct LaunchConfig {
  Shape grid, threads;
  unsigned sharedBytes;
  Stream stream;
  const LaunchAttribute* attributes;
  unsigned attributeCount;
};

struct KernelNode {
  Function function;
  Shape grid, threads;
  unsigned sharedBytes;
  void** arguments;
  void** extra;
  void* kernel;
  Context context;
};

struct ChildGraphNode {
  int type = kChildGraphNode, unused[3] = {};
  Graph graph;
  uint64_t zeros[29] = {};
};

struct UpdateResult {
  uint64_t unused[3];
};

Result cuDeviceGetName(char*, int, int);
Result cuDeviceGetUuid_v2(char*, int);
Result cuDeviceGetAttribute(int*, int, int);
Result cuCtxSetCurrent(Context);
Result cuCtxPushCurrent_v2(Context);
Result cuCtxPopCurrent_v2(Context*);
Result cuCtxGetDevice(int*);
Result cuCtxSynchronize();
Result cuThreadExchangeStreamCaptureMode(int*);
Result cuStreamCreate(Stream*, unsigned);
Result cuStreamDestroy_v2(Stream);
Result cuStreamSynchronize(Stream);
Result cuStreamIsCapturing(Stream, int*);
Result cuStreamGetCtx(Stream, Context*);
Result cuStreamWaitEvent(Stream, Event, unsigned);
Result cuEventCreate(Event*, unsigned);
Result cuEventRecord(Event, Stream);
Result cuEventQuery(Event);
Result cuEventDestroy_v2(Event);
Result cuMemAlloc_v2(Address*, size_t);
Result cuMemFree_v2(Address);
Result cuMemAllocHost_v2(void**, size_t);
Result cuMemFreeHost(void*);
Result cuMemsetD8Async(Address, unsigned char, size_t, Stream);
Result cuMemcpyHtoDAsync_v2(Address, const void*, size_t, Stream);
Result cuMemcpyDtoHAsync_v2(void*, Address, size_t, Stream);
Result cuMemcpyDtoDAsync_v2(Address, Address, size_t, Stream);
Result cuModuleLoadData(Module*, const void*);
Result cuModuleGetFunction(Function*, Module, const char*);
Result cuModuleGetGlobal_v2(Address*, size_t*, Module, const char*);
Result cuKernelGetFunction(Function*, void*);
Result cuFuncGetModule(Module*, Function);
Result cuFuncGetName(const char**, Function);
Result cuFuncGetAttribute(int*, int, Function);
Result cuFuncSetAttribute(Function, int, int);
Result cuFuncSetCacheConfig(Function, int);
Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int*, Function, int, size_t);
Result cuGraphClone(Graph*, Graph);
Result cuGraphDestroy(Graph);
Result cuGraphGetNodes(Graph, Node*, size_t*);
Result cuGraphNodeGetType(Node, int*);
Result cuGraphNodeFindInClone(Node*, Node, Graph);
Result cuGraphChildGraphNodeGetGraph(Node, Graph*);
Result cuGraphKernelNodeGetParams_v2(Node, KernelNode*);
Result cuGraphKernelNodeSetParams_v2(Node, const KernelNode*);
Result cuGraphKernelNodeGetAttribute(Node, int, LaunchAttributeValue*);
Result cuGraphNodeSetParams(Node, ChildGraphNode*);
Result cuGraphExecUpdate_v2(GraphExec, Graph, UpdateResult*);
Result cuGraphExecGetFlags(GraphExec, uint64_t*);
Result cuGraphInstantiateWithFlags(GraphExec*, Graph, uint64_t);
Result cuGraphExecDestroy(GraphExec);

}  // namespace cu

// A function that an older driver lacks fails with kNotFound.
void* driverSymbol(const char* name);

#define DRIVER(name)                                                   \
  ([] {                                                                \
    static void* const symbol = ::gridtrace::driverSymbol(#name);      \
    return reinterpret_cast<decltype(&::gridtrace::cu::name)>(symbol); \
  }())

// CUPTI and the Sanitizer API also report what the recorder does itself. Such callbacks are ignored.
inline thread_local bool insideRecorder = false;

// The thread is detached, and gets none of the program's signals.
void startRecorderThread(std::function<void()> work);
// Makes this one of the recorder's own threads, whose calls do not break a graph capture in another.
void becomeRecorderThread(cu::Context context);

struct Gpu {
  int device = 0;
  std::string name, uuid;
  int major = 0, minor = 0, smCount = 0, l2Bytes = 0;
};

Gpu describeGpu(int device);

}  // namespace gridtrace
