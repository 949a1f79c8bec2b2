#include "controller/limits.hpp"

#include <algorithm>
#include <cstdlib>

#include "os/file.hpp"
#include "os/system.hpp"
#include "settings/values.hpp"

namespace proctor::limits {

std::chrono::milliseconds crash_wait() {
  const std::string given{os::variable("TESTINGPLATFORM_DEFAULT_HANG_TIMEOUT")};
  auto wait = parse_duration(given);
  if (!wait) wait = parse_duration(given + "ms");
  return wait && wait->count() > 0 ? *wait : std::chrono::minutes{5};
}

std::optional<std::chrono::milliseconds> outer_deadline() {
  using namespace std::chrono_literals;
  const auto seconds = parse_integer(os::variable("TEST_TIMEOUT"));
  if (!seconds || *seconds <= 0 || *seconds > 1'000'000'000) return std::nullopt;
  const std::chrono::milliseconds limit = std::chrono::seconds{*seconds};
  return limit - std::min(limit / 2, std::clamp<std::chrono::milliseconds>(limit / 10, 1s, 15s));
}

std::chrono::seconds shutdown() {
  const std::string given{
      os::variable("TESTINGPLATFORM_MESSAGEBUS_CANCELED_SHUTDOWN_TIMEOUT_SECONDS")};
  const int seconds = std::atoi(given.c_str());
  return std::chrono::seconds{seconds > 0 ? seconds : 30};
}

std::filesystem::path scratch_directory() {
  const std::string_view given = os::variable("TESTINGPLATFORM_PIPE_DIRECTORY");
  return given.empty() ? os::temporary_directory() : std::filesystem::absolute(given);
}

}  // namespace proctor::limits
