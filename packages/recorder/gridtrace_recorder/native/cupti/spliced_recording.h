// Decides for each launch whether it is recorded, stamped or reordered, and writes down what was decided.
#pragma once

#include "../common/recording.h"
#include "activity.h"
#include "call_log.h"
#include "gpu_memory.h"
#include "graphs.h"
#include "orders.h"

namespace gridtrace {

// One call of the driver that launches: a kernel, or a graph.
struct Call {
  uint32_t id = 0;
  cu::Context context = nullptr;
  // Stands for its kernels and the kernel before them.
  uint64_t site = 0;
  std::shared_ptr<Graph> graph;

  // What is decided.
  std::vector<Choice> choices;
  cu::GraphExec standIn = nullptr;
  GpuMemory* memory = nullptr;
  // Where its stamps are to lie, and for a graph where they are copied from.
  cu::Address rows = 0, rowsOfGraph = 0;
  uint64_t rowCount = 0;
  // The recorder held it up, to make something that later calls reuse.
  bool prepared = false;
};

class SplicedRecording : public Recording {
 public:
  explicit SplicedRecording(const Settings& settings);

  // These run under `programMutex`, before and after the driver's own work.
  void begin(Call& call, const Launch* launches, size_t count);
  void end(const Call& call, cu::Stream stream, bool succeeded);
  void beginCopy(uint32_t call);
  void nextTurn() { orders_.nextTurn(); }
  // The driver holds its locks during this one.
  void contextEnding(cu::Context context);

 private:
  bool collect() override;
  void waitForGpu() override;
  void release(Ending ending) override;

  GpuMemory& memoryOf(cu::Context context);
  std::vector<std::shared_ptr<GpuMemory>> memories();
  void introduce(Kernel& kernel);
  bool isTiming() const;
  void select(Call& call, const Launch* launches, size_t count);
  void reorder(Call& call, const Launch& launch, Choice& choice);
  void findCopy(Call& call, const Launch& launch, Choice& choice);
  void placeRows(Call& call, const Launch* launches, size_t count);
  void rehearse(cu::Context context, std::shared_ptr<Graph> graph, const Launch* launches, size_t count);
  void rehearseAllSeen();
  void write(const Call& call, const Launch* launches, size_t count);
  void saveRuleCounts();

  const uint64_t serial_;
  const Stamps stamps_;
  Orders orders_;
  RowFile rowFile_;
  CallLog calls_;
  std::optional<Activity> activity_;
  uint64_t kernelCount_ = 0, callCount_ = 0;
  std::set<uint64_t> rehearsedGraphs_;
  uint64_t rehearsedBlocks_ = 0;
  bool released_ = false;
  std::vector<LoggedLaunch> scratch_;

  std::mutex memoriesMutex_;
  std::map<cu::Context, std::shared_ptr<GpuMemory>> memories_;
  // Graphs may still point to these.
  std::vector<std::shared_ptr<GpuMemory>> ofEndedContexts_;
};

}  // namespace gridtrace
