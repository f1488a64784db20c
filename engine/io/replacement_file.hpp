#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/io/file.hpp"
#include "engine/io/recycling_writes.hpp"

namespace bitsieve {

/// For what follow_links() gives. Anything else is written in place.
bool is_replaceable(const std::filesystem::path& followed);

/// A new file that takes the place of `target` on commit(), and otherwise leaves no trace.
class ReplacementFile {
 public:
  /// `target` is replaceable. `name` is for messages.
  ReplacementFile(std::filesystem::path target, std::string name);
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[nodiscard]] std::filesystem::path unused_name() const;

  std::filesystem::path target_;
  std::filesystem::path folder_;
  std::string name_;
  File file_;
  RecyclingWrites writes_;
  std::filesystem::path temporary_;  // Empty while the file has no name.
  off_t written_ = 0;
  off_t flushing_ = 0;
};

}  // namespace bitsieve
