#include "sqlite.hpp"

#include <sqlite3.h>

#include <proctor/shared_library.hpp>
#include <stdexcept>

namespace proctor::history {
namespace {

// clang-format off
#define PROCTOR_SQLITE_FUNCTIONS(X)                                                        \
  X(sqlite3_bind_blob64) X(sqlite3_bind_int64) X(sqlite3_bind_text64)                      \
  X(sqlite3_busy_timeout) X(sqlite3_close) X(sqlite3_column_blob) X(sqlite3_column_bytes)  \
  X(sqlite3_column_int64) X(sqlite3_db_handle) X(sqlite3_errmsg) X(sqlite3_exec)           \
  X(sqlite3_finalize) X(sqlite3_open_v2) X(sqlite3_prepare_v2) X(sqlite3_reset)            \
  X(sqlite3_step)
// clang-format on

struct Sqlite {
  Sqlite() {
    const SharedLibrary library{"libsqlite3.so.0", "libsqlite3-0"};
    PROCTOR_SQLITE_FUNCTIONS(PROCTOR_LOAD_FUNCTION)
  }
  PROCTOR_SQLITE_FUNCTIONS(PROCTOR_DECLARE_FUNCTION)
};

const Sqlite& sqlite() {
  static const Sqlite functions;
  return functions;
}

void check(int status, sqlite3* connection) {
  if (status != SQLITE_OK) throw std::runtime_error{sqlite().sqlite3_errmsg(connection)};
}

void check(int status, sqlite3_stmt* statement) {
  check(status, sqlite().sqlite3_db_handle(statement));
}

/// SQLite takes a null pointer for NULL.
const char* start_of_bytes(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Rows::~Rows() { sqlite().sqlite3_reset(statement_); }

bool Rows::next() {
  const int status = sqlite().sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(status, statement_);
  return status == SQLITE_ROW;
}

std::int64_t Rows::number(int column) const {
  return sqlite().sqlite3_column_int64(statement_, column);
}

std::string_view Rows::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite().sqlite3_column_blob(statement_, column));
  return {start, static_cast<std::size_t>(sqlite().sqlite3_column_bytes(statement_, column))};
}

Database::Database(const std::filesystem::path& path, bool may_create) {
  sqlite3* connection = nullptr;
  // Also a reader may write: it is the one to undo what a killed writer left half done.
  const int flags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (may_create ? SQLITE_OPEN_CREATE : 0);
  const int status = sqlite().sqlite3_open_v2(absolute(path).c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check(status, connection);
  constexpr int longest_wait_ms = 30'000;
  sqlite().sqlite3_busy_timeout(connection, longest_wait_ms);
}

void Database::run_script(const std::string& sql) {
  check(sqlite().sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr),
        connection_.get());
}

void Database::Release::operator()(sqlite3* connection) const {
  sqlite().sqlite3_close(connection);
}

void Database::Release::operator()(sqlite3_stmt* statement) const {
  sqlite().sqlite3_finalize(statement);
}

sqlite3_stmt* Database::compiled(const char* sql) {
  auto& known = statements_[sql];
  if (!known) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite().sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr),
          connection_.get());
    known.reset(statement);
  }
  return known.get();
}

void Database::bind(sqlite3_stmt* statement, int place, std::int64_t number) {
  check(sqlite().sqlite3_bind_int64(statement, place, number), statement);
}

void Database::bind(sqlite3_stmt* statement, int place, std::string_view text) {
  check(sqlite().sqlite3_bind_text64(statement, place, start_of_bytes(text), text.size(),
                                     SQLITE_TRANSIENT, SQLITE_UTF8),
        statement);
}

void Database::bind(sqlite3_stmt* statement, int place, Blob blob) {
  check(sqlite().sqlite3_bind_blob64(statement, place, start_of_bytes(blob.bytes),
                                     blob.bytes.size(), SQLITE_TRANSIENT),
        statement);
}

Transaction::Transaction(Database& database, To purpose) : database_{&database} {
  // A reader that turned into a writer would fail instead of waiting its turn.
  database.run(purpose == To::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  try {
    if (database_ != nullptr) database_->run("ROLLBACK");
  } catch (const std::exception&) {
    return;  // After some errors SQLite has rolled back already.
  }
}

void Transaction::commit() {
  database_->run("COMMIT");
  database_ = nullptr;
}

}  // namespace proctor::history
