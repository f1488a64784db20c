#include "engine/formats/number_printer.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "engine/support/active_kernels.hpp"

namespace bitsieve {
namespace {

constexpr std::size_t rows_a_step = 128;

/// The bytes that precede a number, in the kernel's form. A line's end leads the first number of the next.
std::uint64_t lead(std::string_view bytes) {
  std::uint64_t packed = std::uint64_t{bytes.size()} << 56;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    packed |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return packed;
}

}  // namespace

NumberPrinter::NumberPrinter(KeyType type, Label label, char line_end)
    : kernels_(active_kernels().text), type_(type), label_(label), line_end_(line_end) {}

char* NumberPrinter::print(const ResultBatch& batch, char* out) const {
  --out;
  if (type_ == KeyType::integer && label_ == Label::none && !batch.negative) {
    std::array<std::uint64_t, rows_a_step> leads;
    leads.fill(lead({&line_end_, 1}));
    for (std::size_t from = 0; from < batch.keys.size(); from += rows_a_step) {
      out = kernels_.print_decimals(batch.keys.data() + from, leads.data(),
                                    std::min(rows_a_step, batch.keys.size() - from), out);
    }
  } else {
    out = print_composite(batch, out);
  }
  *out = line_end_;
  return out + 1;
}

char* NumberPrinter::print_composite(const ResultBatch& batch, char* out) const {
  const std::string line_end(1, line_end_);
  const std::string sign = batch.negative ? "-" : "";
  const std::uint64_t count_lead = lead(line_end);
  const std::uint64_t dot_lead = lead(".");
  const std::array key_leads{lead((label_ == Label::count ? "\t" : line_end) + sign),
                             lead(line_end + "<\t" + sign), lead(line_end + ">\t" + sign),
                             lead(line_end + "=\t" + sign)};

  constexpr std::size_t max_numbers = 5 * rows_a_step;  // A count and the four parts of an address.
  std::array<std::uint64_t, max_numbers> numbers;
  std::array<std::uint64_t, max_numbers> leads;
  for (std::size_t from = 0; from < batch.keys.size(); from += rows_a_step) {
    std::size_t count = 0;
    const auto add = [&](std::uint64_t before, std::uint64_t number) {
      leads[count] = before;
      numbers[count++] = number;
    };
    for (std::size_t i = from; i < std::min(from + rows_a_step, batch.keys.size()); ++i) {
      const std::uint64_t key = batch.keys[i];
      const std::uint64_t key_lead = key_leads[label_ == Label::side ? batch.labels[i] : 0];
      if (label_ == Label::count) add(count_lead, batch.labels[i]);
      if (type_ == KeyType::ipv4) {
        add(key_lead, key >> 24);
        for (const unsigned shift : {16U, 8U, 0U}) add(dot_lead, (key >> shift) & 0xFF);
      } else {
        add(key_lead, batch.negative ? 0 - key : key);
      }
    }
    out = kernels_.print_decimals(numbers.data(), leads.data(), count, out);
  }
  return out;
}

}  // namespace bitsieve
