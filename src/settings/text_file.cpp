#include "settings/text_file.hpp"

#include <fmt/format.h>

#include <proctor/settings.hpp>
#include <proctor/usage_error.hpp>
#include <system_error>

#include "os/file_status.hpp"

namespace proctor {

std::string read_text_file(const std::filesystem::path& path,
                           std::optional<os::FileIdentity> identity) {
  const auto failure = [&path](std::string_view cause) {
    return UsageError{fmt::format("cannot read {}: {}", path.string(), cause)};
  };
  std::string text;
  try {
    const os::Fd file = os::open_to_read(path);
    if (identity && os::identify(file.get()) != *identity) throw failure("it has been replaced");
    text = os::read_up_to(file.get(), settings_size_limit, path.string());
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  }
  if (text.size() > settings_size_limit) {
    throw failure(fmt::format("it is larger than {} MiB", settings_size_limit >> 20));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw failure("it is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

inline namespace PROCTOR_ABI {

std::string read_settings_file(const std::filesystem::path& path) { return read_text_file(path); }

}  // namespace PROCTOR_ABI

}  // namespace proctor
