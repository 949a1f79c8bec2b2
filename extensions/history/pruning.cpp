#include "pruning.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "file.hpp"

namespace proctor::history {
namespace {

template <class... Values>
std::set<std::int64_t> ids_from(Database& database, const char* sql, const Values&... values) {
  std::set<std::int64_t> ids;
  for (Rows rows = database.query(sql, values...); rows.next();) ids.insert(rows.number(0));
  return ids;
}

void prune_bucket(Bucket& bucket, std::int64_t cutoff_ms,
                  const std::set<std::int64_t>& pull_requests) {
  std::vector<Entry> entries;
  bucket.read(entries);
  std::ranges::stable_sort(entries, {}, &Entry::time_ms);
  // Counted apart, so that pull requests cannot crowd out the runs that label failures.
  constexpr std::array<int, 2> most{1000, 100};
  std::vector<std::array<int, 2>> room(bucket.uids.size(), most);
  std::vector<Entry> kept;
  std::ranges::reverse(entries);
  for (const Entry& entry : entries) {
    if (entry.time_ms < cutoff_ms) break;
    if (room[entry.slot][pull_requests.count(entry.origin)]-- > 0) kept.push_back(entry);
  }
  std::ranges::reverse(kept);
  for (std::size_t slot = 0; slot < room.size(); ++slot) {
    if (room[slot] == most) bucket.uids[slot] = {};
  }
  bucket.replace(kept);
}

}  // namespace

void prune(Database& database, int days) {
  database.run("UPDATE retention SET days = ?1 WHERE days < ?1", days);
  const std::int64_t kept_days =
      std::clamp<std::int64_t>(database.run("SELECT days FROM retention"), days, most_days);
  const std::int64_t cutoff =
      to_milliseconds(std::chrono::system_clock::now()) - kept_days * day_ms;
  // With a day's grace, a bucket is rewritten once a day and not by every run.
  const auto due = ids_from(database, "SELECT id FROM buckets WHERE oldest < ? LIMIT ?",
                            cutoff - day_ms, buckets_per_suite);
  if (due.empty()) return;
  const auto pull_requests = ids_from(database, "SELECT id FROM origins WHERE kind = ?",
                                      static_cast<std::int64_t>(Origin::Kind::pull_request));
  for (const std::int64_t id : due) {
    Bucket bucket{database, id};
    prune_bucket(bucket, cutoff, pull_requests);
  }
  database.run("DELETE FROM origins WHERE newest < ?", cutoff);
  database.run(
      "DELETE FROM suites WHERE id NOT IN (SELECT suite FROM origins) "
      "AND id NOT IN (SELECT id / ? FROM buckets)",
      buckets_per_suite);
}

}  // namespace proctor::history
