#include <algorithm>
#include <set>
#include <stdexcept>

#include "policies.hpp"

namespace proctor::history {
namespace {

constexpr std::size_t most_patterns = 10'000;
constexpr std::size_t longest_pattern = 4096;

class Quarantine final : public Policy {
 public:
  explicit Quarantine(std::filesystem::path file) : file_{std::move(file)} {}

  void begin(Run& run) override {
    run.require(Need::results);
    try {
      read();
    } catch (const std::runtime_error& error) {
      names_.clear();
      patterns_.clear();
      run.add_note(Severity::warning, std::string{"No test is quarantined: "} + error.what());
    }
  }

  Judgement judge(const Result& result) override {
    const std::string& uid = result.test.uid;
    const auto matches = [&](const std::string& pattern) { return matches_pattern(pattern, uid); };
    return {.quarantined = is_failure(result.outcome) &&
                           (names_.contains(uid) || std::ranges::any_of(patterns_, matches))};
  }

 private:
  void read() {
    const std::string text = read_settings_file(file_);
    if (text.find('\0') != std::string::npos) refuse("holds NUL characters; save it as UTF-8");
    std::size_t count = 0;
    for (std::string_view rest = text; !rest.empty();) {
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
      std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(line.size());
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
      if (line.empty() || line.starts_with('#')) continue;
      if (++count > most_patterns) refuse("has more than 10,000 patterns");
      if (line.size() > longest_pattern) refuse("has a pattern of more than 4,096 bytes");
      if (line.find_first_of("*?") == std::string_view::npos) {
        names_.emplace(line);
      } else {
        patterns_.emplace_back(line);
      }
    }
  }

  [[noreturn]] void refuse(const char* cause) const {
    throw std::runtime_error{file_.string() + " " + cause};
  }

  std::filesystem::path file_;
  std::set<std::string> names_;
  std::vector<std::string> patterns_;
};

}  // namespace

std::unique_ptr<Policy> make_quarantine(std::filesystem::path file) {
  return std::make_unique<Quarantine>(std::move(file));
}

}  // namespace proctor::history
