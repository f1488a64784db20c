#include "engine/io/gathering_writer.hpp"

#include <sys/stat.h>

namespace bitsieve {
namespace {

bool is_regular_file(const Output& output) {
  struct stat status{};
  if (const auto* path = std::get_if<std::filesystem::path>(&output.target))
    return stat(path->c_str(), &status) != 0 || S_ISREG(status.st_mode);  // A new one will be.
  const auto* descriptor = std::get_if<Output::Descriptor>(&output.target);
  return descriptor != nullptr && fstat(descriptor->number, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

GatheringWriter::GatheringWriter(const Output& output, std::chrono::milliseconds patience)
    : writer_(output), gathers_(is_regular_file(output)), patience_(patience) {}

void GatheringWriter::write(std::string_view piece) {
  if (!gathers_ || piece.size() > most_held / 2) {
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
  if (!held_.empty()) writer_.write(view_of(held_));
  held_.clear();
}

void GatheringWriter::commit() {
  flush();
  writer_.commit();
}

}  // namespace bitsieve
