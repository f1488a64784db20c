#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <optional>

#include "bitsieve/error.hpp"
#include "bitsieve/output.hpp"
#include "engine/io/file.hpp"
#include "engine/io/replacement_file.hpp"

namespace bitsieve {
namespace {

namespace fs = std::filesystem;

/// The file to replace once links are followed, or nullopt if `path` is to be written in place.
std::optional<fs::path> find_replaceable(fs::path path, const std::string& name) {
  constexpr int max_links = 40;
  for (int links = 0; links < max_links; ++links) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (!fs::is_symlink(status))
      return !fs::exists(status) || fs::is_regular_file(status) ? std::optional(path) : std::nullopt;
    // /dev/stdout and its kin stand for an open descriptor, not for the file's name.
    struct statfs system{};
    if (statfs(path.parent_path().c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC)
      return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path, error);
    if (error) throw_io_error(name, "cannot write", error.value());
  }
  throw_io_error(name, "cannot write", ELOOP);
}

}  // namespace

struct Writer::State {
  std::string name;
  std::unique_ptr<ReplacementFile> replacement;
  File in_place;
  std::string* text = nullptr;
};

Writer::Writer(const Output& output) : state_(std::make_unique<State>()) {
  state_->name = output.name;
  if (const auto* path = std::get_if<fs::path>(&output.target)) {
    if (path->empty()) throw BadArgument("the output's file name is empty");
    if (std::optional<fs::path> target = find_replaceable(*path, output.name)) {
      state_->replacement = std::make_unique<ReplacementFile>(std::move(*target), output.name);
      return;
    }
    state_->in_place = File(
        open(path->c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | (fs::is_regular_file(*path) ? O_APPEND : 0)));
    if (!state_->in_place) throw_io_error(output.name, "cannot write");
  } else if (const auto* descriptor = std::get_if<Output::Descriptor>(&output.target)) {
    state_->in_place = File(fcntl(descriptor->number, F_DUPFD_CLOEXEC, 3));
    if (!state_->in_place) throw_io_error(output.name, "cannot write");
  } else if (std::string* const* text = std::get_if<std::string*>(&output.target)) {
    state_->text = *text;
  } else if (std::holds_alternative<Output::Callback>(output.target)) {
    throw BadArgument("a callback takes results, not text");
  }
}

Writer::~Writer() = default;

void Writer::write(std::string_view bytes) {
  if (state_->replacement) state_->replacement->write(bytes);
  if (state_->in_place && !write_fully(state_->in_place.descriptor(), bytes))
    throw_io_error(state_->name, "cannot write");
  if (state_->text != nullptr) state_->text->append(bytes);
}

void Writer::commit() {
  if (state_->replacement) state_->replacement->commit();
  state_ = std::make_unique<State>();
}

}  // namespace bitsieve
