#pragma once

#include <proctor/builder.hpp>
#include <vector>

namespace proctor {

struct Builder::State {
  std::vector<const Extension*> extensions;
};

}  // namespace proctor
