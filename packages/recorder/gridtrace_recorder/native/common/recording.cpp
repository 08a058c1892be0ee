#include "recording.h"

#include <unistd.h>

#include <cstring>
#include <thread>

namespace gridtrace {
namespace {

using namespace std::chrono_literals;

// A process that is killed outright loses the launches of about this long.
constexpr long kCollectEveryNs = 20'000'000;
// How long an exit waits for kernels that the program did not wait for.
constexpr auto kExitGrace = 2s;
// The recorder's thread may be stuck behind a lock that a crashed or calling thread holds, so no wait is endless.
constexpr int kPatienceMs = 3'000;
constexpr int kExitPatienceMs = 60'000;

template <typename Condition>
void waitUntil(Condition done, int milliseconds) {
  const timespec pause = {0, 1'000'000};
  while (!done() && milliseconds-- > 0) nanosleep(&pause, nullptr);
}

std::string pathOfProcess(const Settings& settings) {
  const char* rank = getenv("RANK");
  const bool ranked = rank && *rank && strspn(rank, "0123456789") == strlen(rank);
  return settings.folder + "/" + (ranked ? "rank" + std::string(rank) + "-" : "") + "pid" + std::to_string(getpid());
}

}  // namespace

Recording::Recording(const Settings& settings)
    : settings_(settings), log_(pathOfProcess(settings)), selection_(settings) {
  sem_init(&wake_, 0, 0);
}

void Recording::start() {
  startRecorderThread([this] { collectUntilFinished(); });
}

void Recording::collectUntilFinished() {
  insideRecorder = true;
  while (ending_ == Ending::kRunning) {
    const uint64_t dueNs = nowNs() + kCollectEveryNs;
    const timespec due = {time_t(dueNs / 1'000'000'000), long(dueNs % 1'000'000'000)};
    sem_timedwait(&wake_, &due);
    outstanding_ = collect();
    ranges_.write(log_, false);
    log_.save();
    rounds_++;
  }

  if (ending_ == Ending::kProgramRunsOn) waitForGpu();
  const auto deadline = std::chrono::steady_clock::now() + kExitGrace;
  while (collect() && ending_ == Ending::kExit && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(1ms);
  log_.save();
  release(ending_);
  ranges_.write(log_, true);
  if (ending_ != Ending::kSignal) log_.count("complete");
  log_.save();
  finished_ = true;
}

void Recording::flush(bool patient) {
  // The round under way may have begun before the last launch finished.
  const uint64_t enough = rounds_ + 2;
  sem_post(&wake_);
  sem_post(&wake_);
  waitUntil([&] { return finished_ || (rounds_ >= enough && !(patient && outstanding_)); }, kPatienceMs);
}

void Recording::finish(Ending ending) {
  Ending running = Ending::kRunning;
  ending_.compare_exchange_strong(running, ending);
  sem_post(&wake_);
  const int patience = ending == Ending::kSignal ? kPatienceMs : ending == Ending::kExit ? kExitPatienceMs : INT32_MAX;
  waitUntil([&] { return finished_.load(); }, patience);
}

}  // namespace gridtrace
