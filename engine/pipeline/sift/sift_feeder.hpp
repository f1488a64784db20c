#pragma once

#include "engine/formats/number_parser.hpp"
#include "engine/pipeline/scanner.hpp"
#include "engine/pipeline/sift/sifter.hpp"
#include "engine/pipeline/text_delivery.hpp"

namespace bitsieve {

/// Takes rows to a sifter, and headers to the delivery.
class SiftFeeder final : public RowConsumer {
 public:
  SiftFeeder(SiftJob& job, Sifter& sifter, TextDelivery& delivery, KeyType type, const LineDialect& dialect);

  [[nodiscard]] bool answers_at_once(std::size_t index) const override {
    return gives_rows(index) && delivery_.is_live();
  }
  void begin_input(std::size_t index, const OpenedInput& input) override;
  void take(std::size_t slot, const Rows& rows, RowReport& report) override;
  void end_block(std::size_t slot) override;
  std::vector<Stage> later_stages() override { return sifter_.stages(); }
  [[nodiscard]] bool wants_pause() const override { return wants_plane() || sifter_.wants_growth(); }
  void while_paused() override {
    if (wants_plane()) sifter_.consider_plane();
    sifter_.grow_tables();
  }

 private:
  struct NumberReader {
    NumberParser parser;
    Buffer<std::uint64_t> values{RecordCutter::max_records};
    Buffer<NumberParser::Sign> signs{RecordCutter::max_records};
  };

  [[nodiscard]] bool gives_rows(std::size_t index) const {
    return job_.rule.picks_rows() && job_.rule.may_answer(index);
  }
  [[nodiscard]] bool wants_plane() const { return type_ != KeyType::text && sifter_.wants_plane(); }
  void take_text(SiftBatch& batch, const Rows& rows) const;
  void take_numbers(SiftBatch& batch, const Rows& rows, RowReport& report);

  SiftJob& job_;
  Sifter& sifter_;
  TextDelivery& delivery_;
  KeyType type_;
  PerThread<NumberReader> number_readers_;
  std::size_t input_ = 0;
  bool needs_rows_ = false;
};

}  // namespace bitsieve
