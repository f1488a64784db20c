#include "bitsieve/bitsieve.hpp"
#include "tests/fuzz/targets.hpp"

namespace bitsieve::fuzz {

unsigned take_choice(std::string_view& bytes) {
  if (bytes.empty()) return 0;
  const auto choice = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  return choice;
}

void expect_equal(const std::string& one, const std::string& other) {
  if (one != other) throw std::logic_error(printable(one, 600) + "\n  is not\n" + printable(other, 600));
}

Result on_each_back_end(const std::function<void(std::size_t, std::string&)>& body) {
  std::vector<Result> results;
  for (const std::string_view isa : available_isas()) {
    use_isa(isa);
    Result result;
    try {
      body(results.size(), result.text);
    } catch (const DamagedFile&) {
      // Of several faults in a binary file, any may be named.
      result = {.failed = true, .text = "damaged"};
    } catch (const Error& error) {
      result = {.failed = true, .text = error.what()};
    }
    results.push_back(result);
    expect_equal(result.text, results.front().text);
  }
  return results.front();
}

Result result_of(Command command, const std::vector<Input>& inputs, const Options& options,
                 std::size_t block_bytes, SetFormat format) {
  return on_each_back_end([&](std::size_t back_end, std::string& written) {
    const Output output{.target = &written, .name = "out", .format = format};
    const Job job{command, inputs, output, options};
    Budget budget = share_out(Options::min_memory, 1, false, plan_for(job));
    budget.shards = budget.partitions = 1;
    budget.running_set_bytes = 64 * block_bytes;
    if (back_end > 0) budget.block_bytes = block_bytes;
    run_job(job, budget);
  });
}

}  // namespace bitsieve::fuzz
