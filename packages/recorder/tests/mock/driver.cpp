// The mock's driver and CUPTI.
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <mutex>
#include <sstream>
#include <utility>

#include "common/rows.h"
#include "mock.h"

namespace mock {

// The timer is some way off the host's clock, as on a real GPU.
constexpr uint64_t kTimerAheadNs = 7'000'000'000;
uint64_t timerNs = time(nullptr) * 1'000'000'000ull + kTimerAheadNs;

int deviceOf(cu::Context context) { return (uintptr_t(context) - 1) % 2; }

namespace {

const std::vector<std::string> kCallbackNames = {"",
                                                 "cuLaunchKernel",
                                                 "cuLaunchKernelEx",
                                                 "cuLaunchCooperativeKernel",
                                                 "cuGraphLaunch",
                                                 "cuGraphInstantiateWithFlags",
                                                 "cuGraphExecDestroy",
                                                 "cuGraphExecUpdate_v2",
                                                 "cuGraphExecKernelNodeSetParams_v2",
                                                 "cuGraphNodeSetEnabled",
                                                 "cuStreamBeginCapture_v2",
                                                 "cuStreamEndCapture",
                                                 "cuMemcpyDtoH_v2",
                                                 "cuMemcpyDtoDAsync_v2",
                                                 "cuModuleLoadData",
                                                 "cuFuncSetAttribute",
                                                 "cuProfilerStart",
                                                 "cuProfilerStop",
                                                 "cuDevicePrimaryCtxReset_v2"};

cupti::Callback subscriber;
bool enabled[64], tracing, contextActive[2];
cupti::BufferReturn returnBuffer;
std::atomic<uint32_t> nextId{1};
// Modules loaded, graphs cloned, memory allocated, and questions that were asked from another thread.
std::atomic<int> preparations;
thread_local cu::Context current, pushedOver;
thread_local uint32_t correlation;
thread_local int openCallbacks;
std::map<cu::Stream, Graph*> captures;
std::mutex recordsMutex;
// Both kinds take the room of the larger.
auto& records = *new std::vector<cupti::KernelRecord>;

// Runs the body between the call's two callbacks. The first may change the arguments.
template <typename Arguments, typename Body>
int call(const char* name, Arguments arguments, Body body) {
  const uint32_t id = std::find(kCallbackNames.begin(), kCallbackNames.end(), name) - kCallbackNames.begin();
  int result = 0;
  cupti::ApiCall api = {cupti::kEnter, name, &arguments, &result, nullptr, current, 0, nullptr, nextId++};
  const auto report = [&] {
    openCallbacks++;
    if (enabled[id]) subscriber(nullptr, cupti::kDriverApi, id, &api);
    openCallbacks--;
  };
  report();
  const uint32_t outer = correlation;
  correlation = outer ? outer : api.correlation;
  result = body(arguments);
  api.site = 1;
  report();
  correlation = outer;
  return result;
}

struct Pointers {
  const void *first, *second, *third;
};

void resource(uint32_t id, cu::Context context, const Module* module = nullptr) {
  const cupti::ModuleEvent event = {module ? module->id : 0, module ? module->image.size() : 0,
                                    module ? module->image.data() : ""};
  const cupti::Resource data = {context, nullptr, &event};
  if (subscriber) subscriber(nullptr, cupti::kResource, id, &data);
}

template <typename Record>
void trace(const Record& record) {
  // On a real GPU, work that is issued from within a callback faults now and then.
  if (openCallbacks > 0) abort();
  const std::lock_guard lock(recordsMutex);
  if (tracing) memcpy(static_cast<void*>(&records.emplace_back()), &record, sizeof record);
}

int copy(void* to, const void* from, size_t bytes, uint8_t direction) {
  memcpy(to, from, bytes);
  const uint64_t start = timerNs - kTimerAheadNs;
  trace(cupti::CopyRecord{cupti::kCopy, direction, {}, bytes, start + 100, start + 600, 0, 0, 7, correlation});
  timerNs += 1000;
  return 0;
}

std::string compile(const char* ptx) {
  const std::string path = "/tmp/gridtrace-mock-" + std::to_string(getpid());
  std::ofstream(path + ".ptx") << ptx;
  const char* target = getenv("MOCK_AMPERE") ? "sm_80" : "sm_90";
  if (system(("LD_PRELOAD= ptxas -arch=" + std::string(target) + " " + path + ".ptx -o " + path).c_str()) != 0) abort();
  std::stringstream image;
  image << std::ifstream(path).rdbuf();
  unlink(path.c_str());
  unlink((path + ".ptx").c_str());
  return image.str();
}

std::string imageAt(const char* bytes) {
  preparations++;
  if (memcmp(bytes, ELFMAG, SELFMAG) != 0) return compile(bytes);
  const auto& file = *reinterpret_cast<const Elf64_Ehdr*>(bytes);
  return {bytes, file.e_phoff + file.e_phnum * sizeof(Elf64_Phdr)};
}

void setArguments(Launch& launch, void** arguments, void** extra) {
  std::vector<std::string> values;
  size_t offset = 0;
  for (const size_t bytes : launch.function->parameterBytes) {
    values.emplace_back(extra ? static_cast<char*>(extra[1]) + offset : static_cast<char*>(arguments[values.size()]),
                        bytes);
    offset += bytes;
  }
  launch.arguments = values;
}

// A kernel whose first parameter is not null writes there, at the index that it sees, its SM plus the variable `bias`.
void execute(const Launch& launch) {
  const Function& function = *launch.function;
  const auto added = function.spliced ? readAt<SpliceArgument>(launch.arguments.back(), 0) : SpliceArgument();
  uint32_t* const out = readAt<uint32_t*>(launch.arguments[0], 0);
  const Cubin cubin(function.module->image);
  const auto bank = cubin.find(".nv.constant4");
  const uint32_t* shared = bank ? readAt<uint32_t*>(cubin.bytes(*bank), 0) : nullptr;
  const uint32_t bias = shared ? *shared : function.module->variables["bias"];
  const Shape grid = launch.grid;
  const uint64_t start = timerNs += 1000;
  for (uint32_t block = 0; block < grid.volume(); block++) {
    uint32_t seen[] = {block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y};
    for (int axis = 0; axis < 3; axis++) {
      seen[axis] = added.table ? reinterpret_cast<uint32_t*>(added.table)[4 * block + axis]
                               : seen[axis] * added.mirror[axis].scale + added.mirror[axis].offset;
    }
    if (out)
      out[seen[0] + grid.x * (seen[1] + grid.y * seen[2])] =
          block % kSms + (getenv("MOCK_BAD_SPLICE") && function.spliced ? 0 : bias);
    Row* const row = reinterpret_cast<Row*>(added.rows) + block;
    timerNs += 1000;
    const auto clock = [] { return 2 * (timerNs % (1ull << 40)); };
    if (function.stampStores > 0)
      row->start = {clock(), timerNs % (1ull << kSmShift) | uint64_t(block % kSms) << kSmShift};
    timerNs += 100 * launch.threads.volume();
    if (function.stampStores > 1) row->end = {clock(), timerNs};
  }
  timerNs += 1000;
  cupti::KernelRecord record = {cupti::kKernel, 0, 0, 24, {}, start - kTimerAheadNs, timerNs - kTimerAheadNs};
  record.device = deviceOf(function.module->context), record.stream = uintptr_t(launch.stream);
  record.grid = grid, record.threads = launch.threads, record.staticSharedBytes = 1024;
  record.correlation = correlation, record.symbol = function.name.c_str();
  if (function.name != "hang") trace(record);
}

int launch(cu::Function function, Shape grid, Shape threads, unsigned sharedBytes, cu::Stream stream, void** arguments,
           void** extra) {
  Launch launch = {static_cast<Function*>(function), grid, threads, {}, stream, nextId++};
  if (int(sharedBytes) > launch.function->attributes[cu::kMostDynamicSharedBytes]) return 1;
  setArguments(launch, arguments, extra);
  if (captures.count(stream))
    captures[stream]->nodes.push_back(std::make_shared<Launch>(launch));
  else if (!sanitizerLaunch(launch))
    execute(launch);
  return 0;
}

Graph* clone(const void* source) {
  preparations++;
  auto* copy = new Graph{{}, static_cast<Graph*>(const_cast<void*>(source))};
  for (const auto& node : copy->source->nodes) copy->nodes.push_back(std::make_shared<Launch>(*node));
  return copy;
}

Launch* nodeLike(cu::Node original, const void* copy) {
  const auto& graph = *static_cast<const Graph*>(copy);
  for (size_t index = 0; index < graph.nodes.size(); index++) {
    if (graph.source->nodes[index].get() == original) return graph.nodes[index].get();
  }
  abort();
}

int setNode(Launch& node, const cu::KernelNode& given) {
  node.function = static_cast<Function*>(given.function), node.grid = given.grid, node.threads = given.threads;
  setArguments(node, given.arguments, given.extra);
  return 0;
}

int allocate(void** pointer, size_t bytes) {
  preparations++;
  *pointer = getenv("MOCK_FULL") && bytes > 1 << 24 ? nullptr : aligned_alloc(128, (bytes + 127) / 128 * 128);
  return *pointer ? 0 : 2;
}

}  // namespace
}  // namespace mock

using namespace mock;

#define DEFINE(name, parameters, ...) \
  extern "C" int name parameters {    \
    __VA_ARGS__;                      \
    return 0;                         \
  }
#define WATCHED(name, parameters, arguments, ...)                                                   \
  DEFINE(name, parameters, return call(#name, arguments, [&]([[maybe_unused]] auto& given) -> int { \
           __VA_ARGS__;                                                                             \
           return 0;                                                                                \
         }))

DEFINE(cuInit, (unsigned), if (getenv("MOCK_NO_GPU")) return 100; static bool injected;
       const char* tool = getenv("CUDA_INJECTION64_PATH");
       if (tool && !std::exchange(injected, true))((int (*)())dlsym(dlopen(tool, RTLD_NOW), "InitializeInjection"))())
DEFINE(mockPreparations, (), return preparations)
DEFINE(cuDriverGetVersion, (int* version), *version = 13000)
DEFINE(cuDeviceGetCount, (int* count), *count = 2)
DEFINE(cuDeviceGetName, (char* name, int, int), strcpy(name, "Mock GPU"))
DEFINE(cuDeviceGetUuid_v2, (char* uuid, int device), memset(uuid, 0xa0 + device, 16))
DEFINE(cuDeviceGetAttribute, (int* value, int which, int),
       *value = which == cu::kMajor   ? (getenv("MOCK_AMPERE") ? 8 : 9)
                : which == cu::kMinor ? 0
                                      : kSms)
DEFINE(cuDevicePrimaryCtxGetState, (int device, unsigned*, int* active), *active = contextActive[device])
DEFINE(cuDevicePrimaryCtxRetain, (cu::Context * context, int device), *context = cu::Context(uintptr_t(device + 1));
       if (!std::exchange(contextActive[device], true)) resource(cupti::kContextCreated, *context))
WATCHED(cuDevicePrimaryCtxReset_v2, (int device), device, const auto context = cu::Context(uintptr_t(device + 1));
        resource(cupti::kContextEnding, context); sanitizerContextEnding(context); contextActive[device] = false)
DEFINE(cuCtxSetCurrent, (cu::Context context), current = context)
DEFINE(cuCtxPushCurrent_v2, (cu::Context context), pushedOver = std::exchange(current, context))
DEFINE(cuCtxPopCurrent_v2, (cu::Context * context), *context = std::exchange(current, pushedOver))
DEFINE(cuCtxGetDevice, (int* device), *device = deviceOf(current))
DEFINE(cuCtxSynchronize, ())
DEFINE(cuThreadExchangeStreamCaptureMode, (int*))
WATCHED(cuProfilerStart, (), 0, sanitizerProfiler(true))
WATCHED(cuProfilerStop, (), 0, sanitizerProfiler(false))

DEFINE(cuStreamCreate, (cu::Stream * stream, unsigned), *stream = cu::Stream(uintptr_t(100 + nextId++)))
DEFINE(cuStreamDestroy_v2, (cu::Stream))
DEFINE(cuStreamSynchronize, (cu::Stream))
DEFINE(cuStreamGetCtx, (cu::Stream, cu::Context* context), *context = current)
DEFINE(cuStreamWaitEvent, (cu::Stream, cu::Event, unsigned))
DEFINE(cuStreamIsCapturing, (cu::Stream stream, int* status), *status = captures.count(stream))
WATCHED(cuStreamBeginCapture_v2, (cu::Stream stream, int), stream, captures[stream] = new Graph)
WATCHED(cuStreamEndCapture, (cu::Stream stream, cu::Graph* graph), stream, *graph = captures.extract(stream).mapped())
DEFINE(cuEventCreate, (cu::Event * event, unsigned), *event = &timerNs)
DEFINE(cuEventRecord, (cu::Event, cu::Stream))
DEFINE(cuEventQuery, (cu::Event))
DEFINE(cuEventDestroy_v2, (cu::Event))

DEFINE(cuMemAlloc_v2, (void** pointer, size_t bytes), return allocate(pointer, bytes))
DEFINE(cuMemAllocHost_v2, (void** pointer, size_t bytes), return allocate(pointer, bytes))
DEFINE(cuMemFree_v2, (void* pointer), free(pointer))
DEFINE(cuMemFreeHost, (void* pointer), free(pointer))
// Large blocks come zeroed, and stay untouched so that the tests are quick.
DEFINE(cuMemsetD8Async, (void* to, unsigned char value, size_t bytes, cu::Stream),
       if (bytes < 1 << 26) memset(to, value, bytes))
DEFINE(cuMemsetD32_v2, (uint32_t* to, uint32_t value, size_t count), std::fill_n(to, count, value))
DEFINE(cuMemcpyHtoDAsync_v2, (void* to, const void* from, size_t bytes, cu::Stream), memcpy(to, from, bytes))
DEFINE(cuMemcpyDtoHAsync_v2, (void* to, const void* from, size_t bytes, cu::Stream), memcpy(to, from, bytes))
WATCHED(cuMemcpyDtoH_v2, (void* to, const void* from, size_t bytes), 0, return copy(to, from, bytes, 2))
WATCHED(cuMemcpyDtoDAsync_v2, (void* to, const void* from, size_t bytes, cu::Stream), 0,
        return copy(to, from, bytes, 8))

WATCHED(cuModuleLoadData, (Module * *module, const char* bytes), (Pointers{module, bytes}),
        *module = new Module{imageAt(bytes), current, nextId++};
        resource(cupti::kModuleLoaded, current, *module); sanitizerModuleLoaded(**module))
DEFINE(cuModuleGetGlobal_v2, (void** address, size_t*, Module* module, const char* name),
       *address = &module->variables[name])

extern "C" int cuModuleGetFunction(Function** function, Module* module, const char* name) {
  Function& made =
      *(*function = new Function{
            module,
            name,
            {{cu::kMostDynamicSharedBytes, 48 << 10}, {cu::kRegisters, 24}, {cu::kStaticSharedBytes, 1024}}});
  const Cubin cubin(module->image);
  for (const Attribute& attribute : parseAttributes(cubin.bytes(cubin.require(".nv.info." + made.name)))) {
    if (attribute.kind == Attribute::kKparamInfo)
      made.parameterBytes.insert(made.parameterBytes.begin(), readAt<uint32_t>(attribute.value, 8) >> 18);
  }
  const std::string_view text = cubin.bytes(cubin.require(".text." + made.name));
  const auto& encodings = findArchitecture(90)->encodings;
  made.spliced = readAt<Instruction>(text, 0)[kOpcode] == encodings.branch[kOpcode];
  for (size_t at = 0; made.spliced && at < text.size(); at += sizeof(Instruction))
    made.stampStores += readAt<Instruction>(text, at)[kOpcode] == encodings.store128[kOpcode];
  return 0;
}

struct AttributeArguments {
  Function* function;
  int which, value;
};

DEFINE(cuFuncGetModule, (Module * *module, Function* function), *module = function->module)
DEFINE(cuFuncGetName, (const char** name, Function* function), *name = function->name.c_str())
DEFINE(cuFuncGetAttribute, (int* value, int which, Function* function), preparations += gettid() != getpid();
       *value = function->attributes[which])
WATCHED(cuFuncSetAttribute, (Function * function, int which, int value), (AttributeArguments{function, which, value}),
        function->attributes[which] = value)
DEFINE(cuOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, Function*, int, size_t),
       preparations += gettid() != getpid();
       *blocks = 2)

#define LAUNCH_PARAMETERS                                                                                         \
  cu::Function function, unsigned x, unsigned y, unsigned z, unsigned a, unsigned b, unsigned c, unsigned shared, \
      cu::Stream stream, void **arguments
WATCHED(cuLaunchKernel, (LAUNCH_PARAMETERS, void** extra),
        (cupti::LaunchArguments{function, {x, y, z}, {a, b, c}, shared, stream, arguments, extra}),
        return launch(given.function, given.grid, given.threads, shared, stream, given.arguments, given.extra))
WATCHED(cuLaunchCooperativeKernel, (LAUNCH_PARAMETERS),
        (cupti::LaunchArguments{function, {x, y, z}, {a, b, c}, shared, stream, arguments}),
        return launch(given.function, given.grid, given.threads, shared, stream, given.arguments, nullptr))

DEFINE(cuGraphClone, (cu::Graph * copy, cu::Graph source), if (getenv("MOCK_NO_CLONE")) return 801;
       *copy = clone(source))
DEFINE(cuGraphDestroy, (cu::Graph))
DEFINE(cuGraphGetNodes, (Graph * graph, cu::Node* nodes, size_t* count), *count = graph->nodes.size();
       for (size_t index = 0; nodes && index < *count; index++) nodes[index] = graph->nodes[index].get())
DEFINE(cuGraphNodeGetType, (cu::Node, int* type), *type = cu::kKernelNode)
DEFINE(cuGraphNodeFindInClone, (cu::Node * found, cu::Node original, cu::Graph copy), *found = nodeLike(original, copy))
DEFINE(cuGraphKernelNodeGetAttribute, (cu::Node, int, cu::LaunchAttributeValue*))
DEFINE(cuGraphKernelNodeGetParams_v2, (Launch * node, cu::KernelNode* found), node->pointers.clear();
       for (std::string & argument : node->arguments) node->pointers.push_back(argument.data());
       *found = {node->function, node->grid, node->threads, 0, node->pointers.data()})
DEFINE(cuGraphKernelNodeSetParams_v2, (Launch * node, const cu::KernelNode* wanted), return setNode(*node, *wanted))
DEFINE(cuGraphExecGetFlags, (cu::GraphExec, uint64_t* flags), *flags = 0)
WATCHED(cuGraphInstantiateWithFlags, (cu::GraphExec * exec, cu::Graph graph, uint64_t), (Pointers{exec, graph}),
        *exec = clone(graph))
WATCHED(cuGraphExecDestroy, (cu::GraphExec exec), exec)
WATCHED(cuGraphExecUpdate_v2, (Graph * exec, cu::Graph graph, void*), (Pointers{exec, graph}),
        exec->nodes = clone(graph)->nodes)
WATCHED(cuGraphExecKernelNodeSetParams_v2, (cu::GraphExec exec, cu::Node node, const cu::KernelNode* wanted),
        (Pointers{exec, node, wanted}), return setNode(*nodeLike(node, exec), *wanted))
WATCHED(cuGraphNodeSetEnabled, (cu::GraphExec exec, cu::Node node, unsigned), (Pointers{exec, node}),
        nodeLike(node, exec)->grid.x = 0)
WATCHED(cuGraphLaunch, (cu::GraphExec exec, cu::Stream stream), (Pointers{exec, stream}),
        auto& graph = *static_cast<Graph*>(const_cast<void*>(given.first));
        if (sanitizerReplay(graph, stream)) return 0;
        for (const auto& node : graph.nodes) if (node->grid.x > 0) execute(*node))

DEFINE(cuptiSubscribe, (void**, cupti::Callback callback, void*), subscriber = callback)
DEFINE(cuptiEnableCallback, (uint32_t, void*, int domain, uint32_t id),
       if (domain == cupti::kDriverApi) enabled[id] = true)
DEFINE(cuptiGetCallbackName, (int, uint32_t id, const char** name), if (id >= kCallbackNames.size()) return 1;
       *name = kCallbackNames[id].c_str())
DEFINE(cuptiActivityRegisterCallbacks, (cupti::BufferRequest, cupti::BufferReturn callback), returnBuffer = callback)
DEFINE(cuptiActivityEnable, (int), tracing = true)

extern "C" int cuptiActivityFlushAll(uint32_t) {
  const std::lock_guard lock(recordsMutex);
  const size_t bytes = records.size() * sizeof records[0];
  if (bytes > 0)
    returnBuffer(nullptr, 0, static_cast<uint8_t*>(memcpy(malloc(bytes), records.data(), bytes)), bytes, bytes);
  records.clear();
  return 0;
}

extern "C" int cuptiActivityGetNextRecord(uint8_t* buffer, size_t filled, const uint8_t** record) {
  *record = *record ? *record + sizeof(cupti::KernelRecord) : buffer;
  return *record < buffer + filled ? 0 : 12;
}
