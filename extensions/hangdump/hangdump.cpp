#include <fmt/format.h>

#include <array>
#include <proctor/dumps.hpp>
#include <proctor/extension.hpp>
#include <proctor/output.hpp>
#include <system_error>

namespace proctor::hangdump {
namespace {

constexpr std::string_view name = "hangdump";

constexpr Option enabled{
    .name = name,
    .help = "If a test exceeds its time limit, write a dump of each of its processes.",
};
constexpr Option timeout{
    .name = "hangdump-timeout",
    .help = "A time limit for every test and fixture. A number is in milliseconds.",
    .takes = Takes::integer_or_duration,
    .fallback = "30m",
    .minimum = 1,
    .maximum = 4294967294,
    .needs = name,
};
constexpr Option type{
    .name = "hangdump-type",
    .help = "What a dump holds. Mini and Triage hold stacks; Heap and Full add memory.",
    .takes = Takes::choice,
    .choices = "Mini|Heap|Triage|Full|None",
    .fallback = "Mini",
    .needs = name,
};
constexpr Option type_if_supported{
    .name = "hangdump-type-if-supported",
    .help = "The same as --hangdump-type, on a system that supports that type.",
    .takes = Takes::choice,
    .choices = type.choices,
    .needs = name,
    .conflicts = type.name,
};
constexpr Option filename{
    .name = "hangdump-filename",
    .help = "Name of a dump in the results directory, as for --crashdump-filename.",
    .takes = Takes::file_name,
    .fallback = "{pname}_{pid}_hang.dmp",
    .needs = name,
};

class HangLimit final : public Policy {
 public:
  explicit HangLimit(Duration limit) : limit_{limit} {}
  [[nodiscard]] std::optional<Duration> time_limit() const override { return limit_; }

 private:
  Duration limit_;
};

class HangObserver final : public Observer {
 public:
  explicit HangObserver(Settings settings) : settings_{std::move(settings)} {}

  void on(const Event& event, Run& run) override {
    if (std::holds_alternative<RunStarted>(event)) run.require(Need::output);
    const auto* const hung = std::get_if<HostHung>(&event);
    if (hung == nullptr || hung->processes.empty()) return;
    if (!allows_another_dump(hangs_++, settings_, run)) return;

    keep_log(*hung, run);
    const std::string_view choice =
        settings_.text(settings_.has(type_if_supported) ? type_if_supported : type);
    if (choice == "None") return;
    // The test's own process first, in case the cap leaves room for only some.
    for (Process* process : hung->processes) {
      const Artifact dump{.path = path_of(*process, *hung, run),
                          .description = "hang dump",
                          .producer = std::string{name}};
      if (keep_dump(*process, dump_type(choice), dump, settings_, run)) {
        hung->evidence.attachments.push_back(dump);
      }
    }
  }

 private:
  [[nodiscard]] std::filesystem::path path_of(const Process& process, const HostHung& hung,
                                              const Run& run) const {
    return dump_path(settings_.text(filename), process.id(), settings_, run.facts(),
                     &process == hung.processes.front() ? "" : process.name());
  }

  /// Names the test, for whoever has only the files.
  void keep_log(const HostHung& hung, Run& run) const {
    const std::filesystem::path pattern{settings_.text(filename)};
    const auto path = dump_path(std::filesystem::path{pattern}.replace_extension(".log").native(),
                                hung.processes.front()->id(), settings_, run.facts());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(hung.limit).count();
    try {
      replace_file(path, [&](Output& output) {
        output << fmt::format("[{:02}:{:02}:{:02}] {}\n", seconds / 3600, seconds / 60 % 60,
                              seconds % 60, plain_text(hung.uid));
      });
    } catch (const std::system_error& error) {
      return run.add_note(Severity::warning,
                          fmt::format("No hang log could be written: {}.", error.what()));
    }
    run.add_artifact({.path = path, .description = "hang log", .producer = std::string{name}});
  }

  Settings settings_;
  std::size_t hangs_ = 0;
};

void attach(Setup& setup, const Settings& settings) {
  if (!settings.has(enabled)) return;
  setup.judge(std::make_unique<HangLimit>(
      settings.duration(timeout).value_or(std::chrono::milliseconds{})));
  setup.observe(std::make_unique<HangObserver>(settings));
}

constexpr std::array options{&enabled, &timeout, &type, &type_if_supported, &filename};
constexpr Extension extension{
    .name = name,
    .version = PROCTOR_VERSION,
    .description = "Dumps of a test's processes when it hangs.",
    .attach = attach,
    .options = options.data(),
    .option_count = options.size(),
    .needs_static_objects = false,
};

}  // namespace
}  // namespace proctor::hangdump

PROCTOR_EXTENSION(hangdump, proctor::hangdump::extension);
