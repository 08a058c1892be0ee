// Small programs with known launches, for test_on_gpu.py. Usage: scenarios NAME [HEADER_DUMP]
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "gridtrace.cuh"

__device__ void spinFor(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void both(gridtrace::Log log) {
  gridtrace::Scope scope(log);
  spinFor(20000 + (blockIdx.x * 7919 + blockIdx.y * 104729) % 20000);
  __syncthreads();
}

__global__ void spin(long long cycles) { spinFor(cycles); }

__global__ void other(long long cycles) { spinFor(cycles); }

// The first warp leaves at once, and the odd lanes of the second stay longest.
__global__ void lastWarpLate(long long cycles) {
  if (threadIdx.x >= 32 && threadIdx.x % 2 == 1) spinFor(cycles);
}

__global__ void fault() { __trap(); }

__global__ void add(const float4* a, const float4* b, float4* sum) {
  const size_t at = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const float4 x = a[at], y = b[at];
  sum[at] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
}

cudaStream_t newStream() {
  cudaStream_t stream;
  GRIDTRACE_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// Three nodes of `blocks`, 2 x `blocks` and 3 x `blocks` blocks.
cudaGraphExec_t threeNodes(cudaStream_t stream, int blocks) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  GRIDTRACE_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  spin<<<blocks, 64, 0, stream>>>(20000);
  other<<<2 * blocks, 64, 0, stream>>>(20000);
  spin<<<3 * blocks, 64, 0, stream>>>(20000);
  GRIDTRACE_CHECK(cudaStreamEndCapture(stream, &graph));
  GRIDTRACE_CHECK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

// Reads 256 MiB and writes 128 MiB, and prints the microseconds per launch.
void timeAdd(int launches) {
  const size_t count = 1 << 23;
  float4* data;
  GRIDTRACE_CHECK(cudaMalloc(&data, 3 * count * sizeof(float4)));
  GRIDTRACE_CHECK(cudaMemset(data, 0, 3 * count * sizeof(float4)));
  cudaEvent_t before, after;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  add<<<count / 128, 128>>>(data, data + count, data + 2 * count);
  cudaEventRecord(before);
  for (int launch = 0; launch < launches; launch++) add<<<count / 128, 128>>>(data, data + count, data + 2 * count);
  cudaEventRecord(after);
  GRIDTRACE_CHECK(cudaEventSynchronize(after));
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, before, after);
  printf("%.1f\n", 1000 * milliseconds / launches);
}

int main(int, char** arguments) {
  const std::string name = arguments[1];
  if (name == "header") {
    gridtrace::Recorder recorder(dim3(64, 64), dim3(256));
    for (int launch = 0; launch < 2; launch++) both<<<dim3(64, 64), 256>>>(recorder.nextLaunch());
    recorder.write(arguments[2], "both");
  } else if (name == "streams") {
    const cudaStream_t streams[] = {newStream(), newStream()};
    for (int launch = 0; launch < 4; launch++) spin<<<32, 64, 0, streams[launch % 2]>>>(20000000);
  } else if (name == "busy") {
    while (cudaDeviceSynchronize() == cudaSuccess) spin<<<4000, 256>>>(2000000);
  } else if (name == "graphs" || name == "graphs-per-thread") {
    const cudaStream_t stream = name == "graphs" ? newStream() : cudaStreamPerThread;
    const cudaGraphExec_t graphs[] = {threeNodes(stream, 100), threeNodes(stream, 1000)};
    for (int replay = 0; replay < 4; replay++) {
      for (const cudaGraphExec_t graph : graphs) GRIDTRACE_CHECK(cudaGraphLaunch(graph, stream));
      spin<<<7, 64, 0, stream>>>(20000);
    }
  } else if (name == "late-warp") {
    lastWarpLate<<<500, 64>>>(200000);
    lastWarpLate<<<50000, 256>>>(0);
  } else if (name == "ranges") {
    spin<<<1, 64>>>(1000);
    cudaProfilerStart();
    spin<<<2, 64>>>(1000);
    nvtxRangePushA("step");
    spin<<<3, 64>>>(1000);
    cudaProfilerStop();
    spin<<<4, 64>>>(1000);
    nvtxRangePop();
    spin<<<5, 64>>>(1000);
    const nvtxRangeId_t epoch = nvtxRangeStartA("epoch");
    spin<<<6, 64>>>(1000);
    const nvtxDomainHandle_t library = nvtxDomainCreateA("library");
    nvtxEventAttributes_t gemm = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    gemm.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    gemm.message.registered = nvtxDomainRegisterStringA(library, "gemm");
    nvtxRangePushA("layer");
    nvtxDomainRangePushEx(library, &gemm);
    spin<<<7, 64>>>(1000);
    nvtxDomainRangePop(library);
    spin<<<8, 64>>>(1000);
    nvtxRangePop();
    nvtxRangeEnd(epoch);
    spin<<<9, 64>>>(1000);
  } else if (name == "loop") {
    for (int launch = 0; launch < 5; launch++) lastWarpLate<<<1, 64>>>(1000);
    for (int launch = 0; launch < 5 * 12; launch++) (launch % 5 ? spin : other)<<<10 + launch % 5, 64>>>(1000);
  } else if (name == "add") {
    timeAdd(20);
  } else {
    for (int blocks = 1; blocks <= 3; blocks++) spin<<<blocks, 64>>>(200000);
    if (name == "no-wait") return 7;
    GRIDTRACE_CHECK(cudaDeviceSynchronize());
    if (name == "abort") abort();
    // The recorder dies with it, after time enough to read the stamps.
    if (name == "killed") sleep(1), kill(0, SIGKILL);
    if (name == "reset") GRIDTRACE_CHECK(cudaDeviceReset());
    if (name == "fault") fault<<<1, 1>>>();
    if (name == "reset" || name == "interrupt") spin<<<4, 64>>>(name == "reset" ? 1000 : 4000000000);
    if (name == "interrupt") raise(SIGINT);
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
