#include <fmt/format.h>
#include <utf8proc.h>

#include "bitsieve/error.hpp"

namespace bitsieve {
namespace {

bool is_visible(utf8proc_int32_t character) {
  switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return false;
    case UTF8PROC_CATEGORY_ZS: return character == ' ';
    default: return true;
  }
}

std::string escape_character(utf8proc_int32_t character) {
  switch (character) {
    case '\t': return "\\t";
    case '\n': return "\\n";
    case '\r': return "\\r";
    default:
      return character < 0x80 ? fmt::format("\\x{:02x}", character) : fmt::format("\\u{:04x}", character);
  }
}

std::string escape(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                     static_cast<utf8proc_ssize_t>(text.size()), &character);
    const std::size_t taken = length > 0 ? static_cast<std::size_t>(length) : 1;
    if (length <= 0) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (is_visible(character)) {
      shown += text.substr(0, taken);
    } else {
      shown += escape_character(character);
    }
    text.remove_prefix(taken);
  }
  return shown;
}

/// Moves a cut back to the start of the UTF-8 character that it falls in.
std::size_t character_start(std::string_view text, std::size_t at) {
  for (int step = 0; step < 3 && at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80; ++step) --at;
  return at;
}

}  // namespace

std::string printable(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return escape(text);
  return escape(text.substr(0, character_start(text, max_bytes / 2))) + "..." +
         escape(text.substr(character_start(text, text.size() - (max_bytes / 2))));
}

}  // namespace bitsieve
