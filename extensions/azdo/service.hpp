#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "http.hpp"

namespace proctor::azdo {

using Json = nlohmann::json;
using Clock = std::chrono::steady_clock;

/// The pipeline's project, shared by the threads that call it.
class Project {
 public:
  /// Takes the token out of the environment.
  Project();

  /// Why no call can be made, given that the caller needs the variables `more` too. Empty if one
  /// can.
  [[nodiscard]] std::string obstacle(std::initializer_list<const char*> more) const;
  /// `{collection}/{project}`
  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  friend class Service;

  std::string_view token_;
  std::string url_;
  /// From `Retry-After`.
  std::atomic<Clock::time_point> not_before_{};
};

class ServiceError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    rejected,     ///< This request is at fault; others may succeed.
    denied,       ///< No request will succeed.
    unavailable,  ///< It was not acted on, and may succeed later.
    broke_off,    ///< It may have been acted on.
    timed_out,    ///< It may yet be acted on.
  };
  ServiceError(Kind of_kind, const std::string& cause) : runtime_error{cause}, kind{of_kind} {}
  Kind kind;
};

struct Call {
  const char* method = "GET";
  std::string path{};   ///< Below `_apis/test/`.
  std::string query{};  ///< Encoded.
  std::string body{};
  /// Unless it does no harm twice, it is sent again only if it certainly had no effect.
  bool is_repeatable = true;
  std::chrono::seconds time_limit{15};  ///< For each try.
};

struct Answer {
  Json json;
  std::string continuation;

  /// The elements of a list, which the service wraps in an object and its specification does not.
  [[nodiscard]] const Json& items() const;
};

/// Calls the Test API, from one thread.
class Service {
 public:
  explicit Service(Project& project) : project_{project} {}

  /// Tries up to three times. Throws `ServiceError`, whose text never holds the token.
  Answer call(const Call& call);
  /// Any thread may say when calls are to give up.
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

 private:
  Answer try_once(const Call& call);
  void wait_until(Clock::time_point time) const;
  [[nodiscard]] std::string credentials() const;
  [[nodiscard]] std::string without_token(std::string text) const;

  Project& project_;
  std::optional<Http> http_;
  std::atomic<Clock::time_point> deadline_{Clock::time_point::max()};
};

// Members of a reply, which may be absent or of any type.
[[nodiscard]] const Json& member(const Json& object, const char* key);
[[nodiscard]] std::string text_in(const Json& object, const char* key);
[[nodiscard]] std::int64_t id_in(const Json& object);

}  // namespace proctor::azdo
