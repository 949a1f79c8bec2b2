#include "reader.hpp"

#include <algorithm>
#include <unordered_map>

namespace proctor::history {
namespace {

PastOutcome outcome_of(Ending ending) {
  if (ending == Ending::passed) return PastOutcome::passed;
  return ending == Ending::failed ? PastOutcome::failed : PastOutcome::mixed;
}

std::uint64_t other_than_zero(std::string_view text) { return stable_hash(text) | 1U; }

}  // namespace

bool Window::counts(const Origin& origin) const {
  if (origin.kind == Origin::Kind::pull_request) return false;
  return !ci || origin.kind == Origin::Kind::any_branch ||
         (origin.kind == Origin::Kind::branch && origin.branch == ci->branch);
}

Reader::Reader(const std::filesystem::path& path, Window window)
    : database_{open_file(path, false)},
      window_{std::move(window)},
      from_ms_{to_milliseconds(window_.end) - window_.days * day_ms},
      until_ms_{window_.has_later_runs ? INT64_MAX : to_milliseconds(window_.end)} {}

std::vector<Suite> Reader::suites() {
  const Transaction transaction{database_, Transaction::To::read};
  std::vector<Suite> suites;
  if (!has_tables(database_)) return suites;
  for (Rows rows = database_.query("SELECT executable, configuration FROM suites ORDER BY 1, 2");
       rows.next();) {
    suites.push_back({std::string{rows.bytes(0)}, std::string{rows.bytes(1)}});
  }
  return suites;
}

const Reader::Known& Reader::known(const Suite& suite) {
  if (const auto found = suites_.find(suite); found != suites_.end()) return found->second;
  const Transaction transaction{database_, Transaction::To::read};
  Known& fresh = suites_[suite];
  if (!has_tables(database_)) return fresh;
  fresh.id = find_suite(database_, suite);
  Rows rows = database_.query(
      "SELECT id, kind, branch, pull_request, build FROM origins "
      "WHERE suite = ? AND newest >= ? AND oldest < ?",
      fresh.id, from_ms_, until_ms_);
  while (rows.next()) {
    fresh.origins[rows.number(0)] = {static_cast<Origin::Kind>(rows.number(1)),
                                     std::string{rows.bytes(2)}, std::string{rows.bytes(3)},
                                     std::string{rows.bytes(4)}};
  }
  return fresh;
}

std::vector<const Origin*> Reader::origins(const Suite& suite) {
  std::vector<const Origin*> counted;
  for (const auto& [id, origin] : known(suite).origins) {
    if (window_.counts(origin)) counted.push_back(&origin);
  }
  return counted;
}

std::vector<std::vector<Sighting>> Reader::sightings_in(const Bucket& bucket, const Known& suite,
                                                        const std::vector<bool>& is_wanted) {
  std::vector<std::vector<Sighting>> sightings(bucket.uids.size());
  bucket.read(entries_);
  auto origin = suite.origins.end();
  for (const Entry& entry : entries_) {
    if (!is_wanted[entry.slot] || entry.time_ms < from_ms_ || entry.time_ms >= until_ms_) continue;
    if (origin == suite.origins.end() || origin->first != entry.origin) {
      origin = suite.origins.find(entry.origin);
    }
    if (origin != suite.origins.end()) sightings[entry.slot].push_back({entry, &origin->second});
  }
  for (auto& runs : sightings) {
    if (!std::ranges::is_sorted(runs, {}, &Sighting::time)) {
      std::ranges::stable_sort(runs, {}, &Sighting::time);
    }
  }
  return sightings;
}

void Reader::look_up(const Suite& suite, std::span<const std::string_view> uids,
                     const std::function<void(std::size_t, Sightings)>& use) {
  const Known& found = known(suite);
  if (found.origins.empty()) {
    for (std::size_t place = 0; place < uids.size(); ++place) use(place, {});
    return;
  }
  std::map<std::int64_t, std::vector<std::size_t>> spread;
  for (std::size_t place = 0; place < uids.size(); ++place) {
    spread[static_cast<std::int64_t>(bucket_of(uids[place]))].push_back(place);
  }
  for (const auto& [index, places] : spread) {
    // One for each bucket, so that writers never wait long.
    const Transaction transaction{database_, Transaction::To::read};
    const Bucket bucket{database_, found.id * buckets_per_suite + index};
    constexpr std::size_t absent = SIZE_MAX;
    std::unordered_map<std::string_view, std::size_t> slots;
    for (const std::size_t place : places) slots.emplace(uids[place], absent);
    std::vector<bool> is_wanted(bucket.uids.size());
    for (std::size_t slot = 0; slot < bucket.uids.size(); ++slot) {
      const auto wanted = slots.find(bucket.uids[slot]);
      is_wanted[slot] = wanted != slots.end();
      if (is_wanted[slot]) wanted->second = slot;
    }
    const auto sightings = sightings_in(bucket, found, is_wanted);
    for (const std::size_t place : places) {
      const std::size_t slot = slots.at(uids[place]);
      use(place, slot == absent ? Sightings{} : sightings[slot]);
    }
  }
}

void Reader::for_each_test(const Suite& suite,
                           const std::function<void(std::string_view, Sightings)>& use) {
  const Known& found = known(suite);
  for (std::int64_t index = 0; index < buckets_per_suite && !found.origins.empty(); ++index) {
    const Transaction transaction{database_, Transaction::To::read};
    const Bucket bucket{database_, found.id * buckets_per_suite + index};
    const auto sightings = sightings_in(bucket, found, std::vector<bool>(bucket.uids.size(), true));
    for (std::size_t slot = 0; slot < sightings.size(); ++slot) {
      if (!sightings[slot].empty()) use(bucket.uids[slot], sightings[slot]);
    }
  }
}

Past Reader::past_from(Sightings sightings) const {
  Past past{.days = window_.days};
  past.runs.reserve(sightings.size());
  for (const Sighting& sighting : sightings) {
    const Origin& origin = *sighting.origin;
    if (!window_.counts(origin)) continue;
    PastRun run{sighting.time(), sighting.duration(), outcome_of(sighting.entry.ending)};
    if (!origin.build.empty()) run.build = other_than_zero(origin.build);
    if (origin.kind != Origin::Kind::local) {
      run.ci_branch = window_.ci ? 1 : other_than_zero(origin.branch);
    }
    past.runs.push_back(run);
  }
  return past;
}

}  // namespace proctor::history
