#pragma once

#include <memory>
#include <proctor/extension.hpp>
#include <string_view>
#include <vector>

#include "state/report_files.hpp"
#include "state/run_state.hpp"

namespace proctor {

/// Owns what the extensions plug in, and wires it to the run.
class Plugins final : public Setup {
 public:
  Plugins(RunState& run, ReportFiles& reports) : run_{&run}, reports_{&reports} {}

  /// A listing takes only the launcher: it writes no report and runs no test.
  void attach(const Extension& extension, const Settings& settings);

  void observe(std::unique_ptr<Observer> observer) override;
  void report(std::filesystem::path path, std::unique_ptr<Report> report) override;
  void judge(std::unique_ptr<Policy> policy) override;
  void launch(std::unique_ptr<Launcher> launcher) override;
  void drive(std::unique_ptr<Driver> driver) override;

  [[nodiscard]] Launcher* launcher() const { return launcher_.get(); }
  [[nodiscard]] Driver* driver() const { return driver_.get(); }

 private:
  void claim(std::string_view& owner, std::string_view role);

  RunState* run_;
  ReportFiles* reports_;
  std::string_view attaching_;
  bool only_launcher_ = false;
  std::vector<std::unique_ptr<Observer>> observers_;
  std::vector<std::unique_ptr<Policy>> policies_;
  std::unique_ptr<Launcher> launcher_;
  std::string_view launcher_owner_;
  std::unique_ptr<Driver> driver_;
  std::string_view driver_owner_;
};

}  // namespace proctor
