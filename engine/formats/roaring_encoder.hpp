#pragma once

#include <functional>
#include <vector>

#include "engine/formats/stored_decoder.hpp"

namespace bitsieve {

/// Makes containers of rising values, each in its smallest form. For one thread at a time.
class RoaringEncoder final : public ValueSink {
 public:
  using Emit = std::function<void(const roaring::Container&, const char* payload)>;

  explicit RoaringEncoder(Emit emit) : emit_(std::move(emit)) {}

  void add_words(std::uint64_t first, std::span<const std::uint64_t> words) override;
  void add_values(std::span<const std::uint64_t> values) override;
  /// Emits the container that has been begun.
  void flush();

 private:
  void move_to(std::uint64_t value);
  void halves_to_words();
  void emit_halves();
  void emit_words();
  void emit(std::uint32_t values, bool has_runs, std::size_t bytes, const void* payload) const;

  Emit emit_;
  // The present container is in either or both of these.
  std::uint64_t base_ = 0;
  Growing<std::uint16_t> halves_;
  Buffer<std::uint64_t> words_{roaring::container_words};
  bool has_words_ = false;

  Buffer<std::uint64_t> edges_{roaring::container_words};
  Buffer<std::uint32_t> positions_{roaring::max_array_values + 64};
  Buffer<std::uint16_t> runs_{roaring::max_array_values + 4};
};

/// What precedes the payloads of one 32-bit stream.
class RoaringHeader {
 public:
  void add(const roaring::Container& container) { containers_.push_back(container); }
  [[nodiscard]] bool empty() const { return containers_.empty(); }
  /// The upper half of its values. Not if it is empty.
  [[nodiscard]] std::uint32_t bucket() const {
    return static_cast<std::uint32_t>(containers_.front().base >> 32);
  }

  /// Appends the header, after the bucket if `wide`, and starts anew. Returns the bytes of the payloads.
  std::uint64_t take(bool wide, Bytes& out);

 private:
  std::vector<roaring::Container> containers_;
};

}  // namespace bitsieve
