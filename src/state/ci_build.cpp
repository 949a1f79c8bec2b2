#include <array>
#include <proctor/history.hpp>

#include "os/system.hpp"
#include "terminal/surroundings.hpp"

namespace proctor {
namespace {

/// A service's variables. Of several, the first that is set counts.
struct CiVariables {
  using Names = std::array<const char*, 3>;
  const char* sign;
  Names branch;
  Names target;
  Names pull_request;
};

constexpr CiVariables ci_services[] = {
    {"GITHUB_ACTIONS",
     {"GITHUB_REF", "GITHUB_REF_NAME"},
     {"GITHUB_BASE_REF"},
     {"GITHUB_HEAD_REF", "GITHUB_BASE_REF"}},
    {"TF_BUILD",
     {"BUILD_SOURCEBRANCH"},
     {"SYSTEM_PULLREQUEST_TARGETBRANCH"},
     {"SYSTEM_PULLREQUEST_PULLREQUESTID", "SYSTEM_PULLREQUEST_TARGETBRANCH"}},
    {"GITLAB_CI",
     {"CI_COMMIT_REF_NAME", "CI_COMMIT_BRANCH"},
     {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"},
     {"CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID"}},
    {"BUILDKITE",
     {"BUILDKITE_BRANCH"},
     {"BUILDKITE_PULL_REQUEST_BASE_BRANCH"},
     {"BUILDKITE_PULL_REQUEST"}},
    {"CIRCLECI", {"CIRCLE_BRANCH"}, {}, {"CIRCLE_PULL_REQUEST"}},
    {"JENKINS_URL", {"BRANCH_NAME", "GIT_BRANCH"}, {"CHANGE_TARGET"}, {"CHANGE_ID"}},
};

std::string first_variable(const CiVariables::Names& names) {
  constexpr std::string_view branches = "refs/heads/";
  for (const char* name : names) {
    const std::string_view value = name == nullptr ? "" : os::variable(name);
    if (value.empty() || value == "false") continue;
    return std::string{value.substr(value.starts_with(branches) ? branches.size() : 0)};
  }
  return {};
}

CiBuild build_of(const CiVariables& service) {
  const std::string branch = first_variable(service.branch);
  // GitHub's merge queue builds `gh-readonly-queue/TARGET/pr-N-COMMIT`, which may never be merged.
  constexpr std::string_view queue = "gh-readonly-queue/";
  if (branch.starts_with(queue)) {
    return {branch.substr(queue.size(), branch.rfind('/') - queue.size()), branch};
  }
  std::string pull_request = first_variable(service.pull_request);
  if (pull_request.empty() && branch.starts_with("refs/pull/")) pull_request = branch;
  if (pull_request.empty()) return {.branch = branch};
  return {first_variable(service.target), std::move(pull_request)};
}

}  // namespace

inline namespace PROCTOR_ABI {

std::optional<CiBuild> ci_build() {
  for (const CiVariables& service : ci_services) {
    if (!first_variable({service.sign}).empty()) return build_of(service);
  }
  if (surroundings::is_ci()) return CiBuild{};
  return std::nullopt;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
