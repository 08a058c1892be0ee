#include "spliced_recording.h"

#include <utility>

namespace gridtrace {
namespace {

Stamps stampsOf(Mode mode) {
  return mode == Mode::kEnds ? Stamps::kStartsAndEnds : mode == Mode::kStarts ? Stamps::kStarts : Stamps::kNone;
}

SpliceArgument argumentFor(Shape grid, const Rule* rule) {
  SpliceArgument argument;
  argument.gridX = grid.x;
  argument.gridXY = grid.x * grid.y;
  const uint32_t lengths[] = {grid.x, grid.y, grid.z};
  for (int axis = 0; rule && axis < 3; axis++) {
    if (rule->mirroredAxes >> axis & 1) argument.mirror[axis] = {-1, lengths[axis] - 1};
  }
  return argument;
}

void refuseOrder(Choice& choice, const char* cause) {
  if (choice.rule) std::exchange(choice.rule, nullptr)->refused[cause]++;
}

void runUntouched(Choice& choice, const char* cause) {
  if (std::exchange(choice.stamped, false)) choice.reason = cause;
  refuseOrder(choice, cause);
  choice.copy = nullptr;
}

// Queues the copy of a replay's stamps behind it, and returns the event that follows the copy, or null. The handle of
// the per-thread stream means another stream on the recorder's thread, so each side waits for the other's event.
cu::Event copyRowsAway(const Call& call, cu::Stream stream) {
  cu::Event event = nullptr;
  if (DRIVER(cuEventCreate)(&event, cu::kEventWithoutTiming) != 0) return nullptr;
  bool queued = DRIVER(cuEventRecord)(event, stream) == 0;
  aside(call.context, [&] {
    queued = queued && DRIVER(cuStreamWaitEvent)(stream, event, 0) == 0 &&
             DRIVER(cuMemcpyDtoDAsync_v2)(call.rows, call.rowsOfGraph, call.rowCount * sizeof(Row), stream) == 0 &&
             DRIVER(cuEventRecord)(event, stream) == 0;
  });
  return queued && DRIVER(cuStreamWaitEvent)(stream, event, 0) == 0 ? event : nullptr;
}

}  // namespace

SplicedRecording::SplicedRecording(const Settings& settings)
    : Recording(settings),
      serial_(nowNs()),
      stamps_(stampsOf(settings.mode)),
      orders_(settings),
      rowFile_{log_, std::max<uint64_t>(settings.number("file_rows"), 1)} {
  if (settings.mode == Mode::kApply) return;
  activity_.emplace(log_, [this](uint32_t call) {
    const std::lock_guard lock(memoriesMutex_);
    for (const auto& [context, memory] : memories_) memory->finished(call);
  });
  rehearseAllSeen();
}

std::vector<std::shared_ptr<GpuMemory>> SplicedRecording::memories() {
  const std::lock_guard lock(memoriesMutex_);
  std::vector<std::shared_ptr<GpuMemory>> all;
  for (const auto& [context, memory] : memories_) all.push_back(memory);
  return all;
}

GpuMemory& SplicedRecording::memoryOf(cu::Context context) {
  std::unique_lock lock(memoriesMutex_);
  if (const auto known = memories_.find(context); known != memories_.end()) return *known->second;
  lock.unlock();
  // A new stretch may begin while the rows of the last one are still on the GPU.
  const auto memory = std::make_shared<GpuMemory>(context, settings_.maxBlocks * (settings_.steady ? 2 : 1));
  log_.describe(memory->gpu);
  lock.lock();
  return *(memories_[context] = memory);
}

void SplicedRecording::contextEnding(cu::Context context) {
  std::unique_lock lock(memoriesMutex_);
  const auto entry = memories_.extract(context);
  if (!entry) return;
  ofEndedContexts_.push_back(entry.mapped());
  lock.unlock();
  entry.mapped()->contextEnding();
}

void SplicedRecording::introduce(Kernel& kernel) {
  if (kernel.logged.recording == serial_) return;
  kernel.logged = {serial_, kernelCount_++, selection_.matchesName(kernel.symbol)};
  Json line("kernel");
  line.add("id", kernel.logged.id).add("name", log_.nameId(kernel.symbol)).add("code", kernel.code);
  log_.add(line.add("registers", kernel.registers));
}

bool SplicedRecording::isTiming() const {
  return settings_.mode != Mode::kApply && (!orders_.takesTurns() || orders_.turn() > 0);
}

void SplicedRecording::select(Call& call, const Launch* launches, size_t count) {
  selection_.see(call.site, std::max<size_t>(count, 1));
  const char* const ofGraph = call.graph ? call.graph->obstacle() : nullptr;
  uint64_t blocks = 0;
  for (size_t index = 0; index < count; index++) {
    const Launch& launch = launches[index];
    Choice& choice = call.choices[index];
    choice.reason = selection_.whyOutside(launch.kernel->logged.nameMatches);
    if (!choice.reason) choice.reason = selection_.whyNotCounted();
    choice.recorded = !choice.reason;
    if (!choice.recorded || stamps_ == Stamps::kNone) continue;
    choice.reason = launch.kernel->obstacle ? launch.kernel->obstacle : ofGraph ? ofGraph : launch.obstacle;
    choice.stamped = !choice.reason;
    if (choice.stamped) blocks += launch.grid.volume();
  }
  selection_.expectBlocks(blocks);
  for (size_t index = 0; index < count; index++) {
    Choice& choice = call.choices[index];
    if (choice.stamped) choice.stamped = !(choice.reason = selection_.whyUnstamped(launches[index].grid.volume()));
  }
}

// A plan is not trusted: each launch is checked again.
void SplicedRecording::reorder(Call& call, const Launch& launch, Choice& choice) {
  choice.rule = orders_.find(launch);
  if (!choice.rule) return;
  if (call.memory->gpu.name != orders_.gpu) return refuseOrder(choice, "other-gpu");
  for (const char* cause : {launch.orderHazard(), launch.obstacle, call.graph ? call.graph->obstacle() : nullptr}) {
    if (cause) return refuseOrder(choice, cause);
  }
}

void SplicedRecording::findCopy(Call& call, const Launch& launch, Choice& choice) {
  if (!choice.stamped && !choice.rule) return;
  const bool byTable = choice.rule && choice.rule->mirroredAxes == 0;
  Recipe recipe;
  recipe.stamps = choice.stamped ? stamps_ : Stamps::kNone;
  recipe.reordering = byTable ? Reordering::kTable : choice.rule ? Reordering::kMirror : Reordering::kNone;
  recipe.axes = launch.axes();
  choice.copy = &launch.kernel->copy(recipe, call.prepared);
  choice.argument = argumentFor(launch.grid, choice.rule);
  const char* obstacle = choice.copy->obstacle;
  if (!obstacle && byTable && !(choice.argument.table = call.memory->table(choice.rule->tablePath, call.prepared)))
    obstacle = "no-room";
  if (!obstacle) return;
  if (!choice.rule) return runUntouched(choice, obstacle);
  // It may still be stamped in its own order.
  refuseOrder(choice, obstacle);
  choice.copy = nullptr;
  findCopy(call, launch, choice);
}

void SplicedRecording::placeRows(Call& call, const Launch* launches, size_t count) {
  uint64_t rows = 0;
  for (size_t index = 0; index < count; index++)
    rows += call.choices[index].stamped ? launches[index].grid.volume() : 0;
  if (rows == 0) return;
  const bool hasRoom = call.memory->prepareRing(call.prepared) &&
                       (!call.graph || (call.rowsOfGraph = call.graph->rows(*call.memory, rows)));
  if (hasRoom) call.rows = call.memory->reserve(call.id, rows);
  for (size_t index = 0; index < count; index++) {
    Choice& choice = call.choices[index];
    if (!choice.stamped) continue;
    if (call.rows) {
      choice.argument.rows = (call.graph ? call.rowsOfGraph : call.rows) + call.rowCount * sizeof(Row);
      call.rowCount += launches[index].grid.volume();
      continue;
    }
    choice.stamped = false;
    choice.reason = hasRoom ? "over-limit" : "no-room";
    choice.copy = nullptr;
    findCopy(call, launches[index], choice);
  }
}

// Makes ahead of time what a call would need to be stamped, so that a marked step shows no gaps of the recorder's own.
void SplicedRecording::rehearse(cu::Context context, std::shared_ptr<Graph> graph, const Launch* launches,
                                size_t count) {
  if (stamps_ == Stamps::kNone || (graph && graph->obstacle())) return;
  Call call;
  call.graph = graph;
  call.memory = &memoryOf(context);
  call.choices.resize(count);
  uint64_t blocks = 0;
  for (size_t index = 0; index < count; index++) {
    const Launch& launch = launches[index];
    Choice& choice = call.choices[index];
    introduce(*launch.kernel);
    choice.stamped = launch.kernel->logged.nameMatches && !launch.obstacle;
    choice.rule = launch.orderHazard() ? nullptr : orders_.find(launch);
    findCopy(call, launch, choice);
    blocks += choice.stamped ? launch.grid.volume() : 0;
  }
  if (blocks == 0 || !call.memory->prepareRing(call.prepared) || !graph) return;
  // Each graph keeps rows of its own, and a program may have hundreds.
  if (!rehearsedGraphs_.insert(graph->id).second || (rehearsedBlocks_ += blocks) > settings_.maxBlocks) return;
  cu::Address rows = graph->rows(*call.memory, blocks);
  if (!rows) return;
  for (size_t index = 0; index < count; index++) {
    if (call.choices[index].stamped)
      call.choices[index].argument.rows = std::exchange(rows, rows + launches[index].grid.volume() * sizeof(Row));
  }
  graph->standIn(call.choices, call.prepared);
}

// For a recording that begins in the middle of a program.
void SplicedRecording::rehearseAllSeen() {
  const std::lock_guard lock(programMutex);
  for (const auto& kernel : Kernel::all()) {
    for (const Launch& launch : {Launch{kernel, {1, 1, 1}}, Launch{kernel, {1, 2, 1}}, Launch{kernel, {1, 1, 2}}}) {
      if (kernel->axesLaunched >> launch.axes() & 1) rehearse(kernel->context(), nullptr, &launch, 1);
    }
  }
  for (const auto& graph : Graph::all()) {
    const std::vector<Launch>& launches = graph->launches();
    const auto isLoaded = [](const Launch& launch) { return launch.kernel->isCurrent(); };
    if (graph->replays > 0 && !launches.empty() && std::all_of(launches.begin(), launches.end(), isLoaded))
      rehearse(graph->context, graph, launches.data(), launches.size());
  }
}

void SplicedRecording::begin(Call& call, const Launch* launches, size_t count) {
  call.choices.assign(count, {});
  if (released_) return;
  call.memory = &memoryOf(call.context);
  for (size_t index = 0; index < count; index++) introduce(*launches[index].kernel);
  orders_.see(call.site);
  callCount_++;
  const bool timing = isTiming();
  if (timing) select(call, launches, count);
  for (size_t index = 0; index < count; index++) {
    reorder(call, launches[index], call.choices[index]);
    findCopy(call, launches[index], call.choices[index]);
  }
  placeRows(call, launches, count);

  const auto any = [&](auto holds) { return std::any_of(call.choices.begin(), call.choices.end(), holds); };
  if (call.graph && any([](const Choice& choice) { return choice.copy; }) &&
      !(call.standIn = call.graph->standIn(call.choices, call.prepared))) {
    for (Choice& choice : call.choices) runUntouched(choice, "graph");
    call.memory->failed(call.id);
    call.rowCount = 0;
  }
  for (const Choice& choice : call.choices) {
    if (choice.rule) choice.rule->applied++;
  }
  if (!timing) return;

  // The loop is found among all launches, whatever their names. A graph may hold kernels that it does not list.
  const bool wanted = (settings_.steady || count == 0) && selection_.isOpen();
  if (wanted || any([](const Choice& choice) { return choice.recorded; })) return write(call, launches, count);
  for (const Choice& choice : call.choices) log_.count(choice.reason);
  if (selection_.mayOpenLater()) rehearse(call.context, call.graph, launches, count);
}

void SplicedRecording::write(const Call& call, const Launch* launches, size_t count) {
  scratch_.clear();
  for (size_t index = 0; index < count; index++) {
    const Launch& launch = launches[index];
    const Choice& choice = call.choices[index];
    scratch_.push_back({launch.kernel->logged.id, launch.after, launch.grid,
                        launch.kernel->blocksPerSm(launch.threads.volume(), launch.sharedBytes), launch.dependent,
                        choice.recorded, choice.stamped, choice.reason, launch.orderHazard(),
                        choice.rule ? int64_t(choice.rule->index) : -1});
  }
  const Graph* const graph = call.graph.get();
  calls_.add({call.id, callCount_, call.site, ranges_.takeOpenRange(), orders_.turn(), nowNs(), call.prepared,
              graph != nullptr, graph ? graph->id : 0, graph ? graph->replays : 0, count},
             scratch_.data());
  // A graph whose updates were not followed may no longer hold what it lists.
  const bool exact = !call.graph || !call.graph->obstacle();
  if (activity_) activity_->expect(call.id, exact ? count : std::min<size_t>(count, 1), !call.graph);
}

void SplicedRecording::end(const Call& call, cu::Stream stream, bool succeeded) {
  if (released_ || !call.memory) return;
  if (!succeeded) {
    if (activity_) activity_->forget(call.id);
    log_.add(Json("failed").add("call", call.id));
    return call.memory->failed(call.id);
  }
  if (!call.graph || call.rowCount == 0) return;
  if (const cu::Event copied = copyRowsAway(call, stream)) return call.memory->finished(call.id, copied);
  call.memory->failed(call.id);
}

void SplicedRecording::beginCopy(uint32_t call) {
  if (released_ || !activity_ || !isTiming() || !selection_.isOpen() || !settings_.kernelName.empty()) return;
  Json line("copy");
  log_.add(line.add("id", call)
               .add("number", callCount_)
               .addUnlessZero("range", ranges_.takeOpenRange())
               .add("issued", nowNs()));
  activity_->expect(call, 0, false);
}

void SplicedRecording::saveRuleCounts() {
  const std::unique_lock lock(programMutex, std::try_to_lock);
  if (!lock) return;
  for (Rule& rule : orders_.rules) {
    const std::string name = "rule " + std::to_string(rule.index) + " ";
    if (rule.applied) log_.count(name + "applied", std::exchange(rule.applied, 0));
    for (const auto& [cause, launches] : std::exchange(rule.refused, {})) log_.count(name + cause, launches);
  }
}

bool SplicedRecording::collect() {
  saveRuleCounts();
  bool outstanding = activity_ && activity_->collect();
  for (const auto& memory : memories()) outstanding = memory->collect(rowFile_) || outstanding;
  calls_.write(log_);
  return outstanding;
}

void SplicedRecording::waitForGpu() {
  for (const auto& memory : memories()) memory->waitForGpu();
}

void SplicedRecording::release(Ending ending) {
  if (activity_) activity_->collectAll();
  collect();
  if (activity_) activity_->stop();
  if (ending != Ending::kProgramRunsOn) return;
  {
    const std::lock_guard lock(programMutex);
    released_ = true;
    Graph::dropAllStandIns();
  }
  // Another thread may have launched a copy since the last wait.
  waitForGpu();
  for (const auto& memory : memories()) memory->free();
}

std::unique_ptr<Recording> createRecording(const Settings& settings) {
  return std::make_unique<SplicedRecording>(settings);
}

}  // namespace gridtrace
