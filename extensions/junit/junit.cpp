#include <array>
#include <proctor/extension.hpp>

#include "document.hpp"

namespace proctor::junit {
namespace {

constexpr Option enabled{
    .name = "report-junit", .help = "Write a JUnit XML report.", .conflicts = "list-tests"};
constexpr Option filename{.name = "report-junit-filename",
                          .help = "Name of the report in the results directory.",
                          .takes = Takes::file_name,
                          .fallback = "{asm}_{tfm}_{arch}.xml",
                          .ending = ".xml",
                          .needs = "report-junit"};

void attach(Setup& setup, const Settings& settings) {
  if (!settings.boolean(enabled)) return;
  const auto path = settings.report_path(filename);
  setup.report(path, make_report(path.parent_path()));
}

constexpr std::array options{&enabled, &filename};
constexpr Extension extension{
    .name = "junit",
    .version = PROCTOR_VERSION,
    .description = "JUnit XML reports, for Jenkins, GitLab and most other CI",
    .attach = attach,
    .options = options.data(),
    .option_count = options.size(),
    .needs_static_objects = false};

}  // namespace
}  // namespace proctor::junit

PROCTOR_EXTENSION(junit, proctor::junit::extension);
