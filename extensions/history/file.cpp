#include "file.hpp"

#include <algorithm>
#include <stdexcept>

namespace proctor::history {
namespace {

constexpr std::int64_t schema_version = 1;
constexpr std::int64_t application_id = 0x50726f63;  // "Proc"
constexpr std::int64_t chunks_per_bucket = std::int64_t{1} << 24U;

// A bucket's id is `suite * 256 + hash`, and a chunk's is `bucket * 2^24 + sequence`.
constexpr std::string_view tables = R"(
CREATE TABLE retention (days INTEGER NOT NULL);
CREATE TABLE suites (
  id INTEGER PRIMARY KEY, executable TEXT NOT NULL, configuration TEXT NOT NULL,
  UNIQUE (executable, configuration));
CREATE TABLE origins (
  id INTEGER PRIMARY KEY AUTOINCREMENT, suite INTEGER NOT NULL, kind INTEGER NOT NULL,
  branch TEXT NOT NULL, pull_request TEXT NOT NULL, build TEXT NOT NULL,
  oldest INTEGER NOT NULL, newest INTEGER NOT NULL,
  UNIQUE (suite, build, kind, branch, pull_request));
CREATE TABLE buckets (
  id INTEGER PRIMARY KEY, oldest INTEGER NOT NULL, size INTEGER NOT NULL, uids BLOB NOT NULL);
CREATE INDEX buckets_by_age ON buckets (oldest);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);
INSERT INTO retention VALUES (90);
)";

}  // namespace

std::size_t bucket_of(std::string_view uid) { return stable_hash(uid) % buckets_per_suite; }

std::int64_t to_milliseconds(TimePoint time) {
  return time.time_since_epoch() / std::chrono::milliseconds{1};
}

std::string complaint_about(const std::filesystem::path& path, const std::exception& error) {
  return "cannot use the history file " + path.string() + ": " + error.what();
}

Database open_file(const std::filesystem::path& path, bool may_create) {
  const bool is_there = exists(path);
  if (is_there && !is_regular_file(path)) throw std::runtime_error{"it is not a regular file"};
  const std::uintmax_t size = is_there ? file_size(path) : 0;
  // SQLite would take it for empty, and write over it.
  if (size == 1) throw std::runtime_error{"file is not a database"};
  if (!is_there && may_create) create_directories(absolute(path).parent_path());
  Database database{path, may_create};
  // The journal alone makes a kill harmless. Waiting for the disk would cost each of CTest's
  // launches more than its test.
  database.run("PRAGMA synchronous = OFF");
  if (size == 0 && may_create) database.run("PRAGMA auto_vacuum = FULL");
  return database;
}

bool has_tables(Database& database) {
  const std::int64_t version = database.run("PRAGMA user_version");
  if (version > schema_version) {
    throw std::runtime_error{"its schema version is " + std::to_string(version) +
                             ", which needs a newer Proctor"};
  }
  if (version == schema_version && database.run("PRAGMA application_id") == application_id) {
    return true;
  }
  if (version == 0 && database.run("SELECT count(*) FROM sqlite_master") == 0) return false;
  throw std::runtime_error{"it is the database of another program"};
}

void create_tables(Database& database) {
  database.run_script(std::string{tables} +
                      "PRAGMA application_id = " + std::to_string(application_id) +
                      "; PRAGMA user_version = " + std::to_string(schema_version));
}

std::int64_t find_suite(Database& database, const Suite& suite) {
  return database.run("SELECT id FROM suites WHERE executable = ? AND configuration = ?",
                      suite.executable, suite.configuration);
}

Bucket::Bucket(Database& database, std::int64_t id)
    : database_{database},
      id_{id},
      first_chunk_{id * chunks_per_bucket},
      last_chunk_{first_chunk_ + chunks_per_bucket - 1} {
  Rows row = database.query("SELECT oldest, size, uids FROM buckets WHERE id = ?", id);
  if (!row.next()) return;
  oldest_ms_ = row.number(0);
  size_ = row.number(1);
  packed_uids_ = row.bytes(2);
  uids = unpack_uids(packed_uids_);
}

void Bucket::read(std::vector<Entry>& entries) const {
  entries.clear();
  Rows chunks = database_.query("SELECT entries FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id",
                                first_chunk_, last_chunk_);
  while (chunks.next()) unpack_entries(chunks.bytes(0), entries);
  if (std::ranges::any_of(entries, [&](const Entry& entry) { return entry.slot >= uids.size(); })) {
    throw std::runtime_error{"a record in it belongs to no test"};
  }
}

void Bucket::append(std::vector<Entry> entries) {
  account_for(entries);
  std::int64_t chunk = first_chunk_;
  std::vector<Entry> earlier;
  if (Rows last = database_.query(
          "SELECT id, entries FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1",
          first_chunk_, last_chunk_);
      last.next()) {
    // Small enough that several fill a page well.
    constexpr std::size_t full_chunk = 400;
    const bool is_full = last.bytes(1).size() >= full_chunk;
    chunk = last.number(0) + (is_full ? 1 : 0);
    if (!is_full) unpack_entries(last.bytes(1), earlier);
  }
  entries.insert(entries.begin(), earlier.begin(), earlier.end());
  write(entries, chunk);
}

void Bucket::replace(std::span<const Entry> entries) {
  database_.run("DELETE FROM chunks WHERE id BETWEEN ? AND ?", first_chunk_, last_chunk_);
  database_.run("DELETE FROM buckets WHERE id = ?", id_);
  if (entries.empty()) return;
  size_ = 0;
  oldest_ms_ = INT64_MAX;
  account_for(entries);
  write(entries, first_chunk_);
}

void Bucket::write(std::span<const Entry> entries, std::int64_t chunk) {
  database_.run("INSERT OR REPLACE INTO chunks VALUES (?, ?)", chunk, Blob{pack_entries(entries)});
}

void Bucket::account_for(std::span<const Entry> entries) {
  size_ += std::ssize(entries);
  for (const Entry& entry : entries) oldest_ms_ = std::min(oldest_ms_, entry.time_ms);
  // A bucket in which tests have run very often is due for pruning, whatever its age.
  constexpr std::int64_t most_for_each_test = 1500;
  if (size_ > most_for_each_test * std::ssize(uids)) oldest_ms_ = 0;
  database_.run(
      "INSERT INTO buckets VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (id) DO UPDATE SET oldest = ?2, size = ?3, uids = ?4",
      id_, oldest_ms_, size_, Blob{pack_uids(uids)});
}

}  // namespace proctor::history
