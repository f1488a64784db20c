// Files as the command line names them, where "-" is a standard stream.
#pragma once

#include <string>

#include "bitsieve/input.hpp"
#include "bitsieve/output.hpp"

namespace bitsieve::cli {

Input input_named(const std::string& name);
Output output_named(const std::string& name);

bool is_standard_output(const std::string& name);
/// For /dev/fd/N or a link to it, before a file of our own can take that number.
void refuse_closed_descriptor(const std::string& name);
/// Whether writing `output` would destroy the file `other`, which need not exist yet.
bool would_replace(const std::string& output, const std::string& other);

}  // namespace bitsieve::cli
