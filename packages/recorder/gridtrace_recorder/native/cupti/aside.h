// Where the recorder calls the driver while the program waits in one of CUPTI's callbacks. CUPTI does not follow what
// is done from within a callback: it misses the modules and graphs that are made there, and a copy that is issued there
// can fault the program's context if CUPTI's buffers are flushed meanwhile.
#pragma once

#include <functional>

#include "../common/driver.h"

namespace gridtrace {

// Runs the work on a thread of the recorder, and waits for it. That also leaves alone a capture that the calling thread
// has under way. Callers hold `programMutex`.
void aside(cu::Context context, const std::function<void()>& work);

// Runs it on this thread, which is tens of microseconds sooner. For a kernel's attributes, which CUPTI need not see.
void inContext(cu::Context context, const std::function<void()>& work);

}  // namespace gridtrace
