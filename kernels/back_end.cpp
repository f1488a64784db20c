// Compiled once for each instruction set. The table is the only symbol that the object exports.
#include "kernels/generic/blocks.hpp"
#include "kernels/generic/cells.hpp"
#include "kernels/generic/counters.hpp"
#include "kernels/generic/heads.hpp"
#include "kernels/generic/keys.hpp"
#include "kernels/generic/lines.hpp"
#include "kernels/generic/parse.hpp"
#include "kernels/generic/positions.hpp"
#include "kernels/generic/print.hpp"
#include "kernels/generic/quarters.hpp"
#include "kernels/generic/sorted.hpp"
#include "kernels/generic/triples.hpp"
#include "kernels/generic/words.hpp"

namespace bitsieve::kernels {

extern constexpr Kernels BITSIEVE_BACK_END_TABLE{
    .name = BITSIEVE_BACK_END_NAME,
    .words = word_kernels,
    .positions32 = position_kernels<uint32_t>,
    .positions64 = position_kernels<uint64_t>,
    .text = {.find_ends = find_ends,
             .follow_ends = follow_ends,
             .mark_bytes = mark_bytes,
             .find_cells = find_cells,
             .parse_decimals = parse_decimals,
             .parse_ipv4 = parse_ipv4,
             .print_decimals = print_decimals},
    .heads = head_kernels,
    .keys = key_kernels,
    .triples = triple_kernels,
    .quarters = quarter_kernels,
    .sorted = sorted_kernels,
    .filters = {.mix = mix,
                .reduce = reduce,
                .set_blocks = set_blocks,
                .test_blocks = test_blocks,
                .count_block_patterns = count_block_patterns,
                .raise_counters = raise_counters,
                .lower_counters = lower_counters,
                .test_counters = test_counters,
                .add_counters = add_counters,
                .count_counters = count_counters},
};

}  // namespace bitsieve::kernels
