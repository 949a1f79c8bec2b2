#pragma once

#include <memory>

#include "controller/controller.hpp"
#include "controller/host_monitor.hpp"
#include "host/host_state.hpp"

namespace proctor {

/// Runs the controller's work inside the host, through the same journal and observers.
class InProcessRun final : public LocalController {
 public:
  explicit InProcessRun(Controller& controller);

  [[nodiscard]] const Orders& orders() const { return orders_; }
  [[nodiscard]] HostLink link();

  void catch_up() override;
  void run_ended() override;
  int conclude(const ExitStatus& status) override;

 private:
  void name_ignored_settings();
  void stop_capturing();

  Controller* controller_;
  Orders orders_;
  std::unique_ptr<HostMonitor> monitor_;
  bool is_capturing_;
  bool has_concluded_ = false;
};

}  // namespace proctor
