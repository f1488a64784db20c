#include "engine/pipeline/tally/key_spool.hpp"

namespace bitsieve {

void KeySpool::commit(std::size_t slot) {
  for (Selection& selection = selections_[slot]; !selection.done();) {
    const std::span<const std::uint64_t> keys = selection.next().keys;
    count_ += keys.size();
    tape_.append_exactly(contents_of(keys));
  }
}

void KeySpool::shrink_to(std::size_t bytes) {
  if (workspace_.pool.bytes_mapped() <= bytes) return;
  Tape on_disk(workspace_, Tape::Medium::disk);
  for_each_batch([&](std::span<const std::uint64_t> keys) { on_disk.append_exactly(contents_of(keys)); });
  on_disk.close();
  tape_ = std::move(on_disk);
  workspace_.pool.release();
}

void KeySpool::for_each_batch(const std::function<void(std::span<const std::uint64_t>)>& visit) {
  constexpr std::uint64_t step = std::uint64_t{1} << 17;
  TapeReader reader(tape_, TapeReader::Pass::last);
  Bytes bytes;
  for (std::uint64_t from = 0; from < count_; from += step) {
    const std::size_t count = std::min(step, count_ - from);
    bytes.clear();
    reader.copy(count * sizeof(std::uint64_t), bytes);
    visit({reinterpret_cast<const std::uint64_t*>(bytes.data()), count});
    workspace_.monitor.tick();
  }
}

}  // namespace bitsieve
