#include "settings/response_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <proctor/usage_error.hpp>

#include "os/file_status.hpp"
#include "settings/spelling.hpp"
#include "settings/text_file.hpp"

namespace proctor {
namespace {

constexpr std::size_t file_limit = 1000;

/// Removes the first line from `text`. It ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view line{text.begin(), std::find_if(text.begin(), text.end(), ends_line)};
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

class Reader {
 public:
  void read(const std::string& path) {
    const auto status = os::file_status(path);
    const auto identity = status ? status->identity : os::FileIdentity{};
    if (status && std::find(open_.begin(), open_.end(), identity) != open_.end()) {
      throw UsageError{fmt::format("{} includes itself", path)};
    }
    if (++files_ > file_limit) throw UsageError{fmt::format("more than {} files", file_limit)};
    std::string_view text = file_.texts.emplace_front(read_text_file(path));
    if ((bytes_ += text.size()) > settings_size_limit) {
      throw UsageError{fmt::format("more than {} MiB in all", settings_size_limit >> 20)};
    }

    open_.push_back(identity);
    for (Place place{.path = path, .line = 1}; !text.empty(); ++place.line) {
      read_line(trimmed(take_line(text)), place);
    }
    open_.pop_back();
  }

  [[nodiscard]] ResponseFile take() { return std::move(file_); }

 private:
  struct Place {
    std::string_view path;
    std::size_t line;
  };

  void read_line(std::string_view line, Place place) {
    if (line.starts_with('#')) return;
    if (line.find('\0') != std::string_view::npos) note(place, "a NUL character; use UTF-8 text");
    while (!line.empty()) {
      bool in_quotes = false;
      std::size_t end = 0;
      for (; end < line.size() && (in_quotes || !is_space(line[end])); ++end) {
        if (line[end] == '"') in_quotes = !in_quotes;
      }
      if (in_quotes) note(place, "a quote is not closed on its line");
      std::string_view argument = line.substr(0, end);
      if (argument.find('"') != std::string_view::npos) {
        std::erase(file_.texts.emplace_front(argument), '"');
        argument = file_.texts.front();
      }
      add(argument, place);
      line = trimmed(line.substr(end));
    }
  }

  void add(std::string_view argument, Place place) {
    if (after_separator_ || !names_response_file(argument)) {
      after_separator_ = after_separator_ || argument == "--";
      file_.arguments.push_back(argument);
    } else if (file_.mistake.empty()) {
      try {
        read(std::string{argument.substr(1)});
      } catch (const UsageError& error) {
        note(place, error.what());
      }
    }
  }

  void note(Place place, std::string_view cause) {
    if (!file_.mistake.empty()) return;
    file_.mistake = fmt::format("{}:{}: {}", place.path, place.line, cause);
  }

  ResponseFile file_;
  std::vector<os::FileIdentity> open_;
  std::size_t files_ = 0;
  std::size_t bytes_ = 0;
  bool after_separator_ = false;
};

}  // namespace

ResponseFile read_response_file(std::string_view path) {
  Reader reader;
  reader.read(std::string{path});
  return reader.take();
}

}  // namespace proctor
