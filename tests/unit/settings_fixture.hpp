#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <proctor/usage_error.hpp>
#include <string>
#include <vector>

#include "frameworks/gtest/adapter/support.hpp"
#include "os/file.hpp"
#include "os/system.hpp"
#include "settings/core_options.hpp"
#include "settings/load.hpp"

namespace proctor {

using Words = std::vector<std::string>;

inline constexpr Option sample_report{
    .name = "report-trx", .help = "Write a report.", .conflicts = "list-tests"};
inline constexpr Option sample_report_name{.name = "report-trx-filename",
                                           .help = "Its name.",
                                           .takes = Takes::file_name,
                                           .fallback = "{asm}_{tfm}_{arch}.trx",
                                           .ending = ".trx",
                                           .needs = "report-trx"};
inline constexpr std::array sample_options{&sample_report, &sample_report_name};
inline constexpr Extension sample_extension{.name = "sample",
                                            .version = "1.2.3",
                                            .description = "Reports.",
                                            .options = sample_options.data(),
                                            .option_count = sample_options.size()};

/// A repository with the program `build/bin/mytests`, and its root as the working directory.
class SettingsTest : public ::testing::Test {
 protected:
  SettingsTest() {
    std::filesystem::create_directory(root / ".git");
    write("build/bin/mytests", "");
    std::filesystem::current_path(root);
    for (const char* name : {"TEST_TARGET", "TEST_UNDECLARED_OUTPUTS_DIR", "TESTBRIDGE_TEST_ONLY",
                             "GTEST_FILTER", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX",
                             "GTEST_BREAK_ON_FAILURE", "PROCTOR_PROFILE", "DOTNET_NOLOGO"}) {
      remember(name);
      os::unset_variable(name);
    }
  }

  ~SettingsTest() override {
    for (const auto& [name, value] : variables_) {
      value ? os::set_variable(name, *value) : os::unset_variable(name.c_str());
    }
    std::filesystem::current_path(start_directory_);
    std::filesystem::remove_all(root);
  }

  void write(const std::filesystem::path& name, std::string_view text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream{root / name, std::ios::binary} << text;
    std::filesystem::permissions(root / name, std::filesystem::perms{0644});
  }

  void set(const std::string& name, const std::string& value) {
    remember(name);
    os::set_variable(name, value);
  }

  [[nodiscard]] Invocation invocation(std::span<const char* const> arguments = {}) const {
    return {executable, framework, extensions, arguments, parsed};
  }

  [[nodiscard]] LoadedSettings load(const Words& words = {}) const {
    std::vector<const char*> arguments;
    for (const std::string& word : words) arguments.push_back(word.c_str());
    return load_settings(invocation(arguments));
  }

  [[nodiscard]] Settings settings(const Words& words = {}) const { return load(words).settings; }

  [[nodiscard]] std::string text(const Option& option, const Words& words = {}) const {
    return std::string{settings(words).text(option)};
  }

  /// The message, with `ROOT` for the repository.
  [[nodiscard]] std::string error(const Words& words = {}) const {
    try {
      static_cast<void>(load(words));
    } catch (const UsageError& failure) {
      return without_root(failure.what());
    }
    return "no error";
  }

  [[nodiscard]] Words warnings(const Words& words = {}) const {
    Words all = load(words).warnings;
    for (std::string& warning : all) warning = without_root(warning);
    return all;
  }

  [[nodiscard]] std::string without_root(std::string message) const {
    for (std::size_t at = 0; (at = message.find(root.string())) != std::string::npos;) {
      message.replace(at, root.string().size(), "ROOT");
    }
    return message;
  }

  const std::filesystem::path root = std::filesystem::canonical(
      os::create_private_directory(os::temporary_directory(), "settings-"));
  Executable executable{root / "build/bin/mytests", "mytests", "googletest", "gcc12", "x64"};
  Framework framework{
      .name = "googletest", .claim = gtest::claim_argument, .inspect = gtest::inspect_arguments};
  std::vector<const Extension*> extensions{&sample_extension};
  std::vector<const char*> parsed;

 private:
  void remember(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    variables_.try_emplace(name,
                           value == nullptr ? std::nullopt : std::optional<std::string>{value});
  }

  const std::filesystem::path start_directory_ = std::filesystem::current_path();
  std::map<std::string, std::optional<std::string>> variables_;
};

}  // namespace proctor
