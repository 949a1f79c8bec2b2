#include <array>
#include <proctor/extension.hpp>

#include "document.hpp"

namespace proctor::ctrf {
namespace {

constexpr Option enabled{
    .name = "report-ctrf", .help = "Write a CTRF JSON report.", .conflicts = "list-tests"};
constexpr Option filename{.name = "report-ctrf-filename",
                          .help = "Name of the report in the results directory.",
                          .takes = Takes::file_name,
                          .fallback = "{asm}_{tfm}_{arch}.ctrf.json",
                          .ending = ".json",
                          .needs = "report-ctrf"};

void attach(Setup& setup, const Settings& settings) {
  if (!settings.boolean(enabled)) return;
  const auto path = settings.report_path(filename);
  setup.report(path, make_report(path.parent_path()));
}

constexpr std::array options{&enabled, &filename};
constexpr Extension extension{.name = "ctrf",
                              .version = PROCTOR_VERSION,
                              .description = "CTRF JSON reports, for dashboards and scripts",
                              .attach = attach,
                              .options = options.data(),
                              .option_count = options.size(),
                              .needs_static_objects = false};

}  // namespace
}  // namespace proctor::ctrf

PROCTOR_EXTENSION(ctrf, proctor::ctrf::extension);
