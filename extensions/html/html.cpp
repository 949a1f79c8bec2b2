#include <array>
#include <proctor/extension.hpp>

#include "document.hpp"

namespace proctor::html {
namespace {

constexpr Option enabled{
    .name = "report-html", .help = "Write an HTML report.", .conflicts = "list-tests"};
constexpr Option filename{.name = "report-html-filename",
                          .help = "Name of the report in the results directory.",
                          .takes = Takes::file_name,
                          .fallback = "{asm}_{tfm}_{arch}.html",
                          .ending = ".html",
                          .needs = "report-html"};

void attach(Setup& setup, const Settings& settings) {
  if (!settings.boolean(enabled)) return;
  const auto path = settings.report_path(filename);
  setup.report(path, std::make_unique<Document>(path.parent_path()));
}

constexpr std::array options{&enabled, &filename};
constexpr Extension extension{.name = "html",
                              .version = PROCTOR_VERSION,
                              .description = "HTML reports, to read in a browser",
                              .attach = attach,
                              .options = options.data(),
                              .option_count = options.size(),
                              .needs_static_objects = false};

}  // namespace
}  // namespace proctor::html

PROCTOR_EXTENSION(html, proctor::html::extension);
