#pragma once

#include <proctor/usage_error.hpp>
