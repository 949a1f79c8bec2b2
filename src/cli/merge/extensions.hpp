#pragma once

#include <memory>
#include <proctor/extension.hpp>
#include <vector>

#include "cli/write_reports.hpp"
#include "settings/arguments.hpp"

namespace proctor::cli {

/// The options of the linked extensions that are `also_for_merge`.
[[nodiscard]] std::vector<const Option*> merge_options();

/// Checks the options as a test executable does. Throws `UsageError`. The results directory is the
/// folder of the first output, or else the working directory, `{asm}` is `merged`,
/// and `{tfm}` is `all`.
[[nodiscard]] Settings merge_settings(std::vector<TypedOption> typed, const Paths& outputs);

/// The policies and observers that `settings` ask of the extensions. They get `RunStarted` once the
/// run is combined, `ResultAdded` for each result, `RunFinishing`, and `RunFinished` after the
/// outputs are written.
class Attached final : Setup {
 public:
  explicit Attached(const Settings& settings);

  /// This must outlive `run`.
  void join(RunState& run) const;

 private:
  void observe(std::unique_ptr<Observer> observer) override;
  void judge(std::unique_ptr<Policy> policy) override;
  // A merge writes only its outputs, and runs no test.
  void report(std::filesystem::path /*path*/, std::unique_ptr<Report> /*report*/) override {}
  void launch(std::unique_ptr<Launcher> /*launcher*/) override {}
  void drive(std::unique_ptr<Driver> /*driver*/) override {}

  std::vector<std::unique_ptr<Observer>> observers_;
  std::vector<std::unique_ptr<Policy>> policies_;
};

}  // namespace proctor::cli
