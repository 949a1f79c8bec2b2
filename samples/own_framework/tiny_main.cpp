// The adapter. It is all that the framework needs for reports, crashes, parallel runs and retries.
#include <cstdio>
#include <proctor/adapter.hpp>
#include <vector>

#include "tiny.hpp"

static std::vector<tiny::Test>& tests() {
  static std::vector<tiny::Test> all;
  return all;
}
static proctor::Host* host = nullptr;
static int failures = 0;

bool tiny::add(const Test& test) {
  tests().push_back(test);
  return true;
}

void tiny::fail(const char* condition, const char* file, int line) {
  ++failures;
  host->fail(condition, file, line);
  if (host->shows_framework_console()) std::printf("%s:%d: failed: %s\n", file, line, condition);
}

int main(int argc, char** argv) {
  proctor::place_exit_fence();  // An isolated test's exit then spares the static objects.
  static constexpr proctor::Framework tiny{"tiny", PROCTOR_COMPILER};
  host = &proctor::become_host(tiny, argc, argv);

  proctor::Roster roster{*host};
  for (const tiny::Test& test : tests()) {
    roster.want(roster.add({"", test.name, test.file, test.line}));
  }
  roster.select();
  if (roster.begin()) {
    while (const auto test = roster.next()) {
      const int before = failures;
      roster.start(*test);
      tests()[*test].body();
      roster.end(failures == before ? proctor::Ending::passed : proctor::Ending::failed);
    }
    roster.close();
  }
  return roster.finish(failures == 0 ? 0 : 1);
}
