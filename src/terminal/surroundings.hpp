#pragma once

/// Who reads the console, as far as the environment tells.
namespace proctor::surroundings {

[[nodiscard]] bool is_ci();
[[nodiscard]] bool is_coding_agent();
/// Azure Pipelines, unless the user has turned its `##vso` lines off.
[[nodiscard]] bool wants_azure_issues();
[[nodiscard]] bool wants_no_logo();

}  // namespace proctor::surroundings
