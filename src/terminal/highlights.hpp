#pragma once

#include <cstddef>
#include <cstdint>
#include <proctor/result.hpp>
#include <string>
#include <vector>

#include "terminal/page.hpp"

// The lists at the end of a run. None grows when the same tests are repeated.
namespace proctor {

/// The first few failures, which may have scrolled out of sight.
class FailedTests {
 public:
  void add(const Result& result);
  void write(Page& page) const;

 private:
  std::vector<std::string> uids_;
  bool has_more_ = false;
};

class SlowestTests {
 public:
  explicit SlowestTests(std::size_t wanted) : wanted_{wanted} {}

  void add(const Result& result);
  void write(Page& page) const;

 private:
  struct Entry {
    Duration duration;
    std::string uid;
  };
  static bool is_slower(const Entry& left, const Entry& right);

  std::size_t wanted_;
  std::vector<Entry> heap_;  ///< The fastest is in front.
};

/// The tests that both passed and failed.
class FlakyTests {
 public:
  void add(const Result& result);
  [[nodiscard]] std::size_t count() const { return flaky_.size(); }
  void write(Page& page) const;

 private:
  struct Tally {
    std::size_t key = 0;  ///< A hash of the test; 0 in a free slot.
    std::uint32_t passed = 0;
    std::uint32_t failed = 0;
  };
  struct Flaky {
    std::size_t key;
    std::string uid;
  };
  [[nodiscard]] std::size_t slot_of(std::size_t key) const;
  [[nodiscard]] Tally& tally_of(std::size_t key);
  void grow();

  // Every test of every run passes through here, and a look-up among a million misses the cache.
  // So passes are only noted until a test fails or comes round again.
  std::vector<std::size_t> untallied_passes_;
  std::vector<Tally> tallies_;
  std::size_t used_ = 0;
  std::vector<Flaky> flaky_;
};

}  // namespace proctor
