#include <fmt/format.h>

#include <cstring>

#include "engine/pipeline/sift/table_hash.hpp"
#include "tests/support/back_ends.hpp"
#include "tests/support/guarded.hpp"

namespace bitsieve::test {
namespace {

using Texts = std::vector<std::string>;

/// Texts end to end, and no more after the last than the kernels may read.
struct LaidOut {
  explicit LaidOut(const Texts& texts) {
    for (const std::string& text : texts) {
      begins.push_back(static_cast<std::uint32_t>(joined.size()));
      joined.append_range(text);
      ends.push_back(static_cast<std::uint32_t>(joined.size()));
    }
    if (!texts.empty()) joined.resize(std::max(joined.size(), begins.back() + kernels::head_bytes), 'a');
  }

  template <class Call>
  void with_spans(const Call& call) const {
    call(kernels::Spans{Guarded(joined).data(), Guarded(begins).data(), Guarded(ends).data(), begins.size()});
  }

  std::vector<char> joined;
  std::vector<std::uint32_t> begins;
  std::vector<std::uint32_t> ends;
};

class HeadKernels : public OnEachBackEnd {
 protected:
  /// Mostly of one letter, so that they begin alike.
  std::string random_text(std::size_t longest) {
    std::string text(below(longest + 1), 'a');
    for (char& byte : text) byte = below(40) == 0 ? static_cast<char>(random()) : byte;
    return text;
  }
  Texts random_texts(std::size_t n) {
    Texts texts(n);
    const std::size_t longest = (32 * (1 + below(5))) + below(2);
    std::ranges::generate(texts, [&] { return random_text(longest); });
    return texts;
  }
};
ON_EACH_BACK_END(HeadKernels);

TEST_P(HeadKernels, SumATextAlikeBesideAnyOthers) {
  Words secrets(kernels::head_bytes / 8);
  std::ranges::generate(secrets, [&] { return random(); });
  for (const std::size_t n : lengths()) {
    const Texts texts = random_texts(n);
    Words expected;
    std::size_t longest = 0;
    for (const std::string& text : texts) {
      Words words(secrets.size());
      std::memcpy(words.data(), text.data(), std::min(text.size(), kernels::head_bytes));
      std::uint64_t& sum = expected.emplace_back(text.size());
      for (std::size_t i = 0; i < words.size(); ++i)
        sum += ((words[i] ^ secrets[i]) & UINT32_MAX) * ((words[i] ^ secrets[i]) >> 32);
      longest = std::max(longest, text.size());
    }
    const Guarded<std::uint64_t> sums(n);
    LaidOut(texts).with_spans([&](const kernels::Spans& spans) {
      EXPECT_EQ(kernels().heads.sum(spans, Guarded(secrets).data(), sums.data()), longest);
    });
    ASSERT_EQ(sums.all(), expected);
  }
}

TEST_P(HeadKernels, SkipAStem) {
  for (const std::size_t n : lengths()) {
    const Texts texts = random_texts(n);
    const LaidOut laid_out(texts);
    const std::string stem = random_text(64);
    std::vector<std::uint32_t> expected = laid_out.begins;
    for (std::size_t i = 0; i < n; ++i)
      expected[i] +=
          static_cast<std::uint32_t>(std::ranges::mismatch(stem, texts[i]).in1 - stem.begin()) / 4 * 4;
    std::vector<char> padded(64, 'a');
    std::ranges::copy(stem, padded.begin());
    const Guarded<std::uint32_t> rests(n);
    laid_out.with_spans([&](const kernels::Spans& spans) {
      kernels().heads.skip_stem(spans, Guarded(padded).data(), static_cast<std::uint32_t>(stem.size()),
                                rests.data());
    });
    ASSERT_EQ(rests.all(), expected);
  }
}

TEST_P(HeadKernels, TableHashesOfRegularKeysCollideAsRandomOnesWould) {
  constexpr std::size_t count = std::size_t{1} << 18;  // So 8 pairs should share a 32-bit half.
  for (const char* const pattern :
       {"{0}", "{0:032x}", "{1:8}{2:8}{3:8}", "{1:60}{2:60}{3:60}", "{1:<64}{2:<4}{3:<4}"}) {
    Texts texts;
    for (std::size_t i = 0; i < count; ++i)
      texts.push_back(fmt::format(fmt::runtime(pattern), i, i % 64, i / 64 % 64, i / 4096));
    Words hashes(count);
    LaidOut(texts).with_spans(
        [&](const kernels::Spans& spans) { hash_for_table(spans, spans.begins, random(), hashes.data()); });
    for (std::uint64_t& hash : hashes) hash >>= 32;
    std::ranges::sort(hashes);
    EXPECT_LT(std::ranges::unique(hashes).size(), 30) << pattern;
  }
}

}  // namespace
}  // namespace bitsieve::test
