#pragma once

#include "cli/readers/reading.hpp"
#include "cli/readers/xml.hpp"

namespace proctor::cli {

void read_trx(Reading& reading, Element root);
/// Also reads GoogleTest's XML, which is a dialect of it.
void read_junit(Reading& reading, Element root);
void read_ctrf(Reading& reading);

}  // namespace proctor::cli
