#pragma once

#include <proctor/extension.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "settings/spelling.hpp"

namespace proctor {

[[nodiscard]] inline std::span<const Option* const> options_of(const Extension& extension) {
  return {extension.options, extension.option_count};
}

/// Such as `--report-trx-filename`. What it `needs` is the report's switch.
[[nodiscard]] inline bool names_a_report(const Option& option) {
  return !option.ending.empty() && option.name.starts_with("report-");
}

/// Every option of the program.
class Catalog {
 public:
  /// Throws `UsageError` if two options have one name.
  explicit Catalog(std::span<const Extension* const> extensions);

  [[nodiscard]] const std::vector<const Option*>& options() const { return options_; }
  /// In any letter case. Null if there is none.
  [[nodiscard]] const Option* find(std::string_view name) const;
  [[nodiscard]] NearestSpelling nearest(std::string_view name) const;
  /// Whether `name` is too close to one of the longer names to be another program's flag.
  [[nodiscard]] bool is_near_miss(std::string_view name) const;

 private:
  std::vector<const Option*> options_;
};

/// Whether MTP has the option, and it has no meaning outside .NET.
[[nodiscard]] bool is_dotnet_option(std::string_view name);
/// Whether one of MTP's extensions has the option.
[[nodiscard]] bool is_mtp_extension_option(std::string_view name);

}  // namespace proctor
