#include "terminal/surroundings.hpp"

#include <algorithm>
#include <initializer_list>
#include <proctor/ci.hpp>
#include <string_view>

#include "os/system.hpp"

namespace proctor::surroundings {
namespace {

bool is_set(const char* name) { return !os::variable(name).empty(); }

/// `words` are in lower case; the variable may be in any.
bool is_one_of(const char* name, std::initializer_list<std::string_view> words) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  const std::string_view value = os::variable(name);
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(value, word, {}, lower); });
}

bool is_true(const char* name) { return is_one_of(name, {"true"}); }

constexpr const char* ci_switches[] = {"TF_BUILD", "GITHUB_ACTIONS", "APPVEYOR",
                                       "CI",       "TRAVIS",         "CIRCLECI"};

// clang-format off
constexpr const char* agent_variables[] = {
    "CLAUDECODE", "CLAUDE_CODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_IS_COWORK",
    "CURSOR_EDITOR", "CURSOR_AI", "CURSOR_TRACE_ID", "CURSOR_AGENT", "GEMINI_CLI",
    "GITHUB_COPILOT_CLI_MODE", "GH_COPILOT_WORKING_DIRECTORY", "COPILOT_CLI", "COPILOT_MODEL",
    "COPILOT_ALLOW_ALL", "COPILOT_GITHUB_TOKEN", "COPILOT_AGENT", "CODEX_CLI", "CODEX_SANDBOX",
    "CODEX_CI", "CODEX_THREAD_ID", "AMP_HOME", "QWEN_CODE", "DROID_CLI", "OPENCODE_AI",
    "ZED_ENVIRONMENT", "ZED_TERM", "KIMI_CLI", "GOOSE_TERMINAL", "GOOSE_PROVIDER", "CLINE_TASK_ID",
    "ROO_CODE_TASK_ID", "WINDSURF_SESSION", "REPL_ID", "AUGMENT_AGENT", "ANTIGRAVITY_AGENT",
    "AGENT_CLI"};
// clang-format on

}  // namespace

bool is_ci() {
  return std::ranges::any_of(ci_switches, is_true) || is_set("TEAMCITY_VERSION") ||
         is_set("JB_SPACE_API_URL") || (is_set("CODEBUILD_BUILD_ID") && is_set("AWS_REGION")) ||
         (is_set("BUILD_ID") && (is_set("BUILD_URL") || is_set("PROJECT_ID")));
}

bool is_coding_agent() {
  return std::ranges::any_of(agent_variables, is_set) ||
         is_one_of("AI_AGENT", {"github_copilot_app_agent", "github_copilot_vscode_agent"}) ||
         is_one_of("OR_APP_NAME", {"aider", "plandex", "openhands"});
}

bool wants_azure_issues() {
  return runs_on_azure_pipelines() && !is_one_of("TESTINGPLATFORM_AZDO_OUTPUT", {"off"});
}

bool wants_no_logo() { return is_one_of("DOTNET_NOLOGO", {"1", "true"}); }

}  // namespace proctor::surroundings

namespace proctor {
inline namespace PROCTOR_ABI {

bool runs_on_github_actions() { return surroundings::is_true("GITHUB_ACTIONS"); }

bool runs_on_azure_pipelines() { return surroundings::is_true("TF_BUILD"); }

bool runs_under_test_runner() {
  // CTest sets the first, or in a dashboard run the second.
  constexpr const char* marks[] = {"CTEST_INTERACTIVE_DEBUG_MODE", "DASHBOARD_TEST_FROM_CTEST",
                                   "BAZEL_TEST", "TEST_TARGET"};
  return std::ranges::any_of(marks, surroundings::is_set);
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
