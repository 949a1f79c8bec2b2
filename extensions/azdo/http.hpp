#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace proctor::azdo {

struct HttpRequest {
  const char* method;
  const std::string& url;
  const std::vector<std::string>& headers;
  const std::string& body;
};

struct HttpReply {
  long status = 0;  ///< 0 without a whole reply; then `failure` says why.
  std::map<std::string, std::string> headers{};  ///< Names are in lower case.
  std::string body{};
  std::string failure{};
  bool was_sent = false;  ///< The server may have acted on the request.
  bool was_abandoned = false;
};

/// One connection through libcurl, for one thread. It checks certificates, obeys the proxy
/// variables and follows no redirect.
class Http {
 public:
  /// Loads libcurl. Throws if that fails.
  Http();
  Http(const Http&) = delete;
  Http& operator=(const Http&) = delete;
  ~Http();

  /// `gives_up` is asked many times a second.
  [[nodiscard]] HttpReply send(const HttpRequest& request, const std::function<bool()>& gives_up);

 private:
  void* transfers_;
};

/// Seconds from now until an HTTP date; negative if it is past or is none.
[[nodiscard]] long seconds_until(const std::string& date);

/// Of ASCII letters.
[[nodiscard]] std::string in_lower_case(std::string text);

}  // namespace proctor::azdo
