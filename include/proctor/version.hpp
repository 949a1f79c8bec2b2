#pragma once

#define PROCTOR_VERSION "0.1.0"

// Names the inline namespace of every header that passes standard containers, so that code built
// for another version or another container layout fails to link.
#ifdef _GLIBCXX_DEBUG
#define PROCTOR_ABI v0_1_glibcxx_debug
#else
#define PROCTOR_ABI v0_1
#endif
