#include "settings.h"

#include <cstdio>
#include <cstdlib>

namespace gridtrace {

std::string contentsOf(const std::string& path) {
  std::string contents;
  if (FILE* file = fopen(path.c_str(), "re")) {
    char chunk[1 << 16];
    while (const size_t bytes = fread(chunk, 1, sizeof chunk, file)) contents.append(chunk, bytes);
    fclose(file);
  }
  return contents;
}

Settings::Settings(const std::string& given) : lines("\n" + given + "\n") {
  const std::string name = text("mode");
  mode = name == "footprint" ? Mode::kFootprint
         : name == "starts"  ? Mode::kStarts
         : name == "times"   ? Mode::kTimes
         : name == "apply"   ? Mode::kApply
                             : Mode::kEnds;
  folder = text("folder");
  kernelName = text("kernel_name");
  launchSkip = number("launch_skip");
  launchCount = number("launch_count");
  maxBlocks = number("max_blocks");
  fromStart = number("from_start");
  steady = number("steady");
}

std::string Settings::ofCommand() {
  const char* path = getenv("GRIDTRACE_RECORD");
  return path ? contentsOf(path) : "";
}

std::vector<std::string> Settings::all(const std::string& key) const {
  const std::string opening = "\n" + key + "=";
  std::vector<std::string> values;
  for (size_t at = 0; (at = lines.find(opening, at)) != std::string::npos;) {
    const size_t from = at + opening.size();
    at = lines.find('\n', from);
    values.push_back(lines.substr(from, at - from));
  }
  return values;
}

std::string Settings::text(const std::string& key) const {
  const std::vector<std::string> values = all(key);
  return values.empty() ? "" : values.front();
}

uint64_t Settings::number(const std::string& key) const { return strtoull(text(key).c_str(), nullptr, 10); }

}  // namespace gridtrace
