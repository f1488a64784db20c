#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string_view>

#include "engine/support/active_kernels.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// A key as the sifter keeps it: how much of the stem it begins with, and the rest. Slack follows that.
struct StemmedKey {
  /// A multiple of 4.
  std::uint32_t shared;
  std::string_view rest;
};

/// How one early key begins. Fresh memory and the disk are the largest costs of most jobs, and URLs, paths
/// and IDs tend to begin alike, so keys are kept without what they share with it.
class Stem {
 public:
  /// The bits that a number of shared bytes may have.
  static constexpr std::uint32_t shared_bits = 0b111100;

  /// Says where each key's rest begins. The first call settles the stem. Thread-safe; slack follows the keys.
  void skip(const kernels::Spans& keys, std::uint32_t* rests) {
    if (keys.count == 0) return;
    std::call_once(settled_, [&] {
      const std::size_t middle = keys.count / 2;  // The first may be a heading.
      size_ = std::min(keys.ends[middle] - keys.begins[middle], shared_bits);
      std::memcpy(bytes_.data(), keys.text + keys.begins[middle], size_);
    });
    active_kernels().heads.skip_stem(keys, bytes_.data(), size_, rests);
  }

  /// Begins a key in `out`, and leaves room for the rest. Writes on into the slack.
  void append(std::size_t shared, std::size_t rest_bytes, Bytes& out) const {
    char* const start = out.room(shared + rest_bytes);
    std::memcpy(start, bytes_.data(), bytes_.size());
    out.grow_to(start + shared);
  }

 private:
  std::once_flag settled_;
  std::uint32_t size_ = 0;
  std::array<char, 64> bytes_{};
};

}  // namespace bitsieve
