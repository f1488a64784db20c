#include "engine/io/gathering_writer.hpp"

#include <sys/stat.h>

#include "engine/io/file.hpp"
#include "engine/io/file_names.hpp"

namespace bitsieve {
namespace {

bool is_plain_file(const Output& output) {
  struct stat status{};
  if (const auto* path = std::get_if<std::filesystem::path>(&output.target))
    return !compression_named(*path) && (stat(path->c_str(), &status) != 0 || S_ISREG(status.st_mode));
  const auto* descriptor = std::get_if<Output::Descriptor>(&output.target);
  return descriptor != nullptr && is_regular(descriptor->number);
}

}  // namespace

GatheringWriter::GatheringWriter(const Output& output, std::chrono::milliseconds patience)
    : writer_(output), patience_(is_plain_file(output) ? patience : no_patience) {}

GatheringWriter::~GatheringWriter() {
  try {
    flush();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the job's own error is on its way.
  }
}

void GatheringWriter::write(std::string_view piece) {
  if (patience_ == no_patience || piece.size() > largest_piece) {
    flush();
    writer_.write(piece);
    return;
  }
  if (held_.size() + piece.size() > most_held) flush();
  const Clock::time_point now = Clock::now();
  if (held_.empty()) due_ = now + patience_;
  held_.append(piece);
  if (now >= due_) flush();
}

void GatheringWriter::flush() {
  const std::string_view bytes = view_of(held_);
  held_.clear();  // First, so that a write that fails halfway is not tried again.
  if (!bytes.empty()) writer_.write(bytes);
}

void GatheringWriter::commit() {
  flush();
  writer_.commit();
}

}  // namespace bitsieve
