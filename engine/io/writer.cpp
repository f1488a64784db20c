#include <fcntl.h>

#include <optional>

#include "bitsieve/error.hpp"
#include "bitsieve/output.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/file.hpp"
#include "engine/io/file_names.hpp"
#include "engine/io/links.hpp"
#include "engine/io/recycling_writes.hpp"
#include "engine/io/replacement_file.hpp"

namespace bitsieve {

namespace fs = std::filesystem;

struct Writer::State {
  void put(std::string_view bytes) {
    if (replacement) replacement->write(bytes);
    if (in_place && !writes.write(in_place.descriptor(), bytes)) throw_io_error(name, "cannot write");
    if (text != nullptr) text->append(bytes);
  }

  void open_file(const fs::path& path) {
    fs::path followed = follow_links(path);
    if (is_replaceable(followed)) {
      replacement = std::make_unique<ReplacementFile>(std::move(followed), name);
    } else if (const std::optional<int> descriptor = own_descriptor(followed)) {
      share(*descriptor);  // Opened anew, its file would have a second offset, and later writers would
                           // overwrite ours.
    } else {
      std::error_code failed;
      const int appends = fs::is_regular_file(path, failed) ? O_APPEND : 0;
      write_in_place(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | appends));
    }
  }
  void share(int descriptor) { write_in_place(fcntl(descriptor, F_DUPFD_CLOEXEC, 3)); }
  void write_in_place(int descriptor) {
    in_place = File(descriptor);
    if (!in_place) throw_io_error(name, "cannot write");
  }

  std::string name;
  std::unique_ptr<Compressor> compressor;
  std::unique_ptr<ReplacementFile> replacement;
  File in_place;
  RecyclingWrites writes;
  std::string* text = nullptr;
};

Writer::Writer(const Output& output) : state_(std::make_unique<State>()) {
  state_->name = output.name;
  if (const auto* path = std::get_if<fs::path>(&output.target)) {
    check_output_name(*path);
    if (const std::optional<Compression> compression = compression_named(*path))
      state_->compressor =
          std::make_unique<Compressor>(*compression, std::bind_front(&State::put, state_.get()));
    state_->open_file(*path);
  } else if (const auto* descriptor = std::get_if<Output::Descriptor>(&output.target)) {
    state_->share(descriptor->number);
  } else if (std::string* const* text = std::get_if<std::string*>(&output.target)) {
    state_->text = *text;
  } else if (std::holds_alternative<Output::Callback>(output.target)) {
    throw BadArgument("a callback takes results, not text");
  }
}

Writer::~Writer() = default;

void Writer::write(std::string_view bytes) {
  if (state_->compressor) {
    state_->compressor->write(bytes);
  } else {
    state_->put(bytes);
  }
}

void Writer::commit() {
  if (state_->compressor) state_->compressor->finish();
  if (state_->replacement) state_->replacement->commit();
  *state_ = State{};  // Nothing may fail once the file is in place, not even an allocation.
}

}  // namespace bitsieve
