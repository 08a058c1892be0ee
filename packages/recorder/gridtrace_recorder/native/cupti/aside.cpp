#include "aside.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace gridtrace {
namespace {

thread_local bool onHelper = false;

class Helper {
 public:
  Helper() {
    startRecorderThread([this] { serve(); });
  }

  void run(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [&] { return !work_; });
  }

 private:
  void serve() {
    onHelper = true;
    for (std::unique_lock lock(mutex_);;) {
      changed_.wait(lock, [&] { return work_; });
      (*std::exchange(work_, nullptr))();
      changed_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
};

}  // namespace

void aside(cu::Context context, const std::function<void()>& work) {
  if (onHelper) return inContext(context, work);
  // Never destroyed, since exit handlers may still launch.
  static Helper& helper = *new Helper;
  helper.run([&] {
    becomeRecorderThread(context);
    work();
  });
}

void inContext(cu::Context context, const std::function<void()>& work) {
  const bool wasInside = std::exchange(insideRecorder, true);
  const bool pushed = DRIVER(cuCtxPushCurrent_v2)(context) == 0;
  work();
  if (pushed) DRIVER(cuCtxPopCurrent_v2)(&context);
  insideRecorder = wasInside;
}

}  // namespace gridtrace
