// The table of kernels that each instruction set fills in.
//
// Kernels are pure functions over pointers and lengths: they never allocate, throw or start threads.
// They touch only the stated elements, apart from the margins that a kernel names.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bitsieve::kernels {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// Elements of room that an output "with slack" needs past its last result, for whole-register stores.
inline constexpr size_t slack = 64;
/// Readable bytes that the parsers need before `text`, as they load backwards from a key's end.
inline constexpr size_t text_margin = 32;

enum class WordOp : std::uint8_t { both, either, differ, first_only };  // AND, OR, XOR, AND NOT
enum class BitOp : std::uint8_t { set, reset, flip };

/// Where a bitmap lives. Prefetching pays only when it is larger than the cache.
enum class Reach : std::uint8_t { cache, memory };

struct WordKernels {
  /// out = a OP b. `out` may be `a` or `b`.
  void (*combine)(WordOp op, const uint64_t* a, const uint64_t* b, size_t n, uint64_t* out);
  /// The number of ones in a OP b.
  uint64_t (*combine_count)(WordOp op, const uint64_t* a, const uint64_t* b, size_t n);
  uint64_t (*count_ones)(const uint64_t* words, size_t n);
  /// The index of the first word that is not zero, or n.
  size_t (*find_nonzero)(const uint64_t* words, size_t n);
  /// Writes the positions of the ones, ascending, with slack, and returns their number. n <= 2^26.
  size_t (*list_ones)(const uint64_t* words, size_t n, uint32_t* out);
  /// Adds a second two-plane counter to the first, stopping at 3.
  void (*merge_counters)(uint64_t* low, uint64_t* high, const uint64_t* other_low, const uint64_t* other_high,
                         size_t n);
  /// Adds each of the 64 n bits to a counter of its own.
  void (*count_bits)(const uint64_t* words, size_t n, uint64_t* counters);
  /// Marks the positions whose two-plane value is from `least` to `most`. `out` may be a plane.
  void (*select_counters)(const uint64_t* low, const uint64_t* high, size_t n, uint64_t least, uint64_t most,
                          uint64_t* out);
};

/// Random access by a batch of positions. The bit of position p is p - origin, wrapping in Position.
template <class Position>
struct PositionKernels {
  void (*change)(BitOp op, Reach reach, const Position* positions, size_t n, Position origin,
                 uint64_t* words);
  /// Adds one to the two-plane counter at each position, stopping at 3.
  void (*count)(Reach reach, const Position* positions, size_t n, Position origin, uint64_t* low,
                uint64_t* high);
  /// Writes 1 or 0 for each position.
  void (*test)(Reach reach, const Position* positions, size_t n, const uint64_t* words, std::uint8_t* out);
  /// The largest position, or 0.
  uint64_t (*largest)(const Position* positions, size_t n);
  /// Copies the positions from `least` to `most`, with slack, and returns their number.
  size_t (*copy_between)(const Position* positions, size_t n, uint64_t least, uint64_t most, uint64_t* out);
};

/// The bytes that end a record. Repeat one to name fewer than three.
struct EndBytes {
  char first;
  char second;
  char third;
};

/// Repeat a byte to name fewer than four.
struct ByteSet {
  char bytes[4];
};

struct FoundEnds {
  size_t count;
  bool saw_carriage_return;
};

struct CellRules {
  char delimiter;
  char line_end;
  bool quotes;
  bool quoted_line_ends;
  bool crlf;
};

struct FoundRows {
  size_t count;
  /// The next row has a quote that RFC 4180 does not allow.
  bool met_stray_quote;
};

inline constexpr uint32_t max_table_piece = 8192;

/// Key i is text[begins[i], ends[i]).
struct Spans {
  const char* text;
  const uint32_t* begins;
  const uint32_t* ends;
  size_t count;
};

/// Fills values[i] for each well-formed span. Lists the others' indices in `rejected`, ascending, with
/// slack, and returns their number. Needs the text margin.
using ParseKernel = size_t (*)(const Spans& spans, uint64_t* values, uint32_t* rejected);

/// The most that print_decimals writes for one value: a lead of 7 bytes and 20 digits.
inline constexpr size_t max_printed_bytes = 27;

struct TextKernels {
  /// Writes the offsets of the end bytes in text[from, to), with slack.
  FoundEnds (*find_ends)(const char* text, uint32_t from, uint32_t to, EndBytes bytes, uint32_t* ends);
  /// begins[i] = ends[i] + 1.
  void (*follow_ends)(const uint32_t* ends, size_t n, uint32_t* begins);
  /// Writes a bit for each of n bytes, set if it is in the set; the rest of the last word is clear.
  void (*mark_bytes)(const char* text, size_t n, ByteSet set, uint64_t* marks);
  /// For the whole rows in text[from, to), which begins one and has at most `max_table_piece`: writes the
  /// offsets of the delimiters and line ends outside quotes, and the index there of each row's end. Reads and
  /// writes with slack.
  FoundRows (*find_cells)(const char* text, uint32_t from, uint32_t to, CellRules rules, uint32_t* stops,
                          uint32_t* last_stops);
  /// Accepts 1 to 24 digits whose value is below 2^64.
  ParseKernel parse_decimals;
  /// Accepts four dotted parts from 0 to 255 without leading zeros.
  ParseKernel parse_ipv4;
  /// Prints each value after its lead, with slack, and returns the end. A lead packs up to 7 bytes,
  /// lowest first, under their number in its top byte.
  char* (*print_decimals)(const uint64_t* values, const uint64_t* leads, size_t n, char* out);
};

inline constexpr size_t head_bytes = 128;

/// These read `head_bytes` from where each text begins, however short it is.
struct HeadKernels {
  /// A sum for each head, padded with zeros: the text's size, plus for each word XOR its secret, the
  /// product of the two halves. Returns the size of the longest text.
  size_t (*sum)(const Spans& texts, const uint64_t* secrets, uint64_t* sums);
  /// Gives each begin, moved past what the text shares with the stem in whole steps of 4 bytes. The stem has
  /// up to 64 bytes, and that many are read.
  void (*skip_stem)(const Spans& texts, const char* stem, uint32_t stem_bytes, uint32_t* rests);
};

struct KeySummary {
  uint64_t least;
  uint64_t most;
  bool ascending;
};

/// Key k belongs to bucket (k >> shift) - first.
struct Buckets {
  uint64_t first;
  unsigned shift;
};

/// Ascending distinct keys, each with a weight.
struct WeightedKeys {
  uint64_t* keys;
  uint64_t* weights;
  size_t count;
};

struct KeyKernels {
  /// n >= 1.
  KeySummary (*summarize)(const uint64_t* keys, size_t n);
  /// Copies the keys whose 32-bit hash is below `threshold`, with slack, and returns their number.
  size_t (*sample)(const uint64_t* keys, size_t n, uint32_t threshold, uint64_t* out);
  /// Removes every copy of `key`, keeping the order, and returns the number left.
  size_t (*remove)(uint64_t* keys, size_t n, uint64_t key);
  /// Adds one to sizes[bucket] for each key.
  void (*count_buckets)(const uint64_t* keys, size_t n, Buckets buckets, uint32_t* sizes);
  /// out[cursors[bucket]++] = key, whole or its low half.
  void (*scatter_wide)(const uint64_t* keys, size_t n, Buckets buckets, uint32_t* cursors, uint64_t* out);
  void (*scatter_narrow)(const uint64_t* keys, size_t n, Buckets buckets, uint32_t* cursors, uint32_t* out);
  /// Restores keys from their low halves, given that they lie in [first, first + 2^32).
  void (*widen)(const uint32_t* halves, size_t n, uint64_t first, uint64_t* out);
};

/// For lists of 24-bit values, which one readable byte must follow.
struct TripleKernels {
  /// Makes such a list of the low three bytes of each.
  void (*pack)(const uint32_t* halves, size_t n, char* out);
  /// Adds `base` to each.
  void (*widen)(const char* triples, size_t n, uint64_t base, uint64_t* out);
  // As for 32-bit positions in the cache.
  void (*set)(const char* triples, size_t n, uint32_t origin, uint64_t* words);
  void (*count)(const char* triples, size_t n, uint32_t origin, uint64_t* low, uint64_t* high);
};

/// For lists of n >= 1 unaligned 16-bit values, which are read with slack. `words` has a bit for each value.
struct QuarterKernels {
  /// Whether they rise strictly.
  bool (*rise)(const char* quarters, size_t n);
  /// Adds `base` to each, and writes them with slack.
  void (*widen)(const char* quarters, size_t n, uint64_t base, uint64_t* out);
  void (*set)(const char* quarters, size_t n, uint64_t* words);
  /// Copies those whose bit is set, and returns their number. `out` has room for all, and may be `quarters`.
  size_t (*copy_set)(const char* quarters, size_t n, const uint64_t* words, std::uint16_t* out);
  /// Keeps the values that are among `count` quarters, and returns their number. Both rise.
  size_t (*keep_common)(std::uint16_t* values, size_t n, const char* quarters, size_t count);
};

struct SortedKernels {
  /// Sorts ascending. `scratch` holds n keys, and n < 2^32.
  void (*sort)(uint64_t* keys, size_t n, uint64_t* scratch);
  /// Removes repeats from sorted keys and returns the number left. Unless `repeats` is null, it receives
  /// how often each key stood there.
  size_t (*collapse)(uint64_t* keys, size_t n, uint64_t* repeats);
  /// Copies the keys of `a` that are in `b` (or, if not `common`, that are not), with slack, and returns
  /// their number. Both are ascending and distinct.
  size_t (*filter)(const uint64_t* a, size_t a_count, const uint64_t* b, size_t b_count, bool common,
                   uint64_t* out);
  /// The union of a and b, with the weights of shared keys added. Returns its size.
  size_t (*merge)(const WeightedKeys& a, const WeightedKeys& b, uint64_t* keys, uint64_t* weights);
  /// Keeps the keys whose weight is from `least` to `most`, and returns their number.
  size_t (*keep_weights)(const WeightedKeys& run, uint64_t least, uint64_t most);
};

/// A blocked filter's block: eight 32-bit words.
inline constexpr size_t block_words = 4;
/// The most blocks whose patterns can be counted without overflow.
inline constexpr size_t max_pattern_blocks = size_t{1} << 23;

/// With an offset of 0 the values are hashes. With any other, `mix` takes them to their hashes.
struct Probes {
  const uint64_t* values;
  size_t count;
  uint64_t offset;
};

/// A hash has the block that `reduce` gives for hash & mask.
struct Blocks {
  uint64_t count;
  uint64_t mask;
  Reach reach;
};

struct FilterKernels {
  /// SplitMix64's finaliser of value + offset. `out` may be `values`.
  void (*mix)(const uint64_t* values, size_t n, uint64_t offset, uint64_t* out);
  /// The top 64 bits of hash * range. `out` may be `hashes`.
  void (*reduce)(const uint64_t* hashes, size_t n, uint64_t range, uint64_t* out);

  /// Sets, or tests, one bit in each 32-bit word of a probe's block, as the low half of its hash chooses.
  void (*set_blocks)(const Probes& probes, const Blocks& blocks, uint64_t* words);
  void (*test_blocks)(const Probes& probes, const Blocks& blocks, const uint64_t* words, std::uint8_t* out);
  /// The sum over the blocks of the product of their words' numbers of ones.
  uint64_t (*count_block_patterns)(const uint64_t* words, size_t blocks);

  // Counters have 4 bits, lowest first, and one that reaches 15 stays there.
  void (*raise_counters)(Reach reach, const uint64_t* counters, size_t n, uint64_t* words);
  /// Stops at the first that is 0, and returns its index, or n.
  size_t (*lower_counters)(Reach reach, const uint64_t* counters, size_t n, uint64_t* words);
  void (*test_counters)(Reach reach, const uint64_t* counters, size_t n, const uint64_t* words,
                        std::uint8_t* out);
  void (*add_counters)(uint64_t* words, const uint64_t* other, size_t n);
  /// The number that are not 0.
  uint64_t (*count_counters)(const uint64_t* words, size_t n);
};

struct Kernels {
  const char* name;
  WordKernels words;
  PositionKernels<uint32_t> positions32;
  PositionKernels<uint64_t> positions64;
  TextKernels text;
  HeadKernels heads;
  KeyKernels keys;
  TripleKernels triples;
  QuarterKernels quarters;
  SortedKernels sorted;
  FilterKernels filters;

  template <class Position>
  [[nodiscard]] const PositionKernels<Position>& positions() const {
    if constexpr (sizeof(Position) == sizeof(uint32_t)) {
      return positions32;
    } else {
      return positions64;
    }
  }
};

}  // namespace bitsieve::kernels
