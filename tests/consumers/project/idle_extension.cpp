#include <proctor/extension.hpp>

constexpr proctor::Extension idle{.name = "idle"};
PROCTOR_EXTENSION(idle, idle);
