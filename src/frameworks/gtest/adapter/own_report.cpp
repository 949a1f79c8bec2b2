#include "own_report.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <utility>

#include "support.hpp"

namespace proctor::gtest {
namespace {

using testing::internal::FilePath;

/// The file that GoogleTest has chosen, by the rules that it documents.
FilePath report_path(const std::string& flag, const std::string& format) {
  const FilePath start{testing::UnitTest::GetInstance()->original_working_dir()};
  const std::size_t colon = flag.find(':');
  FilePath path{colon == std::string::npos ? "test_detail." + format : flag.substr(colon + 1)};
  if (!path.IsAbsolutePath()) path = FilePath::ConcatPaths(start, path);
  if (!path.IsDirectory()) return path;

  const auto arguments = testing::internal::GetArgvs();
  const FilePath program{arguments.empty() ? "" : arguments.front()};
  return FilePath::GenerateUniqueFileName(path, program.RemoveDirectoryName(), format.c_str());
}

/// The file that this process's GoogleTest writes.
struct OwnReport {
  Host* host = nullptr;  ///< Null if there is none, or it is held back already.
  std::string format;
  std::string path;
};

OwnReport& own_report() {
  static OwnReport report;
  return report;
}

void hold_back_now() {
  OwnReport& report = own_report();
  Host* const host = std::exchange(report.host, nullptr);
  if (host != nullptr && host->is_recording()) hold_back_report(report.format, report.path);
}

}  // namespace

bool announce_own_report(Host& host) {
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (listeners.default_xml_generator() == nullptr) return false;
  const std::string flag = testing::GTEST_FLAG(output);
  const std::string format = flag.substr(0, flag.find(':'));
  if (format != "xml" && format != "json") return false;
  if (host.takes_assignments()) {
    // Kept, because the program may hold a pointer to it.
    [[maybe_unused]] static auto* volatile released =
        listeners.Release(listeners.default_xml_generator());
    if (!host.is_first()) return true;
  }
  const FilePath path = report_path(flag, format);
  write_incomplete_report(format, path.string());
  host.plan_report(format, path.string());
  if (!host.takes_assignments()) own_report() = {&host, format, path.string()};
  return true;
}

void hold_back_own_report(bool is_still_needed) {
  if (own_report().host == nullptr) return;
  if (!is_still_needed) return hold_back_now();
  // The newest handler, so it runs before static objects are destroyed.
  std::atexit(hold_back_now);
}

}  // namespace proctor::gtest
