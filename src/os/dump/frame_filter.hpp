#pragma once

#include <proctor/result.hpp>
#include <vector>

namespace proctor::os {

/// Removes the innermost frames, in which a sanitizer printed its report and called back.
void drop_sanitizer_report(std::vector<Frame>& frames);

/// Removes what is on every test's stack: Proctor, the framework's runner and the program's start.
void drop_scaffolding(std::vector<Frame>& frames);

}  // namespace proctor::os
