// The program's kernels, and the spliced copies that run in their place. All of it is guarded by `programMutex`.
#pragma once

#include <map>
#include <mutex>

#include "../splice/splice.h"
#include "aside.h"
#include "modules.h"

namespace gridtrace {

// Held while a callback decides on a launch, but never during the launch.
inline std::mutex programMutex;

uint64_t hashOf(std::string_view bytes, uint64_t hash = 0xcbf29ce484222325);

struct Copy {
  // Null where there is an obstacle.
  cu::Function function = nullptr;
  const char* obstacle = nullptr;
  Parameters parameters;
  uint64_t attributeVersion = 0;
};

class Kernel {
 public:
  // `handle` is a CUfunction or a CUkernel. Null where it is neither.
  static std::shared_ptr<Kernel> find(cu::Context context, void* handle);
  // Those whose modules are still loaded.
  static std::vector<std::shared_ptr<Kernel>> all();
  // The program has changed a function's attribute, or with kCacheConfig its cache preference.
  static void attributeSet(void* handle, int attribute, int value);
  static constexpr int kCacheConfig = -1;

  // Makes it at first, which takes milliseconds and sets `prepared`.
  const Copy& copy(const Recipe& recipe, bool& prepared);
  // 0 where the driver does not say.
  int blocksPerSm(uint32_t threads, uint32_t dynamicSharedBytes);
  // Why no launch of it may be reordered, or null.
  const char* orderHazard();

  // False once its module may have been unloaded.
  bool isCurrent() const;
  cu::Context context() const { return context_; }

  std::string symbol;
  // Bit N is set once it has been launched, outside a graph, with a grid of N axes.
  unsigned axesLaunched = 0;
  // Of its name and machine code, so the same in every run.
  uint64_t code = 0;
  int registers = 0;
  // Why no copy can be made at all, or null.
  const char* obstacle = nullptr;

  // What the current recording knows of it.
  struct {
    uint64_t recording = 0, id = 0;
    bool nameMatches = false;
  } logged;

 private:
  void identify();
  Copy load(const Recipe& recipe) const;
  void readAttributes();
  bool giveAttributesTo(cu::Function copy) const;

  cu::Context context_ = nullptr;
  void* handle_ = nullptr;
  cu::Function function_ = nullptr;
  cu::Module module_ = nullptr;
  std::shared_ptr<Image> image_;
  uint64_t unloadsSeen_ = 0, attributeVersion_ = 0;
  const char* codeHazard_ = nullptr;
  bool needsCluster_ = false;
  std::map<Recipe, Copy> copies_;
  std::map<std::pair<uint32_t, uint32_t>, int> blocksPerSm_;
};

// A launch's arguments with the SpliceArgument after them, in whichever of the driver's two forms they came.
class Arguments {
 public:
  // False where the form is not one of the two.
  static bool canExtend(void** arguments, void** extra);
  // Changes `arguments` or `extra` to point into this object.
  void extend(void**& arguments, void**& extra, const Parameters& own, const SpliceArgument& added);

 private:
  SpliceArgument added_;
  std::vector<void*> pointers_;
  std::string buffer_;
  size_t bufferBytes_ = 0;
};

}  // namespace gridtrace
