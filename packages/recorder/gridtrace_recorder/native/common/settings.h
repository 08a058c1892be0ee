// What to do, as the Python side hands it over. options.py checks every value and holds the defaults.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridtrace {

// Empty where the file cannot be read.
std::string contentsOf(const std::string& path);

// kTimes records launches without their blocks, and kApply nothing.
enum class Mode { kEnds, kStarts, kFootprint, kTimes, kApply };

struct Settings {
  // One `key=value` per line.
  explicit Settings(const std::string& text);
  // Those of a program that a command runs. Empty in any other.
  static std::string ofCommand();

  // Of a key that may be repeated.
  std::vector<std::string> all(const std::string& key) const;
  std::string text(const std::string& key) const;
  uint64_t number(const std::string& key) const;

  std::string lines;
  Mode mode;
  std::string folder, kernelName;
  uint64_t launchSkip, launchCount, maxBlocks;
  bool fromStart, steady;
};

}  // namespace gridtrace
