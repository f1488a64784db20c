#pragma once

#include <mutex>

#include "engine/formats/value_sink.hpp"
#include "engine/support/growing.hpp"

namespace bitsieve {

/// The union or intersection of consecutive Roaring inputs, changed in place as each is read. However many
/// there are, the aggregator then gets one set.
class RunningSet {
  struct Entry;

 public:
  /// What an input does to the set.
  enum class Step : std::uint8_t {
    /// The first of an intersection.
    copy,
    narrow,
    unite,
  };

  /// Takes one piece of an input, and passes on what the set has no place for. An input has each container
  /// once, so many of these may work at once.
  class Intake final : public ValueSink {
   public:
    Intake(RunningSet& set, ValueSink& rest) : set_(set), rest_(rest), next_(set.entries_.data()) {}

    void add_words(std::uint64_t first, std::span<const std::uint64_t> words) override;
    bool takes_quarters(std::uint64_t base, const char* quarters, std::size_t count) override;
    void add_values(std::span<const std::uint64_t> values) override { rest_.add_values(values); }

   private:
    /// Bases must rise from call to call.
    Entry* find(std::uint64_t base);

    RunningSet& set_;
    ValueSink& rest_;
    Entry* next_;
  };

  explicit RunningSet(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// So many inputs, with this one, are likely to come.
  void begin_input(Step step, std::size_t inputs_left);
  void end_input();
  /// Whether it has had room for all that it wanted.
  [[nodiscard]] bool is_whole() const { return bytes_taken_ <= max_bytes_; }

  [[nodiscard]] std::size_t containers() const { return entries_.size(); }
  /// Past as many containers from `begin` on as take about so many bytes.
  [[nodiscard]] std::size_t end_of_piece(std::size_t begin, std::size_t bytes) const;
  void replay(std::size_t begin, std::size_t end, ContainerFeed& feed) const;
  void clear();

 private:
  struct Entry {
    static constexpr std::uint32_t plane = UINT32_MAX;

    [[nodiscard]] std::uint16_t* quarters() const { return reinterpret_cast<std::uint16_t*>(words); }
    [[nodiscard]] const char* bytes() const { return reinterpret_cast<const char*>(words); }

    std::uint64_t base;
    std::uint64_t* words;
    /// Of its quarters, or `plane`.
    std::uint32_t count;
    /// The present input has it.
    bool met;
  };

  /// Zeroed room for a new container, or null.
  std::uint64_t* add(std::uint64_t base, std::uint32_t count);

  std::size_t max_bytes_;
  Step step_ = Step::unite;
  std::size_t values_worth_a_plane_ = 0;
  /// Ascending.
  Growing<Entry> entries_;

  std::mutex mutex_;
  Growing<Entry> new_entries_;
  Buffer<std::uint64_t> words_;
  std::size_t words_used_ = 0;
  std::size_t bytes_taken_ = 0;
};

}  // namespace bitsieve
