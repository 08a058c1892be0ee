#include "gpu_memory.h"

#include <algorithm>
#include <utility>

#include "../common/settings.h"
#include "aside.h"

namespace gridtrace {
namespace {

// 1 MiB, so that a copy of the program's own waits at most some 40 µs behind one of ours.
constexpr uint64_t kWindowRows = 1 << 15;
constexpr auto kEndingPatience = std::chrono::seconds(3);

}  // namespace

bool RowFile::append(const Row* rows, uint64_t count) {
  while (count > 0) {
    const uint64_t at = written % capacity, fitting = std::min(count, capacity - at);
    if (!log.writeData(at * sizeof(Row), rows, fitting * sizeof(Row))) return false;
    written += fitting, rows += fitting, count -= fitting;
  }
  return true;
}

GpuMemory::GpuMemory(cu::Context context, uint64_t ringRows) : context(context), ringRows_(ringRows) {
  aside(context, [&] {
    int device = 0;
    DRIVER(cuCtxGetDevice)(&device);
    gpu = describeGpu(device);
  });
}

// Filled with `contents`, or with zeros.
cu::Address GpuMemory::allocate(uint64_t bytes, const void* contents) {
  cu::Address address = 0;
  aside(context, [&] {
    if (!stream_ && DRIVER(cuStreamCreate)(&stream_, cu::kNonBlockingStream) != 0) return;
    if (DRIVER(cuMemAlloc_v2)(&address, bytes) != 0) return void(address = 0);
    allocations_[address] = bytes;
    const cu::Result filled = contents ? DRIVER(cuMemcpyHtoDAsync_v2)(address, contents, bytes, stream_)
                                       : DRIVER(cuMemsetD8Async)(address, 0, bytes, stream_);
    if (filled != 0 || DRIVER(cuStreamSynchronize)(stream_) != 0) address = 0;
  });
  return address;
}

cu::Address GpuMemory::table(const std::string& path, bool& prepared) {
  const auto [entry, isNew] = tables_.try_emplace(path);
  if (!isNew) return entry->second;
  prepared = true;
  const std::string contents = contentsOf(path);
  return entry->second = contents.empty() ? 0 : allocate(contents.size(), contents.data());
}

// Freeing memory waits for the whole GPU, so what is given back is kept for the next to borrow.
cu::Address GpuMemory::borrow(uint64_t bytes) {
  for (auto spare = spare_.begin(); spare != spare_.end(); ++spare) {
    const cu::Address address = *spare;
    if (allocations_[address] >= bytes) return spare_.erase(spare), address;
  }
  return allocate(bytes, nullptr);
}

void GpuMemory::giveBack(cu::Address borrowed) { spare_.push_back(borrowed); }

bool GpuMemory::prepareRing(bool& prepared) {
  if (!std::exchange(triedRing_, true)) {
    prepared = true;
    aside(context, [&] { DRIVER(cuMemAllocHost_v2)(reinterpret_cast<void**>(&window_), kWindowRows * sizeof(Row)); });
    if (window_) ring_ = allocate(ringRows_ * sizeof(Row), nullptr);
  }
  return ring_ != 0;
}

cu::Address GpuMemory::reserve(uint32_t call, uint64_t rows) {
  const std::lock_guard lock(ringMutex_);
  uint64_t first = reservations_.empty() ? 0 : reservations_.back().firstRow + reservations_.back().rows;
  if (first % ringRows_ + rows > ringRows_) first += ringRows_ - first % ringRows_;
  const uint64_t oldest = reservations_.empty() ? 0 : reservations_.front().firstRow;
  if (first + rows - oldest > ringRows_) return 0;
  running_[call] = &reservations_.emplace_back(Reservation{call, first, rows});
  return ring_ + first % ringRows_ * sizeof(Row);
}

void GpuMemory::setState(uint32_t call, Reservation::State state, cu::Event event) {
  const std::lock_guard lock(ringMutex_);
  if (const auto entry = running_.extract(call)) entry.mapped()->state = state, entry.mapped()->event = event;
}

void GpuMemory::finished(uint32_t call, cu::Event event) { setState(call, Reservation::kFinished, event); }

void GpuMemory::failed(uint32_t call) { setState(call, Reservation::kCopied, nullptr); }

// Neighbours in the ring share a copy.
bool GpuMemory::copyBack(const std::vector<Reservation>& due, RowFile& file) {
  for (size_t from = 0, to; from < due.size(); from = to) {
    const uint64_t first = due[from].firstRow % ringRows_, firstInFile = file.written;
    uint64_t rows = due[from].rows;
    for (to = from + 1; to < due.size() && due[to].firstRow % ringRows_ == first + rows; to++) rows += due[to].rows;
    for (uint64_t done = 0; done < rows; done += kWindowRows) {
      const uint64_t count = std::min(kWindowRows, rows - done);
      if (DRIVER(cuMemcpyDtoHAsync_v2)(window_, ring_ + (first + done) * sizeof(Row), count * sizeof(Row), stream_) !=
              0 ||
          DRIVER(cuStreamSynchronize)(stream_) != 0) {
        file.log.fail("the stamps could not be read from the GPU, as happens after a kernel has faulted");
        return false;
      }
      if (!file.append(window_, count)) return false;
    }
    for (size_t index = from; index < to; index++) {
      const uint64_t at = firstInFile + due[index].firstRow % ringRows_ - first;
      file.log.add(Json("rows").add("call", due[index].call).add("at", at).add("count", due[index].rows));
    }
  }
  return true;
}

bool GpuMemory::collect(RowFile& file) {
  const std::lock_guard inUse(useMutex_);
  std::unique_lock lock(ringMutex_);
  if (ended_ || reservations_.empty()) return false;
  std::vector<Reservation*> finished;
  for (Reservation& reservation : reservations_) {
    if (reservation.state == Reservation::kFinished) finished.push_back(&reservation);
  }
  lock.unlock();

  becomeRecorderThread(context);
  const auto isRunning = [](Reservation* one) {
    return one->event && DRIVER(cuEventQuery)(one->event) == cu::kNotReady;
  };
  finished.erase(std::remove_if(finished.begin(), finished.end(), isRunning), finished.end());
  std::vector<Reservation> due;
  for (const Reservation* reservation : finished) {
    due.push_back(*reservation);
    if (reservation->event) DRIVER(cuEventDestroy_v2)(reservation->event);
  }
  const bool readable = copyBack(due, file);

  lock.lock();
  for (Reservation* reservation : finished) reservation->state = Reservation::kCopied;
  while (!reservations_.empty() && reservations_.front().state == Reservation::kCopied) reservations_.pop_front();
  return readable && !reservations_.empty();
}

void GpuMemory::waitForGpu() {
  const std::lock_guard inUse(useMutex_);
  if (ended_) return;
  becomeRecorderThread(context);
  DRIVER(cuCtxSynchronize)();
}

void GpuMemory::free() {
  const std::lock_guard inUse(useMutex_);
  if (std::exchange(ended_, true)) return;
  becomeRecorderThread(context);
  for (const auto& [address, bytes] : allocations_) DRIVER(cuMemFree_v2)(address);
  if (window_) DRIVER(cuMemFreeHost)(window_);
  if (stream_) DRIVER(cuStreamDestroy_v2)(stream_);
}

void GpuMemory::contextEnding() {
  const std::unique_lock inUse(useMutex_, kEndingPatience);
  ended_ = true;
}

}  // namespace gridtrace
