#include "http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <proctor/shared_library.hpp>
#include <stdexcept>
#include <string_view>

namespace proctor::azdo {
namespace {

// clang-format off
#define PROCTOR_CURL_FUNCTIONS(X)                                                                  \
  X(curl_easy_cleanup) X(curl_easy_getinfo) X(curl_easy_init) X(curl_easy_setopt)                  \
  X(curl_easy_strerror) X(curl_getdate) X(curl_global_init) X(curl_multi_add_handle)               \
  X(curl_multi_cleanup) X(curl_multi_info_read) X(curl_multi_init) X(curl_multi_perform)           \
  X(curl_multi_poll) X(curl_multi_remove_handle) X(curl_slist_append) X(curl_slist_free_all)
// clang-format on

struct Libcurl {
  Libcurl() {
    const SharedLibrary library{"libcurl.so.4", "libcurl4"};
    PROCTOR_CURL_FUNCTIONS(PROCTOR_LOAD_FUNCTION)
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
      throw std::runtime_error{"cannot initialise libcurl"};
    }
  }
  PROCTOR_CURL_FUNCTIONS(PROCTOR_DECLARE_FUNCTION)
};

const Libcurl& curl() {
  static const Libcurl functions;
  return functions;
}

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t size, void* reply) {
  constexpr std::size_t largest_reply = 128U << 20U;
  std::string& body = static_cast<HttpReply*>(reply)->body;
  if (body.size() + size > largest_reply) return 0;
  body.append(bytes, size);
  return size;
}

std::size_t take_header(char* bytes, std::size_t /*one*/, std::size_t size, void* reply) {
  const std::string_view line{bytes, size};
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return size;
  std::string_view value = line.substr(colon + 1, line.find_last_not_of(" \t\r\n") - colon);
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  static_cast<HttpReply*>(reply)->headers[in_lower_case(std::string{line.substr(0, colon)})] =
      value;
  return size;
}

/// A host that is started meanwhile must not inherit the connection.
curl_socket_t open_socket(void* /*unused*/, curlsocktype /*purpose*/, curl_sockaddr* address) {
  return ::socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

class Transfer {
 public:
  Transfer(CURLM* transfers, const HttpRequest& request) : transfers_{transfers} {
    if (handle_ == nullptr) throw std::bad_alloc{};
    for (const std::string& header : request.headers) {
      headers_ = curl().curl_slist_append(headers_, header.c_str());
    }
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_CUSTOMREQUEST, request.method);
    set(CURLOPT_HTTPHEADER, headers_);
    if (!request.body.empty()) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.data());
    }
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_OPENSOCKETFUNCTION, open_socket);
    set(CURLOPT_WRITEFUNCTION, take_body);
    set(CURLOPT_WRITEDATA, &reply_);
    set(CURLOPT_HEADERFUNCTION, take_header);
    set(CURLOPT_HEADERDATA, &reply_);
#if LIBCURL_VERSION_NUM >= 0x075700
    set(CURLOPT_QUICK_EXIT, 1L);  // Giving up then does not wait for a name server.
#endif
    // The curl command reads these; the library leaves them to us. The later one wins.
    for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
      const char* const file = std::getenv(name);
      if (file != nullptr && *file != '\0') set(CURLOPT_CAINFO, file);
    }
    curl().curl_multi_add_handle(transfers_, handle_);
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() {
    curl().curl_multi_remove_handle(transfers_, handle_);
    curl().curl_easy_cleanup(handle_);
    curl().curl_slist_free_all(headers_);
  }

  HttpReply perform(const std::function<bool()>& gives_up) {
    int count = 0;
    while (curl().curl_multi_perform(transfers_, &count) == CURLM_OK && count > 0 && !gives_up()) {
      constexpr int milliseconds = 50;
      curl().curl_multi_poll(transfers_, nullptr, 0, milliseconds, nullptr);
    }
    long bytes_sent = 0;
    curl().curl_easy_getinfo(handle_, CURLINFO_REQUEST_SIZE, &bytes_sent);
    reply_.was_sent = bytes_sent > 0;
    const CURLMsg* const ending = curl().curl_multi_info_read(transfers_, &count);
    if (ending == nullptr) {
      reply_.was_abandoned = true;
    } else if (const CURLcode code = ending->data.result; code != CURLE_OK) {
      reply_.failure = error_.front() != '\0' ? error_.data() : curl().curl_easy_strerror(code);
    } else {
      curl().curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &reply_.status);
    }
    return std::move(reply_);
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl().curl_easy_setopt(handle_, option, value);
  }

  CURLM* transfers_;
  CURL* handle_ = curl().curl_easy_init();
  curl_slist* headers_ = nullptr;
  std::array<char, CURL_ERROR_SIZE> error_{};
  HttpReply reply_;
};

}  // namespace

Http::Http() : transfers_{curl().curl_multi_init()} {}

Http::~Http() { curl().curl_multi_cleanup(transfers_); }

HttpReply Http::send(const HttpRequest& request, const std::function<bool()>& gives_up) {
  return Transfer{transfers_, request}.perform(gives_up);
}

long seconds_until(const std::string& date) {
  return curl().curl_getdate(date.c_str(), nullptr) - std::time(nullptr);
}

std::string in_lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace proctor::azdo
