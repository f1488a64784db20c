#pragma once

#include <string>
#include <string_view>

#include "bitsieve/jobs.hpp"

namespace bitsieve {

/// The cause and remedy for a record that is not of its type. `core` is the record without the blanks,
/// quotes and sign that the type allows.
std::string describe_bad_number(KeyType type, std::string_view record, std::string_view core);

}  // namespace bitsieve
