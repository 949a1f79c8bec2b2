#include "build.hpp"

#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

namespace proctor::ctrf {
namespace {

/// A key's value is the first of its patterns whose variables, in braces, are all set.
using Patterns = std::array<std::string_view, 3>;

constexpr std::array<std::string_view, 7> keys{
    "buildId", "buildName", "buildNumber", "buildUrl", "repositoryName", "commit", "branchName"};

struct Service {
  std::string_view sign;
  std::array<Patterns, keys.size()> values;
};

constexpr std::array<Service, 6> services{{
    {"{GITHUB_ACTIONS}",
     {{{"{GITHUB_RUN_ID}"},
       {"{GITHUB_WORKFLOW}"},
       {"{GITHUB_RUN_NUMBER}"},
       {"{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}"},
       {"{GITHUB_REPOSITORY}"},
       {"{GITHUB_SHA}"},
       {"{GITHUB_HEAD_REF}", "{GITHUB_REF_NAME}", "{GITHUB_REF}"}}}},
    {"{TF_BUILD}",
     {{{"{BUILD_BUILDID}"},
       {"{BUILD_DEFINITIONNAME}"},
       {"{BUILD_BUILDID}"},
       {"{SYSTEM_COLLECTIONURI}{SYSTEM_TEAMPROJECTID}/_build/results?buildId={BUILD_BUILDID}"},
       {"{BUILD_REPOSITORY_NAME}"},
       {"{BUILD_SOURCEVERSION}"},
       {"{SYSTEM_PULLREQUEST_SOURCEBRANCH}", "{BUILD_SOURCEBRANCH}", "{BUILD_SOURCEBRANCHNAME}"}}}},
    {"{GITLAB_CI}",
     {{{"{CI_PIPELINE_ID}"},
       {"{CI_JOB_NAME}"},
       {"{CI_PIPELINE_IID}"},
       {"{CI_PIPELINE_URL}"},
       {"{CI_PROJECT_PATH}"},
       {"{CI_COMMIT_SHA}"},
       {"{CI_COMMIT_REF_NAME}", "{CI_COMMIT_BRANCH}"}}}},
    {"{CIRCLECI}",
     {{{"{CIRCLE_WORKFLOW_ID}"},
       {"{CIRCLE_JOB}"},
       {"{CIRCLE_BUILD_NUM}"},
       {"{CIRCLE_BUILD_URL}"},
       {"{CIRCLE_PROJECT_USERNAME}/{CIRCLE_PROJECT_REPONAME}"},
       {"{CIRCLE_SHA1}"},
       {"{CIRCLE_BRANCH}"}}}},
    {"{BUILDKITE}",
     {{{"{BUILDKITE_BUILD_ID}"},
       {"{BUILDKITE_PIPELINE_SLUG}"},
       {"{BUILDKITE_BUILD_NUMBER}"},
       {"{BUILDKITE_BUILD_URL}"},
       {},
       {"{BUILDKITE_COMMIT}"},
       {"{BUILDKITE_BRANCH}"}}}},
    {"{JENKINS_URL}",
     {{{"{BUILD_TAG}"},
       {"{JOB_NAME}"},
       {"{BUILD_NUMBER}"},
       {"{BUILD_URL}"},
       {},
       {"{GIT_COMMIT}"},
       {"{CHANGE_BRANCH}", "{BRANCH_NAME}", "{GIT_BRANCH}"}}}},
}};

/// Empty unless every variable has a value.
std::string expand(std::string_view pattern) {
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    const std::size_t close = pattern.find('}');
    const std::string name{pattern.substr(open + 1, close - open - 1)};
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr || *value == '\0') return {};
    text.append(pattern.substr(0, open)).append(value);
    pattern.remove_prefix(close + 1);
  }
  return text.append(pattern);
}

std::string first_value(const Patterns& patterns) {
  constexpr std::string_view branches = "refs/heads/";
  for (const std::string_view pattern : patterns) {
    const std::string value = expand(pattern);
    if (!value.empty()) return value.substr(value.starts_with(branches) ? branches.size() : 0);
  }
  return {};
}

}  // namespace

std::vector<Property> describe_build() {
  std::vector<Property> build;
  for (const Service& service : services) {
    if (expand(service.sign).empty()) continue;
    for (std::size_t index = 0; index < keys.size(); ++index) {
      std::string value = first_value(service.values.at(index));
      if (!value.empty()) build.push_back({std::string{keys.at(index)}, std::move(value)});
    }
    break;
  }
  return build;
}

}  // namespace proctor::ctrf
