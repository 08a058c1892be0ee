// What was decided for each call, on its way to the log. The program's thread only copies it, since a launch takes the
// host a few microseconds in all, and the recorder's thread turns it into text.
#pragma once

#include <mutex>
#include <vector>

#include "../common/log.h"

namespace gridtrace {

struct LoggedLaunch {
  uint64_t kernel, after;
  Shape grid;
  int blocksPerSm;
  bool dependent, recorded, stamped;
  // Words of causes.py, or null.
  const char *reason, *hazard;
  // -1 in its own order.
  int64_t rule;
};

struct LoggedCall {
  uint64_t id, number, site, range, turn, issuedNs;
  bool prepared, isGraph;
  uint64_t graph, replay;
  size_t launchCount;
};

class CallLog {
 public:
  void add(const LoggedCall& call, const LoggedLaunch* launches);
  // For the recorder's thread alone.
  void write(Log& log);

 private:
  struct Batch {
    std::vector<LoggedCall> calls;
    std::vector<LoggedLaunch> launches;
  };

  std::mutex mutex_;
  // They take turns, so that a launch does not wait for one to grow.
  Batch unwritten_, writing_;
};

}  // namespace gridtrace
