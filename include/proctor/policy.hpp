#pragma once

#include <proctor/result.hpp>
#include <proctor/version.hpp>
#include <string>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Judgement {
  std::string label{};  ///< Shown with the result, such as `quarantined`. Empty for none.
  /// The failure does not fail the run. Ignored for anything but a test's failed assertion.
  bool excused = false;
};

/// Judges each result before any observer sees it.
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  [[nodiscard]] virtual Judgement judge(const Result& result) = 0;
};

}  // namespace PROCTOR_ABI
}  // namespace proctor
