#pragma once

#include <optional>
#include <string>

#include "engine/pipeline/input_opener.hpp"
#include "engine/pipeline/outlet.hpp"

namespace bitsieve {

/// Prints the first input's titles and header above the rows of an answer, and sees that later headers agree.
class HeadPrinter {
 public:
  /// Of rows that pass a filter, only tables' headers must agree.
  HeadPrinter(const LineDialect& dialect, Outlet& outlet, bool for_filter)
      : dialect_(dialect), outlet_(outlet), for_filter_(for_filter) {}

  /// For each input whose rows may be results. Throws BadInput.
  void take(const OpenedInput& input);
  /// Call it before any row is printed.
  void flush();
  void finish(bool any_row_was_read) {
    if (header_waits_ && any_row_was_read) flush();
  }

 private:
  void check(const OpenedInput& input);

  const LineDialect& dialect_;
  Outlet& outlet_;
  bool for_filter_;
  bool met_rows_ = false;
  bool header_waits_ = false;
  Bytes unwritten_;
  /// The first header's identity, and how messages show it.
  std::optional<std::pair<std::string, std::string>> first_header_;
};

}  // namespace bitsieve
