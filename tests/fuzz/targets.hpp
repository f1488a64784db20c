// Each target takes any bytes, of which the first choose options, and throws std::logic_error at a wrong
// result.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "engine/pipeline/job.hpp"

namespace bitsieve::fuzz {

void integers(std::string_view bytes);
void tables(std::string_view bytes);
void roaring_sets(std::string_view bytes);
void filters(std::string_view bytes);

struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

inline constexpr std::array targets{Target{"integers", integers}, Target{"tables", tables},
                                    Target{"roaring", roaring_sets}, Target{"filters", filters}};

/// Takes the first byte off, or gives 0.
unsigned take_choice(std::string_view& bytes);

void expect_equal(const std::string& one, const std::string& other);

struct Result {
  bool failed = false;
  /// What it wrote, or the message of its error.
  std::string text{};
};

/// Runs `body` on each back end, numbered from 0. All must end alike.
Result on_each_back_end(const std::function<void(std::size_t back_end, std::string& written)>& body);

/// The same for a job, which reads in blocks of `block_bytes` on every back end but the first.
Result result_of(Command command, const std::vector<Input>& inputs, const Options& options,
                 std::size_t block_bytes, SetFormat format = SetFormat::text);

}  // namespace bitsieve::fuzz
