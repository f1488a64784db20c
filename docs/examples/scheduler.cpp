// A priority scheduler with a queue for each level, and a bitmap of the queues that are not empty. Finding
// the most urgent task reads a bit for each level, a register at a time, rather than visiting every queue.
#include <bitsieve/bitmap.hpp>
#include <iostream>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace {

class Scheduler {
 public:
  /// Level 0 is the most urgent.
  explicit Scheduler(std::size_t levels) : queues_(levels), waiting_(levels) {}

  void submit(std::size_t level, std::string task) {
    queues_.at(level).push_back(std::move(task));
    waiting_.set(level);
  }

  /// The oldest task of the most urgent level.
  std::optional<std::string> next() {
    const std::uint64_t level = waiting_.find_first();
    if (level == bitsieve::Bitmap::npos) return std::nullopt;
    std::list<std::string>& queue = queues_[level];
    std::string task = std::move(queue.front());
    queue.pop_front();
    if (queue.empty()) waiting_.reset(level);
    return task;
  }

 private:
  std::vector<std::list<std::string>> queues_;
  bitsieve::Bitmap waiting_;
};

}  // namespace

int main() {
  Scheduler scheduler(4096);
  scheduler.submit(4000, "rotate the logs");
  scheduler.submit(120, "serve a page");
  scheduler.submit(120, "serve another page");
  while (const std::optional<std::string> task = scheduler.next()) {
    std::cout << *task << '\n';
    if (*task == "serve a page") scheduler.submit(3, "handle an interrupt");
  }
}
