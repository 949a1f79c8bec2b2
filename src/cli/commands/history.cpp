#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/history/queries.hpp"
#include "cli/printing.hpp"

namespace proctor::cli {
namespace {

struct HistoryArguments {
  Query query;
  bool wants_json = false;
  std::size_t most = 20;
  std::string uid;
  std::vector<std::string> reports;

  void print(const Table& table, std::string_view absence) const {
    if (wants_json) return print_json(table);
    if (table.rows.empty())
      return print_line(fmt::format("{} in the last {}.", absence, counted(query.days, "day")));
    print_aligned(table);
  }
};

void declare_shared_options(CLI::App& command, HistoryArguments& arguments) {
  Query& query = arguments.query;
  command.add_option("--history", query.file, "The history file.")->type_name("FILE")->required();
  command.add_option("--history-days", query.days, "How many days of runs count.")
      ->option_text("N (14)")
      ->check(CLI::Range(1, history::most_days));
  command.add_option("--executable", query.choice.executable,
                     "Only runs of this executable; for import, the one that the reports are of.");
  command.add_option("--configuration", query.choice.configuration, "Likewise, a configuration.");
  command.add_option("--branch", query.choice.branch, "Likewise, a branch in CI.")
      ->transform([](const std::string& branch) {
        // CI services name it so, and runs are recorded without.
        constexpr std::string_view branches = "refs/heads/";
        return branch.substr(branch.starts_with(branches) ? branches.size() : 0);
      });
  command.add_flag("--json", arguments.wants_json, "Print JSON instead of a table.");
}

}  // namespace

void add_history_command(CLI::App& app) {
  const auto given = std::make_shared<HistoryArguments>();
  CLI::App& command = *app.add_subcommand("history", "Query a history file, or add reports to it.");
  declare_shared_options(command, *given);
  command.require_subcommand(1);
  const auto add = [&](const char* name, const char* help, std::function<void()> act) {
    return command.add_subcommand(name, help)
        ->fallthrough()
        ->footer("It takes the options of `proctor history` too, and needs --history FILE.")
        ->callback(std::move(act));
  };

  add("flaky", "List the tests that show flakiness.",
      [given] { given->print(flaky_tests(given->query), "No test shows flakiness"); });
  add("slow", "List the tests that usually take longest.",
      [given] { given->print(slowest_tests(given->query, given->most), "No test has passed"); })
      ->add_option("--top", given->most, "How many to list.")
      ->option_text("N (20)")
      ->check(CLI::Range(1, INT32_MAX));
  add("show", "List the runs of one test.",
      [given] { given->print(runs_of_test(given->query, given->uid), given->uid + " has no run"); })
      ->add_option("UID", given->uid, "The test, such as Suite.Name.")
      ->required();
  add("import", "Add the runs of reports, under their own dates. None is added twice.",
      [given] {
        const auto [runs, added] = import_reports({given->reports.begin(), given->reports.end()},
                                                  given->query.file, given->query.choice);
        if (given->wants_json)
          return print_line(fmt::format(R"({{"runs": {}, "added": {}}})", runs, added));
        print_line(fmt::format("Read {} and added {}.", counted(runs, "run"),
                               counted(added, "new result")));
      })
      ->add_option("REPORT", given->reports, "Whatever `proctor merge` reads.")
      ->type_name("PATH")
      ->required();
}

}  // namespace proctor::cli
