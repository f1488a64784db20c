// Stands between the engine and the system, to make chosen calls go wrong.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace bitsieve::test {

/// Kinds of call. An allocation is `new` or a mapping; a rename is also the link before it.
enum class Call : std::uint8_t { open, read, write, allocation, sync, rename };

/// While one exists, it sees every call of its kind, on any thread.
class Trap {
 public:
  /// Gives an errno for the call to fail with, or 0 to let it through. It may lower `bytes`.
  using Effect = std::function<int(int descriptor, std::size_t& bytes)>;

  /// Springs on the calls from the `first` to the `last`, counted from 1.
  Trap(Call call, std::uint64_t first, std::uint64_t last, Effect effect);
  Trap(const Trap&) = delete;
  Trap& operator=(const Trap&) = delete;
  ~Trap();

  [[nodiscard]] bool sprang() const { return calls_ >= first_; }

  /// Whether a call is to fail, with errno set.
  static bool fails(Call call, int descriptor, std::size_t& bytes);

 private:
  Call call_;
  std::uint64_t first_;
  std::uint64_t last_;
  Effect effect_;
  std::atomic<std::uint64_t> calls_ = 0;
};

}  // namespace bitsieve::test
