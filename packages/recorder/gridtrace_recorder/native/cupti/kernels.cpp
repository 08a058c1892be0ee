#include "kernels.h"

#include <utility>

namespace gridtrace {
namespace {

using Handle = std::pair<cu::Context, void*>;

auto& kernels = *new std::map<Handle, std::shared_ptr<Kernel>>;
// Libraries set the same value before every launch, so only a change raises the version.
auto& attributesSet = *new std::map<std::pair<void*, int>, int>;
uint64_t attributeVersion = 1;

constexpr int kSettableAttributes[] = {cu::kMostDynamicSharedBytes, cu::kSharedCarveout, cu::kLargeClustersAllowed,
                                       cu::kClusterWidth,           cu::kClusterHeight,  cu::kClusterDepth,
                                       cu::kClusterScheduling};

int attributeOf(cu::Function function, int attribute) {
  int value = 0;
  DRIVER(cuFuncGetAttribute)(&value, attribute, function);
  return value;
}

void* valueOf(void** extra, uintptr_t key) {
  for (; *extra; extra += 2) {
    if (uintptr_t(extra[0]) == key) return extra[1];
  }
  return nullptr;
}

}  // namespace

// FNV-1a.
uint64_t hashOf(std::string_view bytes, uint64_t hash) {
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

std::shared_ptr<Kernel> Kernel::find(cu::Context context, void* handle) {
  if (!context || !handle) return nullptr;
  std::shared_ptr<Kernel>& known = kernels[{context, handle}];
  if (known && known->isCurrent()) return known;
  known = std::make_shared<Kernel>();
  known->context_ = context;
  known->handle_ = known->function_ = handle;
  aside(context, [&] { known->identify(); });
  return known->module_ ? known : known = nullptr;
}

std::vector<std::shared_ptr<Kernel>> Kernel::all() {
  std::vector<std::shared_ptr<Kernel>> current;
  for (const auto& [handle, kernel] : kernels) {
    if (kernel && kernel->isCurrent()) current.push_back(kernel);
  }
  return current;
}

void Kernel::attributeSet(void* handle, int attribute, int value) {
  const auto [entry, isNew] = attributesSet.try_emplace({handle, attribute}, value);
  if (std::exchange(entry->second, value) != value || isNew) attributeVersion++;
}

bool Kernel::isCurrent() const { return image_ ? !image_->unloaded : unloadsSeen_ == unloadCount; }

void Kernel::identify() {
  unloadsSeen_ = unloadCount;
  beginLoading();
  if (!(module_ = moduleOf(function_))) return;
  const char* name = nullptr;
  symbol = DRIVER(cuFuncGetName)(&name, function_) == 0 && name ? name : "";
  registers = attributeOf(function_, cu::kRegisters);
  pairLoaded(module_);
  readAttributes();
  code = hashOf(symbol);
  try {
    image_ = imageOf(context_, module_, symbol);
    const KernelCode kernel(*image_->cubin, symbol);
    code = hashOf(image_->cubin->bytes(kernel.textSection), code);
    codeHazard_ = kernel.orderHazard();
  } catch (const Obstacle& found) {
    codeHazard_ = obstacle = found.cause;
  }
}

void Kernel::readAttributes() {
  attributeVersion_ = attributeVersion;
  needsCluster_ = false;
  for (const int axis : {cu::kClusterWidth, cu::kClusterHeight, cu::kClusterDepth})
    needsCluster_ = needsCluster_ || attributeOf(function_, axis) > 1;
}

const char* Kernel::orderHazard() {
  if (attributeVersion_ != attributeVersion) inContext(context_, [&] { readAttributes(); });
  return needsCluster_ ? "cluster" : codeHazard_;
}

Copy Kernel::load(const Recipe& recipe) const {
  const auto addressOf = [&](const std::string& name) {
    cu::Address address = 0;
    size_t bytes;
    return DRIVER(cuModuleGetGlobal_v2)(&address, &bytes, module_, name.c_str()) == 0 ? address : 0;
  };
  try {
    const Spliced spliced = splice(KernelCode(*image_->cubin, symbol), recipe, addressOf);
    // A copy stays loaded as long as its context, since launches and graphs may still hold it.
    cu::Module module;
    cu::Function function;
    loadingCopy = true;
    const bool loaded = DRIVER(cuModuleLoadData)(&module, spliced.image.data()) == 0 &&
                        DRIVER(cuModuleGetFunction)(&function, module, symbol.c_str()) == 0;
    loadingCopy = false;
    if (!loaded) throw Obstacle{"not-loaded"};
    return {function, nullptr, spliced.parameters};
  } catch (const Obstacle& found) {
    return {nullptr, found.cause, {}};
  }
}

bool Kernel::giveAttributesTo(cu::Function copy) const {
  for (void* handle : {handle_, function_}) {
    const auto preference = attributesSet.find({handle, kCacheConfig});
    if (preference != attributesSet.end()) DRIVER(cuFuncSetCacheConfig)(copy, preference->second);
  }
  for (const int attribute : kSettableAttributes) {
    const int value = attributeOf(function_, attribute);
    if (value != attributeOf(copy, attribute) && DRIVER(cuFuncSetAttribute)(copy, attribute, value) != 0) return false;
  }
  return true;
}

const Copy& Kernel::copy(const Recipe& recipe, bool& prepared) {
  const auto [entry, isNew] = copies_.try_emplace(recipe, Copy{nullptr, obstacle, {}});
  Copy& copy = entry->second;
  if (copy.obstacle || copy.attributeVersion == attributeVersion) return copy;
  prepared = prepared || isNew;
  (copy.function ? inContext : aside)(context_, [&] {
    if (!copy.function) copy = load(recipe);
    if (copy.function && !giveAttributesTo(copy.function)) copy = {nullptr, "not-loaded", {}};
    copy.attributeVersion = attributeVersion;
  });
  return copy;
}

int Kernel::blocksPerSm(uint32_t threads, uint32_t dynamicSharedBytes) {
  const auto [entry, isNew] = blocksPerSm_.try_emplace({threads, dynamicSharedBytes});
  int& blocks = entry->second;
  if (!isNew) return blocks;
  inContext(context_, [&] {
    DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function_, threads, dynamicSharedBytes);
  });
  return blocks;
}

bool Arguments::canExtend(void** arguments, void** extra) {
  if (!extra || !*extra) return true;
  return !arguments && valueOf(extra, cu::kExtraBuffer) && valueOf(extra, cu::kExtraBufferBytes) && !extra[4];
}

void Arguments::extend(void**& arguments, void**& extra, const Parameters& own, const SpliceArgument& added) {
  if (extra && *extra) {
    const size_t givenBytes = *static_cast<size_t*>(valueOf(extra, cu::kExtraBufferBytes));
    buffer_.assign(static_cast<char*>(valueOf(extra, cu::kExtraBuffer)), std::min<size_t>(givenBytes, own.bytes));
    buffer_.resize(own.argumentOffset);
    bufferBytes_ = (buffer_ += bytesOf(added)).size();
    pointers_ = {reinterpret_cast<void*>(cu::kExtraBuffer), buffer_.data(),
                 reinterpret_cast<void*>(cu::kExtraBufferBytes), &bufferBytes_, nullptr};
    extra = pointers_.data();
    return;
  }
  // With none where the kernel takes some, the launch fails as it would have.
  if (!arguments && own.count > 0) return;
  added_ = added;
  pointers_.assign(arguments, arguments + own.count);
  pointers_.push_back(&added_);
  arguments = pointers_.data();
  extra = nullptr;
}

}  // namespace gridtrace
