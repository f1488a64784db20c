// A Bloom filter in front of an SQLite table, so that looking up an absent key seldom reaches the database.
// It creates users.db and users.bloom in the working directory.
#include <sqlite3.h>

#include <bitsieve/bitsieve.hpp>
#include <chrono>
#include <iostream>
#include <memory>
#include <optional>

namespace {

using Guard = bitsieve::BloomFilter<std::string_view>;
using Answers = std::vector<std::optional<std::int64_t>>;

constexpr int users = 100'000;

std::string email(int number) { return "user" + std::to_string(number) + "@example.org"; }

class UserTable {
 public:
  explicit UserTable(const char* path) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path, &opened);
    database_.reset(opened);
    check(status);
    execute("create table if not exists users (email text primary key, id integer) without rowid");
    insert_ = prepare("insert or replace into users values (?, ?)");
    select_ = prepare("select id from users where email = ?");
  }

  void execute(const char* sql) { check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr)); }

  void insert(const std::string& address, int id) {
    check(sqlite3_bind_int(insert_.get(), 2, id));
    run(insert_.get(), address);
  }

  std::optional<std::int64_t> find(const std::string& address) { return run(select_.get(), address); }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void check(int status) const {
    if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(database_.get()));
  }

  Statement prepare(const char* sql) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
    return {statement, sqlite3_finalize};
  }

  std::optional<std::int64_t> run(sqlite3_stmt* statement, const std::string& address) {
    check(sqlite3_bind_text(statement, 1, address.data(), static_cast<int>(address.size()), nullptr));
    std::optional<std::int64_t> id;
    if (sqlite3_step(statement) == SQLITE_ROW) id = sqlite3_column_int64(statement, 0);
    check(sqlite3_reset(statement));
    return id;
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  Statement insert_{nullptr, sqlite3_finalize};
  Statement select_{nullptr, sqlite3_finalize};
};

void fill(UserTable& table) {
  Guard guard({.capacity = users, .rate = 0.01});
  table.execute("begin");
  for (int id = 0; id < users; ++id) {
    table.insert(email(id * 10), id);
    guard.insert(email(id * 10));
  }
  // The filter goes first. A key that is only in the filter costs a query; one only in the table would be
  // lost.
  guard.save("users.bloom");
  table.execute("commit");
}

template <class Find>
Answers timed(const char* title, const std::vector<std::string>& wanted, Find find) {
  const auto start = std::chrono::steady_clock::now();
  Answers answers;
  for (const std::string& address : wanted) answers.push_back(find(address));
  std::cout << title << ": "
            << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << " s\n";
  return answers;
}

bool compare_lookups(UserTable& table) {
  std::vector<std::string> wanted(users);  // Nine in ten are absent.
  for (std::size_t i = 0; i < wanted.size(); ++i)
    wanted[i] = email(static_cast<int>(i * 7919 % (std::size_t{10} * users)));

  const Guard guard = Guard::load("users.bloom");
  int avoided = 0;
  const Answers plain =
      timed("without the filter", wanted, [&](const std::string& address) { return table.find(address); });
  const Answers guarded =
      timed("with the filter", wanted, [&](const std::string& address) -> std::optional<std::int64_t> {
        if (guard.may_contain(address)) return table.find(address);
        ++avoided;
        return std::nullopt;
      });
  std::cout << "queries avoided: " << avoided << " of " << wanted.size() << '\n';
  std::cout << "the answers " << (plain == guarded ? "are the same" : "differ") << '\n';
  return plain == guarded;
}

}  // namespace

int main() {
  try {
    UserTable table("users.db");
    fill(table);
    return compare_lookups(table) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
