#pragma once

#include <proctor/result.hpp>
#include <vector>

namespace proctor::ctrf {

/// What the CI service's variables say of this build, under the keys of CTRF's `environment`.
[[nodiscard]] std::vector<Property> describe_build();

}  // namespace proctor::ctrf
