#pragma once

#include <string>

namespace proctor::os {

/// Tells this build of the program from others: the linker's build id in hexadecimal, then a hash
/// of those of its libraries outside the system's folders, if it has any. A file without an id is
/// hashed if `may_read_files`; otherwise it makes the answer empty.
[[nodiscard]] std::string build_id(bool may_read_files);

}  // namespace proctor::os
