#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

// Everything here throws `std::runtime_error` with the cause alone.
namespace proctor::history {

struct Blob {
  std::string_view bytes;
};

/// The rows of a statement. Views last until the next row.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_{statement} {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  [[nodiscard]] bool next();
  [[nodiscard]] std::int64_t number(int column) const;
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// A connection. SQLite is loaded when the first is made.
class Database {
 public:
  Database(const std::filesystem::path& path, bool may_create);

  /// `sql` must be a literal: it is compiled once. The values are copied.
  template <class... Values>
  [[nodiscard]] Rows query(const char* sql, const Values&... values) {
    sqlite3_stmt* const statement = compiled(sql);
    [[maybe_unused]] int place = 0;
    (bind(statement, ++place, values), ...);
    return Rows{statement};
  }
  /// Returns the first value of the first row, or 0 if there is none.
  template <class... Values>
  std::int64_t run(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.number(0) : 0;
  }
  void run_script(const std::string& sql);

 private:
  struct Release {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  [[nodiscard]] sqlite3_stmt* compiled(const char* sql);
  static void bind(sqlite3_stmt* statement, int place, std::int64_t number);
  static void bind(sqlite3_stmt* statement, int place, std::string_view text);
  static void bind(sqlite3_stmt* statement, int place, Blob blob);

  std::unique_ptr<sqlite3, Release> connection_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

/// Rolls back unless it is committed.
class Transaction {
 public:
  enum class To : std::uint8_t { read, write };
  Transaction(Database& database, To purpose);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database* database_;
};

}  // namespace proctor::history
