// For --top, each partition gives its own highest counts, and those lists are merged.
#pragma once

#include "engine/io/exact_reader.hpp"
#include "engine/pipeline/tape.hpp"
#include "engine/pipeline/text_delivery.hpp"

namespace bitsieve::exchange {

/// Puts each text key's place before it, so that the place comes through the ranking too.
class PlacingSink final : public FindingSink {
 public:
  /// `places` has one for each row that was sifted, and is closed before the first finding comes.
  PlacingSink(const Tape& places, FindingSink& next, std::size_t usual_bytes)
      : places_(places), next_(next), usual_bytes_(usual_bytes) {}

  [[nodiscard]] Wants wants() const override { return next_.wants(); }

 private:
  void take(const Findings& findings) override;

  const Tape& places_;
  FindingSink& next_;
  std::size_t usual_bytes_;
  std::optional<TapeReader> reader_;
  std::uint64_t next_index_ = 0;
  Findings placed_;
};

/// Writes a partition's results, which come in order of rank; text keys from a PlacingSink.
void write_ranked(std::span<const Result> results, KeyType type, Writer& writer);

/// Delivers the first `limit` of all the parts, as counted text keys.
void merge_ranked(Workspace& workspace, const std::vector<Input>& parts, std::uint64_t limit,
                  TextDelivery& delivery);

}  // namespace bitsieve::exchange
