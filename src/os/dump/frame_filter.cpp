#include "os/dump/frame_filter.hpp"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace proctor::os {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

bool is_in_library(const Frame& frame, std::initializer_list<std::string_view> prefixes) {
  return starts_with_any(std::filesystem::path{frame.module}.filename().native(), prefixes);
}

/// A demangled name without the return type that precedes a template's.
std::string_view name_of(const Frame& frame) {
  const std::string_view function = frame.function;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < function.size(); ++at) {
    const std::string_view rest = function.substr(at);
    if (depth == 0 && rest.starts_with("operator")) break;
    if (depth == 0 && rest[0] == '(' && !rest.starts_with("(anonymous")) break;
    if (rest[0] == '<' || rest[0] == '(') ++depth;
    if (rest[0] == '>' || rest[0] == ')') --depth;
    if (depth == 0 && rest[0] == ' ') start = at + 1;
  }
  return function.substr(start);
}

bool is_proctor(const Frame& frame) {
  const std::string_view name = name_of(frame);
  if (name == "main") {
    return frame.file.ends_with("/adapter/gtest_main.cpp") ||
           frame.file.ends_with("/adapter/gmock_main.cpp") ||
           frame.file.ends_with("/adapter/ready_made_main.cpp");
  }
  // The second kind is the standard library calling one of our lambdas.
  return name.starts_with("proctor::") ||
         (name.starts_with("std::") && name.find("proctor::") != std::string_view::npos);
}

bool is_sanitizer(const Frame& frame) {
  return starts_with_any(name_of(frame), {"__asan", "__hwasan", "__lsan", "__msan", "__tsan",
                                          "__ubsan", "__sanitizer", "__interceptor_"}) ||
         is_in_library(frame, {"libasan.", "libhwasan.", "liblsan.", "libtsan.", "libubsan.",
                               "libclang_rt."});
}

/// Whether this frame and all beyond it only lead up to the user's code.
bool is_runner(const Frame& frame) {
  return starts_with_any(
      name_of(frame),
      {"testing::internal::HandleSehExceptionsInMethodIfSupported<",
       "testing::internal::HandleExceptionsInMethodIfSupported<", "testing::Test::Run(",
       "Catch::TestInvokerAs", "Catch::(anonymous namespace)::TestInvokerAs",
       "Catch::RunContext::invokeActiveTestCase(", "Catch::RunContext::runCurrentTest(",
       "doctest::Context::run(", "boost::detail::function::void_function_invoker0<void (*)()",
       "boost::execution_monitor::", "__libc_start_"});
}

/// Whether this frame is one of those by which a thread reaches its function.
bool starts_thread(const Frame& frame) {
  return starts_with_any(name_of(frame), {"std::thread::", "std::__invoke", "std::__1::__thread_",
                                          "std::__1::__invoke"}) ||
         is_in_library(frame, {"libc.so", "libpthread.", "libstdc++."}) || is_sanitizer(frame);
}

}  // namespace

void drop_sanitizer_report(std::vector<Frame>& frames) {
  if (frames.empty()) return;
  // Clang links its runtime into the executable, where some helpers have names like any other.
  constexpr std::ptrdiff_t longest_gap = 1;
  auto last = frames.begin();
  for (auto frame = last + 1; frame != frames.end() && frame - last <= longest_gap + 1; ++frame) {
    const bool is_adjacent = frame - last == 1;
    if (is_adjacent ? is_proctor(*frame) || is_sanitizer(*frame)
                    : name_of(*frame).starts_with("__ubsan_handle_")) {
      last = frame;
    }
  }
  frames.erase(frames.begin(), last + 1);
}

void drop_scaffolding(std::vector<Frame>& frames) {
  std::erase_if(frames, is_proctor);
  if (frames.empty()) return;
  const auto runner = std::find_if(frames.begin() + 1, frames.end(), is_runner);
  const auto outermost_own = std::find_if_not(frames.rbegin(), frames.rend(), starts_thread);
  if (runner != frames.end()) {
    frames.erase(runner, frames.end());
  } else if (outermost_own != frames.rend()) {
    frames.erase(outermost_own.base(), frames.end());
  }
}

}  // namespace proctor::os
