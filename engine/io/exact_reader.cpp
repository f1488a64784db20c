#include "engine/io/exact_reader.hpp"

namespace bitsieve {

std::optional<std::size_t> ExactReader::read_some(std::span<char> out) {
  for (;; waiting_()) {
    if (const std::optional<std::size_t> count = source_->read(out); count != 0) return count;
  }
}

bool ExactReader::refill() {
  if (unread_.empty()) unread_ = {buffer_.data(), read_some(buffer_).value_or(0)};
  return !unread_.empty();
}

std::size_t ExactReader::read(std::span<char> out) {
  std::span<char> rest = out;
  while (!rest.empty()) {
    std::size_t count = 0;
    if (unread_.empty() && rest.size() >= buffer_bytes) {
      count = read_some(rest).value_or(0);
    } else if (refill()) {
      count = unread_.copy(rest.data(), rest.size());
      unread_.remove_prefix(count);
    }
    if (count == 0) break;
    rest = rest.subspan(count);
  }
  return out.size() - rest.size();
}

std::size_t ExactReader::append(std::size_t count, Stretch& out) {
  char* const start = out.bytes.room(count);
  std::size_t done = read({start, std::min(count, unread_.size())});
  if (count - done >= buffer_bytes) out.deferred_offset = source_->reserve(count - done);
  out.deferred_bytes = count - done;
  done += out.deferred_offset ? count - done : read({start + done, count - done});
  out.bytes.grow_to(start + done);
  return done;
}

void ExactReader::complete(Stretch& stretch) const {
  if (stretch.deferred_offset)
    source_->read_reserved(*stretch.deferred_offset, stretch.bytes.span().last(stretch.deferred_bytes));
}

}  // namespace bitsieve
