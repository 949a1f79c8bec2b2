#include "recording.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "pruning.hpp"

namespace proctor::history {
namespace {

Ending ending_of(const Result& result) {
  if (is_failure(result.outcome)) return Ending::failed;
  return result.is_flaky() ? Ending::passed_on_retry : Ending::passed;
}

/// Without a build id, one name may well stand for two tests, so that no flakiness is shown.
Ending of_both(Ending first, Ending second, bool is_same_build) {
  const auto is_red = [](Ending ending) {
    return ending == Ending::failed || ending == Ending::failed_at_times;
  };
  if (first == second) return first;
  if (!is_red(first) && !is_red(second)) return Ending::passed_on_retry;
  return is_same_build ? Ending::failed_at_times : Ending::failed;
}

/// Gives each uid its slot in a bucket.
class Slots {
 public:
  explicit Slots(std::vector<std::string_view>& uids) : uids_{uids} {}

  std::uint32_t of(std::string_view uid) {
    // Tests mostly come in the order in which they first came.
    if (next_ < uids_.size() && uids_[next_] == uid) return next_++;
    if (places_.empty()) {
      for (std::uint32_t slot = 0; slot < uids_.size(); ++slot) places_.emplace(uids_[slot], slot);
    }
    while (free_ < uids_.size() && !uids_[free_].empty()) ++free_;
    const auto [place, is_new] = places_.try_emplace(uid, free_);
    if (is_new) (free_ < uids_.size() ? uids_[free_] : uids_.emplace_back()) = uid;
    next_ = place->second + 1;
    return place->second;
  }

 private:
  std::vector<std::string_view>& uids_;
  std::unordered_map<std::string_view, std::uint32_t> places_;
  std::uint32_t next_ = 0;
  std::uint32_t free_ = 0;
};

/// One for each test, however often it was repeated.
std::vector<Entry> entries_for(std::span<const Result* const> results, Entry entry, Bucket& bucket,
                               bool is_same_build) {
  Slots slots{bucket.uids};
  std::vector<Entry> entries;
  std::vector<std::size_t> ordinals(bucket.uids.size() + results.size());
  for (const Result* result : results) {
    entry.slot = slots.of(result->test.uid);
    entry.ending = ending_of(*result);
    entry.microseconds = std::max(result->duration, Duration{}) / std::chrono::microseconds{1};
    if (std::size_t& ordinal = ordinals[entry.slot]; ordinal == 0) {
      entries.push_back(entry);
      ordinal = entries.size();
    } else {
      Ending& ending = entries[ordinal - 1].ending;
      ending = of_both(ending, entry.ending, is_same_build);
    }
  }
  return entries;
}

void drop_known(std::vector<Entry>& entries, const Bucket& bucket, const Launch& launch) {
  const Entry fresh = entries.front();
  const std::int64_t until = launch.merged_until ? to_milliseconds(*launch.merged_until) : -1;
  std::vector<Entry> stored;
  bucket.read(stored);
  std::vector<bool> is_known(bucket.uids.size());
  for (const Entry& entry : stored) {
    if (entry.tag == fresh.tag || (entry.time_ms >= fresh.time_ms && entry.time_ms <= until)) {
      is_known[entry.slot] = true;
    }
  }
  std::erase_if(entries, [&](const Entry& entry) { return is_known[entry.slot]; });
}

std::int64_t add_origin(Database& database, std::int64_t suite, const Origin& origin,
                        std::int64_t time_ms) {
  const auto kind = static_cast<std::int64_t>(origin.kind);
  const std::int64_t id = database.run(
      "SELECT id FROM origins "
      "WHERE suite = ? AND kind = ? AND branch = ? AND pull_request = ? AND build = ?",
      suite, kind, origin.branch, origin.pull_request, origin.build);
  if (id == 0) {
    database.run("INSERT INTO origins VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?6)", suite, kind,
                 origin.branch, origin.pull_request, origin.build, time_ms);
    return database.run("SELECT last_insert_rowid()");
  }
  database.run(
      "UPDATE origins SET oldest = min(oldest, ?1), newest = max(newest, ?1) WHERE id = ?2",
      time_ms, id);
  return id;
}

std::size_t add_launch(Database& database, const Launch& launch, bool may_be_known) {
  database.run("INSERT OR IGNORE INTO suites VALUES (NULL, ?, ?)", launch.suite.executable,
               launch.suite.configuration);
  const std::int64_t suite = find_suite(database, launch.suite);
  const Entry common{.time_ms = to_milliseconds(launch.start),
                     .tag = static_cast<std::uint32_t>(stable_hash(launch.run_id))};
  std::array<std::vector<const Result*>, buckets_per_suite> spread;
  for (const Result* result : launch.results) spread[bucket_of(result->test.uid)].push_back(result);

  std::size_t added = 0;
  std::int64_t origin = 0;
  for (std::int64_t index = 0; index < buckets_per_suite; ++index) {
    if (spread[index].empty()) continue;
    Bucket bucket{database, suite * buckets_per_suite + index};
    auto entries = entries_for(spread[index], common, bucket, !launch.origin.build.empty());
    if (may_be_known) drop_known(entries, bucket, launch);
    if (entries.empty()) continue;
    if (origin == 0) origin = add_origin(database, suite, launch.origin, common.time_ms);
    for (Entry& entry : entries) entry.origin = origin;
    added += entries.size();
    bucket.append(std::move(entries));
  }
  return added;
}

/// Finds damage also in the parts that would not be written. Each of CTest's launches cannot pay
/// for that in a large file.
void check_structure(Database& database, std::span<const Launch> launches) {
  constexpr std::int64_t few_pages = 256;
  constexpr std::size_t few_results = 16;
  if (launches.size() == 1 && launches.front().results.size() <= few_results &&
      database.run("PRAGMA page_count") > few_pages) {
    return;
  }
  if (Rows verdict = database.query("PRAGMA quick_check(1)");
      !verdict.next() || verdict.bytes(0) != "ok") {
    throw std::runtime_error{"database disk image is malformed"};
  }
}

}  // namespace

Suite suite_of(const Executable& executable, const RunFacts& facts) {
  // A merge of several configurations makes each a part of its executables' names.
  const std::string& name = executable.name;
  const std::size_t open = name.find(" (");
  if (!facts.configuration.empty() || open == std::string::npos || !name.ends_with(')')) {
    return {name, facts.configuration};
  }
  return {name.substr(0, open), name.substr(open + 2, name.size() - open - 3)};
}

Origin origin_of(const std::optional<CiBuild>& ci, std::string build) {
  if (!ci) return {.build = std::move(build)};
  return {ci->pull_request.empty() ? Origin::Kind::branch : Origin::Kind::pull_request, ci->branch,
          ci->pull_request, std::move(build)};
}

bool is_telling(const Result& result) {
  return !result.test.is_phase && !result.test.uid.empty() && result.outcome != Outcome::skipped &&
         result.outcome != Outcome::cancelled;
}

std::vector<Launch> launches_of(const RunFacts& facts) {
  std::map<const Executable*, std::vector<const Result*>> results;
  for (const Result& result : facts.results) {
    if (is_telling(result)) results[result.test.executable].push_back(&result);
  }
  std::vector<Launch> launches;
  for (const Executable& executable : facts.executables) {
    if (results[&executable].empty()) continue;
    launches.push_back({suite_of(executable, facts), origin_of(facts.ci, executable.build_id),
                        facts.start, facts.id, std::move(results[&executable])});
  }
  return launches;
}

std::size_t record(const std::filesystem::path& path, std::span<const Launch> launches,
                   const Recording& recording) {
  Database database = open_file(path, true);
  Transaction transaction{database, Transaction::To::write};
  if (has_tables(database)) {
    check_structure(database, launches);
  } else {
    create_tables(database);
  }
  std::size_t added = 0;
  for (const Launch& launch : launches)
    added += add_launch(database, launch, recording.may_be_known);
  if (recording.prunes_beyond) prune(database, *recording.prunes_beyond);
  transaction.commit();
  return added;
}

void warn_about(const std::filesystem::path& path, const std::exception& error, Run& run) {
  std::string text = complaint_about(path, error) + ". It is left as it is, without this run.";
  if (std::ranges::count(run.facts().notes, text, &Note::text) == 0)
    run.add_note(Severity::warning, std::move(text));
}

}  // namespace proctor::history
