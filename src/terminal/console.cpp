#include "terminal/console.hpp"

#include <system_error>

#include "os/file.hpp"

namespace proctor {

void Console::write(int fd, std::string_view text) {
  try {
    os::write_all(fd, text, "the console");
  } catch (const std::system_error& error) {
    lost_text_ = true;
    if (error.code() == std::errc::broken_pipe) closed_ = true;
  }
}

}  // namespace proctor
