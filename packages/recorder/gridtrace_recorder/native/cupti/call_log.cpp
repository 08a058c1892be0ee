#include "call_log.h"

namespace gridtrace {
namespace {

Json jsonOf(const LoggedLaunch& launch) {
  Json one;
  one.add("kernel", launch.kernel).add("grid", launch.grid).add("after", launch.after);
  one.addUnlessZero("blocksPerSm", launch.blocksPerSm);
  one.addUnlessZero("dependent", launch.dependent).addUnlessZero("stamped", launch.stamped);
  one.addUnlessNull(launch.recorded ? "unstamped" : "leftOut", launch.reason).addUnlessNull("hazard", launch.hazard);
  if (launch.rule >= 0) one.add("rule", launch.rule);
  return one;
}

Json jsonOf(const LoggedCall& call, const LoggedLaunch* launches) {
  std::string list = "[";
  for (size_t index = 0; index < call.launchCount; index++)
    jsonOf(launches[index]).appendTo(list += index > 0 ? "," : "");
  Json line("call");
  line.add("id", call.id).add("number", call.number).add("site", call.site).add("issued", call.issuedNs);
  line.addUnlessZero("range", call.range).addUnlessZero("turn", call.turn).addUnlessZero("prepared", call.prepared);
  if (call.isGraph) line.add("graph", call.graph).add("replay", call.replay);
  return line.addEncoded("launches", list += "]");
}

}  // namespace

void CallLog::add(const LoggedCall& call, const LoggedLaunch* launches) {
  const std::lock_guard lock(mutex_);
  unwritten_.calls.push_back(call);
  unwritten_.launches.insert(unwritten_.launches.end(), launches, launches + call.launchCount);
}

void CallLog::write(Log& log) {
  writing_.calls.clear();
  writing_.launches.clear();
  {
    const std::lock_guard lock(mutex_);
    std::swap(unwritten_, writing_);
  }
  const LoggedLaunch* launches = writing_.launches.data();
  for (const LoggedCall& call : writing_.calls) {
    log.add(jsonOf(call, launches));
    launches += call.launchCount;
  }
}

}  // namespace gridtrace
