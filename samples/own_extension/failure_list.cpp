// An extension with an option of its own: --failure-list FILE names each failure on a line.
#include <proctor/extension.hpp>
#include <proctor/output.hpp>

namespace {

constexpr proctor::Option list_file{.name = "failure-list",
                                    .help = "Write the uid of each failure to this file.",
                                    .takes = proctor::Takes::path};

class FailureList : public proctor::Report {
 public:
  // Also called while the tests run, so that the file is there whatever happens to them.
  void write(const proctor::Run& run, proctor::Output& output) override {
    for (const proctor::Result& result : run.facts().results) {
      if (proctor::is_failure(result.outcome)) output << result.test.uid << "\n";
    }
  }
};

void attach(proctor::Setup& setup, const proctor::Settings& settings) {
  if (!settings.has(list_file)) return;
  setup.report(settings.text(list_file), std::make_unique<FailureList>());
}

constexpr const proctor::Option* options[] = {&list_file};
constexpr proctor::Extension extension{.name = "failure-list",
                                       .version = "1.0",
                                       .description = "Lists the tests that failed.",
                                       .attach = attach,
                                       .options = options,
                                       .option_count = std::size(options),
                                       .needs_static_objects = false};

}  // namespace

PROCTOR_EXTENSION(failure_list, extension);
