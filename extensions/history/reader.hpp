#pragma once

#include <functional>
#include <map>
#include <optional>
#include <proctor/history.hpp>
#include <span>

#include "file.hpp"

namespace proctor::history {

/// Which runs count.
struct Window {
  int days = usual_days;
  TimePoint end;
  bool has_later_runs = true;   ///< Another machine's clock may be ahead.
  std::optional<CiBuild> ci{};  ///< If set, only CI runs of its branch count.

  [[nodiscard]] bool counts(const Origin& origin) const;
};

/// A run of a test, in the window's time but from anywhere.
struct Sighting {
  Entry entry;
  const Origin* origin;

  [[nodiscard]] TimePoint time() const {
    return TimePoint{std::chrono::milliseconds{entry.time_ms}};
  }
  [[nodiscard]] Duration duration() const { return std::chrono::microseconds{entry.microseconds}; }
};
/// Oldest first.
using Sightings = std::span<const Sighting>;

/// Reads a history file. Members throw `std::runtime_error` with the cause alone.
class Reader {
 public:
  Reader(const std::filesystem::path& path, Window window);

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] std::vector<Suite> suites();
  /// Of the suite's runs that count.
  [[nodiscard]] std::vector<const Origin*> origins(const Suite& suite);
  /// Calls `use` with each place in `uids`, in any order.
  void look_up(const Suite& suite, std::span<const std::string_view> uids,
               const std::function<void(std::size_t, Sightings)>& use);
  void for_each_test(const Suite& suite,
                     const std::function<void(std::string_view uid, Sightings)>& use);
  /// Those that count.
  [[nodiscard]] Past past_from(Sightings sightings) const;

 private:
  struct Known {
    std::int64_t id = 0;
    std::map<std::int64_t, Origin> origins;
  };
  /// As it was when it was first asked for.
  const Known& known(const Suite& suite);
  /// By slot. Only for the slots that are wanted.
  std::vector<std::vector<Sighting>> sightings_in(const Bucket& bucket, const Known& suite,
                                                  const std::vector<bool>& is_wanted);

  Database database_;
  Window window_;
  std::int64_t from_ms_;
  std::int64_t until_ms_;
  std::map<Suite, Known> suites_;
  std::vector<Entry> entries_;
};

}  // namespace proctor::history
