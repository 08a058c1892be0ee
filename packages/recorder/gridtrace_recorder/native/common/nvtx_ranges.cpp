// Each library that uses NVTX calls InitializeInjectionNvtx2 once.
#include "nvtx_ranges.h"

#include <cwchar>
#include <deque>
#include <regex>
#include <thread>

#include "exported.h"
#include "nvtx_abi.h"
#include "settings.h"

namespace gridtrace {
namespace {

// One part of a --nvtx-include. It holds while a range is open whose path matches: nvtx_filter.py says how.
struct Condition {
  // All conditions with one number must hold, for any one number.
  unsigned long alternative;
  std::regex path;
  std::atomic<int> openRanges{0};
};

std::deque<Condition>& conditions() {
  static auto& all = *[] {
    auto* read = new std::deque<Condition>;
    for (const std::string& line : Settings(Settings::ofCommand()).all("nvtx")) {
      Condition& condition = read->emplace_back();
      condition.alternative = std::stoul(line);
      condition.path = line.substr(line.find(' ') + 1);
    }
    return read;
  }();
  return all;
}

// PyTorch launches a backward pass from another thread than the one that marks it. So a thread with no range of its
// own is inside those of the first thread that pushed one, or else inside the latest start and end range.
struct Shared {
  std::mutex mutex;
  std::thread::id firstThread;
  std::shared_ptr<Range> firstThreadsInnermost;
  std::map<uint64_t, std::shared_ptr<Range>> started;
  std::set<std::string> strings;
  std::atomic<uint64_t> rangeCount{0};
};

Shared& shared() {
  static Shared& state = *new Shared;
  return state;
}

// Never destroyed, since exit handlers may still push ranges.
thread_local auto& pushed = *new std::vector<std::shared_ptr<Range>>;

std::shared_ptr<Range> innermost() {
  if (!pushed.empty()) return pushed.back();
  Shared& all = shared();
  if (all.rangeCount == 0) return nullptr;
  const std::lock_guard lock(all.mutex);
  return all.firstThreadsInnermost || all.started.empty() ? all.firstThreadsInnermost : all.started.rbegin()->second;
}

std::string pathOf(const Range* range) {
  return range ? pathOf(range->parent.get()) + "\x1f" + range->domain + "\x1e" + range->name : "";
}

// A range ends before the one that its own thread had pushed in its domain, so what holds for that one needs no search.
// PyTorch opens several ranges for each operator, and a search takes microseconds.
bool inherits(const Range& range, size_t condition) {
  const Range* const parent = range.parent.get();
  return parent && !pushed.empty() && parent == pushed.back().get() && parent->domain == range.domain &&
         std::count(parent->conditions.begin(), parent->conditions.end(), condition) > 0;
}

std::shared_ptr<Range> open(const char* domain, std::string name, std::shared_ptr<Range> parent) {
  auto range = std::make_shared<Range>();
  range->id = ++shared().rangeCount;
  range->parent = std::move(parent);
  range->domain = domain ? domain : "";
  range->name = std::move(name);
  for (size_t index = 0; index < conditions().size(); index++) {
    if (!inherits(*range, index) && !std::regex_search(pathOf(range.get()), conditions()[index].path)) continue;
    range->conditions.push_back(index);
    conditions()[index].openRanges++;
  }
  range->startNs = nowNs();
  return range;
}

void close(Range& range) {
  range.endNs = nowNs();
  for (const size_t index : range.conditions) conditions()[index].openRanges--;
}

void shareInnermost() {
  Shared& all = shared();
  const std::lock_guard lock(all.mutex);
  if (all.firstThread == std::thread::id()) all.firstThread = std::this_thread::get_id();
  if (all.firstThread == std::this_thread::get_id())
    all.firstThreadsInnermost = pushed.empty() ? nullptr : pushed.back();
}

std::string textOf(const char* text) { return text ? text : ""; }

std::string textOf(const wchar_t* text) {
  char narrow[1024];
  return text && wcstombs(narrow, text, sizeof narrow) < sizeof narrow ? narrow : "";
}

std::string textOf(const nvtx::Event* event) {
  if (event && event->messageType == nvtx::kWide) return textOf(static_cast<const wchar_t*>(event->message));
  const bool named = event && (event->messageType == nvtx::kAscii || event->messageType == nvtx::kRegistered);
  return textOf(named ? static_cast<const char*>(event->message) : nullptr);
}

// The handle of a domain or a registered string is its text.
template <typename Text>
const char* createDomain(const Text* text) {
  const std::lock_guard lock(shared().mutex);
  return shared().strings.insert(textOf(text)).first->c_str();
}

template <typename Text>
const char* registerString(const char*, const Text* text) {
  return createDomain(text);
}

template <typename Message>
int pushIn(const char* domain, const Message* message) {
  pushed.push_back(open(domain, textOf(message), innermost()));
  shareInnermost();
  return pushed.size() - 1;
}

// Each domain has a stack of its own.
int popIn(const char* domain) {
  for (size_t at = pushed.size(); at-- > 0;) {
    if (pushed[at]->domain != (domain ? domain : "")) continue;
    close(*pushed[at]);
    pushed.erase(pushed.begin() + at);
    shareInnermost();
    return at;
  }
  return -1;
}

template <typename Message>
uint64_t startIn(const char* domain, const Message* message) {
  const std::shared_ptr<Range> range = open(domain, textOf(message), nullptr);
  const std::lock_guard lock(shared().mutex);
  shared().started[range->id] = range;
  return range->id;
}

void endIn(const char*, uint64_t id) {
  const std::lock_guard lock(shared().mutex);
  if (const auto entry = shared().started.extract(id)) close(*entry.mapped());
}

template <typename Message>
int push(const Message* message) {
  return pushIn(nullptr, message);
}

template <typename Message>
uint64_t start(const Message* message) {
  return startIn(nullptr, message);
}

int pop() { return popIn(nullptr); }

void end(uint64_t id) { endIn(nullptr, id); }

template <typename Function>
void install(nvtx::FunctionTable table, int slot, Function* function) {
  *table[slot] = reinterpret_cast<void*>(function);
}

}  // namespace

bool insideWantedRanges() {
  const std::deque<Condition>& all = conditions();
  return all.empty() || std::any_of(all.begin(), all.end(), [&](const Condition& one) {
           return std::all_of(all.begin(), all.end(), [&](const Condition& other) {
             return other.alternative != one.alternative || other.openRanges > 0;
           });
         });
}

RangeLog::RangeLog() : serial_(nowNs()) {}

uint64_t RangeLog::takeOpenRange() {
  const std::shared_ptr<Range> range = innermost();
  if (!range) return 0;
  const std::lock_guard lock(mutex_);
  for (auto next = range; next && next->takenBy != serial_; next = next->parent) {
    next->takenBy = serial_;
    unwritten_.push_back(next);
  }
  return range->id;
}

void RangeLog::write(Log& log, bool evenIfOpen) {
  std::unique_lock lock(mutex_);
  const auto due = std::partition(unwritten_.begin(), unwritten_.end(),
                                  [&](const auto& range) { return !evenIfOpen && range->endNs == 0; });
  const std::vector<std::shared_ptr<Range>> ranges(due, unwritten_.end());
  unwritten_.erase(due, unwritten_.end());
  lock.unlock();
  for (const auto& range : ranges) {
    Json line("range");
    line.add("id", range->id).addUnlessZero("parent", range->parent ? range->parent->id : 0).add("name", range->name);
    log.add(line.add("start", range->startNs).addUnlessZero("end", range->endNs));
  }
}

}  // namespace gridtrace

EXPORTED int InitializeInjectionNvtx2(const void* (*exportTable)(uint32_t)) {
  using namespace gridtrace;
  using nvtx::Event;
  const auto* callbacks = static_cast<const nvtx::Callbacks*>(exportTable(nvtx::kCallbacksTable));
  nvtx::FunctionTable core, domains;
  unsigned slots;
  if (!callbacks || !callbacks->getFunctionTable(nvtx::kCoreModule, &core, &slots)) return 0;
  install(core, nvtx::kPushA, push<char>);
  install(core, nvtx::kPushW, push<wchar_t>);
  install(core, nvtx::kPushEx, push<Event>);
  install(core, nvtx::kPop, pop);
  install(core, nvtx::kStartA, start<char>);
  install(core, nvtx::kStartW, start<wchar_t>);
  install(core, nvtx::kStartEx, start<Event>);
  install(core, nvtx::kEnd, end);
  if (!callbacks->getFunctionTable(nvtx::kDomainModule, &domains, &slots)) return 1;
  install(domains, nvtx::kDomainPush, pushIn<Event>);
  install(domains, nvtx::kDomainPop, popIn);
  install(domains, nvtx::kDomainStart, startIn<Event>);
  install(domains, nvtx::kDomainEnd, endIn);
  install(domains, nvtx::kRegisterA, registerString<char>);
  install(domains, nvtx::kRegisterW, registerString<wchar_t>);
  install(domains, nvtx::kCreateA, createDomain<char>);
  install(domains, nvtx::kCreateW, createDomain<wchar_t>);
  return 1;
}
