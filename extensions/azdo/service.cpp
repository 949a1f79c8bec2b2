#include "service.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/reporting.hpp>
#include <proctor/secrets.hpp>
#include <thread>
#include <vector>

#include "reporter/wording.hpp"

namespace proctor::azdo {
namespace {

using namespace std::chrono_literals;
using Kind = ServiceError::Kind;
using reporter::variable;

constexpr const char* token_variable = "SYSTEM_ACCESSTOKEN";
constexpr std::chrono::seconds longest_wait = 60s;

/// Seconds or a date.
std::chrono::seconds retry_after(const std::string& value) {
  char* end = nullptr;
  const long number = std::strtol(value.c_str(), &end, 10);
  const long seconds = *end == '\0' || *end == '.' ? number : seconds_until(value);
  return std::chrono::seconds{std::clamp(seconds, 0L, 86'400L)};
}

/// Nothing for a reply that answers the request.
std::optional<ServiceError> error_in(const HttpReply& reply, const Json& json,
                                     const std::string& message) {
  const long status = reply.status;
  const auto answered = [&](Kind kind, std::string_view how) {
    return ServiceError{kind, fmt::format("the service {} (HTTP {}){}{}", how, status,
                                          message.empty() ? "" : ": ", start_of(message, 300))};
  };
  if (reply.was_abandoned) {
    return ServiceError{reply.was_sent ? Kind::timed_out : Kind::unavailable,
                        "the service did not answer in time"};
  }
  if (status == 0) {
    return ServiceError{reply.was_sent ? Kind::broke_off : Kind::unavailable,
                        "the service cannot be reached: " + reply.failure};
  }
  if (status == 429) return answered(Kind::unavailable, "is throttling requests");
  if (status == 408 || status == 503) return answered(Kind::unavailable, "is unavailable");
  if (status >= 500) return answered(Kind::broke_off, "failed");
  if (status == 401 || status == 403) return answered(Kind::denied, "refused the token");
  if (status >= 400) return answered(Kind::rejected, "rejected the request");
  if (status >= 300) return answered(Kind::denied, "redirected, as it does to a sign-in page");
  if (status == 203 || (json.is_discarded() && !reply.body.empty())) {
    return answered(Kind::denied, "sent a sign-in page or other text in place of JSON");
  }
  return std::nullopt;
}

}  // namespace

Project::Project() : token_{take_secret(token_variable)}, url_{variable("SYSTEM_COLLECTIONURI")} {
  if (!url_.ends_with('/')) url_ += '/';
  url_ += reporter::url_encoded(variable("SYSTEM_TEAMPROJECT"));
}

std::string Project::obstacle(std::initializer_list<const char*> more) const {
  std::vector<const char*> missing{"SYSTEM_COLLECTIONURI", "SYSTEM_TEAMPROJECT"};
  missing.insert(missing.end(), more);
  std::erase_if(missing, [](const char* name) { return !variable(name).empty(); });
  // The agent leaves a macro that it cannot expand as it is.
  const bool lacks_token = token_.empty() || token_.starts_with("$(");
  if (lacks_token) missing.push_back(token_variable);
  if (!missing.empty()) {
    return fmt::format(
        "{} {} not set{}", fmt::join(missing, ", "), missing.size() == 1 ? "is" : "are",
        lacks_token ? " (map the token in the step's env: $(System.AccessToken))" : "");
  }
  const std::string url = in_lower_case(url_);
  if (url.starts_with("https://") || url.starts_with("http://")) return {};
  return "SYSTEM_COLLECTIONURI is no HTTP or HTTPS address";
}

const Json& Answer::items() const {
  const Json& items = json.is_array() ? json : member(json, "value");
  if (!items.is_array()) throw ServiceError{Kind::denied, "the service's reply holds no list"};
  return items;
}

Answer Service::call(const Call& call) {
  for (auto pause = 500ms;; pause *= 2) {
    try {
      return try_once(call);
    } catch (const ServiceError& error) {
      const bool may_repeat = error.kind == Kind::unavailable ||
                              (error.kind == Kind::broke_off && call.is_repeatable) ||
                              (error.kind == Kind::timed_out && call.body.empty());
      if (!may_repeat || pause > 1s || Clock::now() + pause > deadline_.load()) throw;
    }
    wait_until(Clock::now() + pause);
  }
}

void Service::wait_until(Clock::time_point time) const {
  while (Clock::now() < time && time <= deadline_.load()) std::this_thread::sleep_for(10ms);
}

Answer Service::try_once(const Call& call) {
  const Clock::time_point turn = project_.not_before_;
  if (turn <= Clock::now() + longest_wait) wait_until(turn);
  if (turn > Clock::now()) {
    throw ServiceError{Kind::unavailable, "the service is throttling requests for too long"};
  }
  if (Clock::now() >= deadline_.load()) {
    throw ServiceError{Kind::unavailable, "the service did not answer in time"};
  }
  if (!http_) http_.emplace();

  // Addresses come from the pipeline's variables and from ids, never from a reply.
  const std::string url = fmt::format("{}/_apis/test/{}?{}{}api-version=7.1", project_.url(),
                                      call.path, call.query, call.query.empty() ? "" : "&");
  const std::vector<std::string> headers{"Authorization: Basic " + credentials(),
                                         "Accept: application/json",
                                         "Content-Type: application/json; charset=utf-8",
                                         std::string{"User-Agent: Proctor/"} + PROCTOR_VERSION,
                                         "X-TFS-FedAuthRedirect: Suppress",
                                         "Expect:"};
  const auto limit = Clock::now() + call.time_limit;
  HttpReply reply = http_->send({call.method, url, headers, call.body},
                                [&] { return Clock::now() >= std::min(limit, deadline_.load()); });
  // It may come with a success too, and then delays the next call.
  if (const auto wait = reply.headers.find("retry-after"); wait != reply.headers.end()) {
    project_.not_before_ =
        std::max(project_.not_before_.load(), Clock::now() + retry_after(wait->second));
  }
  Json json = Json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
  if (auto error = error_in(reply, json, without_token(text_in(json, "message")))) {
    throw std::move(*error);
  }
  return {std::move(json), reply.headers["x-ms-continuationtoken"]};
}

std::string Service::credentials() const { return base64(":" + std::string{project_.token_}); }

std::string Service::without_token(std::string text) const {
  for (const std::string& secret : {std::string{project_.token_}, credentials()}) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += 3) {
      text.replace(at, secret.size(), "***");
    }
  }
  return text;
}

const Json& member(const Json& object, const char* key) {
  // Never destroyed: an in-process run is finished after the static destructors.
  static const Json* const none = new Json;
  const auto found = object.find(key);
  return found == object.end() ? *none : *found;
}

std::string text_in(const Json& object, const char* key) {
  const Json& value = member(object, key);
  if (value.is_number_integer()) return value.dump();
  return value.is_string() ? value.get<std::string>() : "";
}

std::int64_t id_in(const Json& object) {
  return std::strtoll(text_in(object, "id").c_str(), nullptr, 10);
}

}  // namespace proctor::azdo
