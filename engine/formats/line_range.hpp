// Parts of a plain file that are cut between lines.
#pragma once

#include "engine/formats/line_dialect.hpp"
#include "engine/io/byte_source.hpp"

namespace bitsieve {

/// Where the first line that begins at `offset` or later does; the file's size if there is none.
std::uint64_t next_line_start(const Input& file, std::uint64_t offset, const LineDialect& lines);

/// The file's bytes in [begin, end), which it must have.
std::unique_ptr<ByteSource> open_range(const Input& file, std::uint64_t begin, std::uint64_t end);

/// Reads all of them.
std::uint64_t count_lines_before(const Input& file, std::uint64_t offset, const LineDialect& lines);

}  // namespace bitsieve
