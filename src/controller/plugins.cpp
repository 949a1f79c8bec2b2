#include "controller/plugins.hpp"

#include <proctor/usage_error.hpp>

#include "settings/core_options.hpp"

namespace proctor {

void Plugins::attach(const Extension& extension, const Settings& settings) {
  attaching_ = extension.name;
  only_launcher_ = settings.has(options::list_tests);
  if (extension.attach != nullptr) extension.attach(*this, settings);
  only_launcher_ = false;
}

void Plugins::observe(std::unique_ptr<Observer> observer) {
  if (!only_launcher_) run_->observe(*observers_.emplace_back(std::move(observer)));
}

void Plugins::report(std::filesystem::path path, std::unique_ptr<Report> report) {
  if (!only_launcher_) reports_->add(std::move(path), *report, attaching_);
  observe(std::move(report));
}

void Plugins::judge(std::unique_ptr<Policy> policy) {
  if (!only_launcher_) run_->judge_with(*policies_.emplace_back(std::move(policy)));
}

void Plugins::launch(std::unique_ptr<Launcher> launcher) {
  claim(launcher_owner_, "launcher");
  launcher_ = std::move(launcher);
}

void Plugins::drive(std::unique_ptr<Driver> driver) {
  if (only_launcher_) return;
  claim(driver_owner_, "driver");
  driver_ = std::move(driver);
}

void Plugins::claim(std::string_view& owner, std::string_view role) {
  if (!owner.empty()) {
    throw UsageError{"the extensions '" + std::string{owner} + "' and '" + std::string{attaching_} +
                     "' each bring a " + std::string{role} + ", but a run can have only one"};
  }
  owner = attaching_;
}

}  // namespace proctor
