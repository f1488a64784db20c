// Text keys, row commands and tables against std::map, on seeded random inputs, with tiny blocks, budgets
// that make partitions overflow in turn, and a hash of 8 bits.
#include <map>
#include <set>

#include "tests/support/job_model.hpp"

namespace bitsieve::test {
namespace {

using namespace std::string_view_literals;

struct Row {
  /// Empty if it has none.
  std::string key;
  std::string bytes;
};

struct ModelInput {
  std::string head;
  std::vector<Row> rows;
  std::string text;
  Input input;
};

std::string in_quotes(std::string_view text) {
  std::string cell = "\"";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

std::string answer_of_row_command(const Question& job, const std::vector<ModelInput>& documents) {
  std::set<std::string> known;
  const auto row_inputs = std::span(documents).first(job.command == Command::dedup ? documents.size() : 1);
  for (const ModelInput& list : std::span(documents).subspan(row_inputs.size())) {
    for (const Row& row : list.rows) known.insert(row.key);
  }
  std::string text = documents.front().head;
  std::size_t count = 0;
  for (const ModelInput& document : row_inputs) {
    for (const Row& row : document.rows) {
      const bool is_known = !row.key.empty() && known.contains(row.key);
      if (job.command == Command::dedup) known.insert(row.key);
      if (is_known != (job.command == Command::keep)) continue;
      text += row.bytes;
      ++count;
    }
  }
  return job.options.count_only ? fmt::format("{}\n", count) : text;
}

std::string model_answer(const Question& job, const std::vector<ModelInput>& documents) {
  if (job.command >= Command::dedup) return answer_of_row_command(job, documents);
  KeyRows keys;
  std::map<std::string, std::size_t> places;
  for (std::size_t input = 0; input < documents.size(); ++input) {
    for (const Row& row : documents[input].rows) {
      if (row.key.empty()) continue;
      const auto [place, is_new] = places.try_emplace(row.key, keys.size());
      const bool has_break = row.key.find_first_of("\r\n") != std::string::npos;
      if (is_new) keys.emplace_back(has_break ? in_quotes(row.key) : row.key, documents.size());
      ++keys[place->second].second[input];
    }
  }
  return answer_of_key_command(job, keys);
}

class SiftedJobs : public RandomJobs {
 protected:
  /// Texts of every length around those at which the code branches, that often differ in a single byte.
  std::vector<std::string> random_texts(std::size_t count, bool in_tables) {
    const std::string_view alphabet = in_tables ? "ab\",;\n\r"sv : "ab\0\xFF\",z"sv;
    const std::size_t longest = std::array<std::size_t, 5>{6, 20, 40, 110, 900}[below(5)];
    std::vector<std::string> pool;
    while (pool.size() < count) {
      std::string text =
          pool.empty() || below(2) == 0 ? std::string(1 + below(longest), 'k') : pool[below(pool.size())];
      for (std::uint64_t left = 1 + below(3); left > 0; --left)
        text[below(text.size())] = alphabet[below(alphabet.size())];
      pool.push_back(in_tables ? 'k' + text + 'k' : text);
    }
    if (!in_tables && below(10) == 0) pool.back() = std::string(30'000, 'k');
    return pool;
  }

  std::vector<std::string> random_numbers(std::size_t count, KeyType type) {
    std::vector<std::string> pool;
    const std::uint64_t scattered = below(2) * below(16);
    while (pool.size() < count) {
      const std::uint64_t value = below(16) < scattered ? random() >> below(64) >> 1 : below(4 * count);
      if (type == KeyType::ipv4) {
        pool.push_back(fmt::format("{}.{}.{}.{}", (value >> 24) & 255, (value >> 16) & 255,
                                   (value >> 8) & 255, value & 255));
      } else if (value != 0 && below(10) == 0) {
        pool.push_back(fmt::format("-{}", value));
        pool.push_back(std::to_string(0 - value));  // The same 64 bits.
      } else {
        pool.push_back(std::to_string(value));
      }
    }
    return pool;
  }

  /// One of the ways to write a key.
  std::string spelling(std::string key, const Options& options) {
    if (options.type == KeyType::integer && key[0] != '-' && below(4) == 0) return "+0" + key;
    for (char& byte : key) {
      if (options.ignore_case && byte >= 'a' && byte <= 'z' && below(2) == 0)
        byte = static_cast<char>(byte - 32);
    }
    return options.trim && below(2) == 0 ? " " + key + "\xC2\xA0" : key;
  }

  std::string cell(const std::string& text, char delimiter) {
    const bool must_quote =
        text.starts_with('"') || text.find_first_of(std::string("\r\n") + delimiter) != std::string::npos;
    return must_quote || below(4) == 0 ? in_quotes(text) : text;
  }

  /// A table unless the delimiter is 0.
  ModelInput random_document(const std::vector<std::string>& pool, std::size_t rows, const Options& options,
                             char delimiter) {
    constexpr std::array notes{"", "plain", "5\" disk", "\"", "\n", "two\r\nlines,\"\n", ",;", R"("",")"};
    const std::string end = below(3) == 0 ? "\r\n" : "\n";
    ModelInput document{.head = {}, .rows = {}, .text = {}, .input = Input::memory("")};
    if (delimiter != 0) {
      document.head =
          fmt::format("{}n{}Key{}note{}", below(3) == 0 ? "A title" + end : "", delimiter, delimiter, end);
      document.input.fields = {"key"};
    }
    document.text = document.head;
    for (const std::uint64_t rank : random_ranks(pool.size(), rows)) {
      Row& row = document.rows.emplace_back(
          Row{.key = delimiter != 0 && below(30) == 0 ? "" : pool[rank], .bytes = {}});
      row.bytes = row.key.empty() ? "" : spelling(row.key, options);
      if (delimiter != 0) {
        row.bytes = fmt::format("{}{}{}{}{}", rank, delimiter, cell(row.bytes, delimiter), delimiter,
                                cell(notes[below(notes.size())], delimiter));
      }
      row.bytes += end;
      document.text += row.bytes + (below(50) == 0 ? " " + end : "");
    }
    return document;
  }

  /// Returns the bytes spilled.
  std::uint64_t check_random_job(std::size_t rows, const Budget& budget) {
    Question job = random_question(static_cast<Command>(below(2) == 0 ? 6 + below(3) : below(6)), rows);
    const KeyType type = job.command >= Command::dedup ? static_cast<KeyType>(below(3)) : KeyType::text;
    job.options.type = type;
    job.options.trim = type == KeyType::text && below(4) == 0;
    job.options.ignore_case = type == KeyType::text && below(4) == 0;
    const char delimiter = below(3) == 0 ? ",;"[below(2)] : '\0';
    const std::size_t keys = 1 + (rows >> below(4));
    const std::vector<std::string> pool =
        type == KeyType::text ? random_texts(keys, delimiter != 0) : random_numbers(keys, type);

    std::vector<ModelInput> documents;
    while (documents.size() < job.inputs)
      documents.push_back(random_document(pool, rows, job.options, delimiter));
    std::vector<Input> inputs;
    for (const ModelInput& document : documents) inputs.emplace_back(document.input).source = document.text;
    std::string answer;
    const Stats stats =
        run_job({job.command, inputs, Output::string(answer), job.options, job.times}, budget);
    SCOPED_TRACE(fmt::format("command {}, type {}", static_cast<int>(job.command), name_of(type)));
    expect_same_text(answer, model_answer(job, documents));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_EQ(stats.inputs[i].rows, documents[i].rows.size());
      EXPECT_EQ(stats.inputs[i].without_key, std::ranges::count(documents[i].rows, "", &Row::key));
    }
    return stats.bytes_spilled;
  }
};
ON_EACH_BACK_END(SiftedJobs);

TEST_P(SiftedJobs, AgreeWithAMapUnderTinyBudgets) {
  constexpr int rounds = 400;
  int spilled = 0;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Budget budget = tiny_budget();
    budget.store_bytes *= 8;
    spilled += check_random_job(200 + below(2000), budget) > 0 ? 1 : 0;
  }
  EXPECT_GT(spilled, rounds / 5);
  EXPECT_LT(spilled, rounds * 4 / 5);
}

TEST_P(SiftedJobs, AgreeWithAMapUnderRealBudgets) {
  for (int round = 0; round < 12 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Budget budget = share_out(Options::min_memory << below(6), 2, true, Plan::sift);
    if (round % 2 == 0) budget.store_bytes = std::size_t{1} << 20;
    check_random_job(40'000, budget);
  }
}

}  // namespace
}  // namespace bitsieve::test
