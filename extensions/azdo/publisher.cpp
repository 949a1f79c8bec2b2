#include "publisher.hpp"

#include <fmt/format.h>

#include <proctor/ci.hpp>

#include "models.hpp"

namespace proctor::azdo {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t results_in_a_batch = 1000;

void add_to_batches(std::vector<Batch>& batches, std::size_t place, const RunFacts& facts) {
  if (batches.empty() || batches.back().size() == results_in_a_batch) batches.emplace_back();
  batches.back()[place] = result_model(facts.results[place], facts);
}

std::string describe_loss(const Receipt& receipt, std::size_t results, std::size_t attachments) {
  if (receipt.run == 0) return "publishing";
  std::vector<std::string> lost;
  if (receipt.results < results) {
    lost.push_back(fmt::format("{} of {} results", results - receipt.results, results));
  }
  if (!receipt.is_up_to_date) lost.emplace_back("the retries and labels of some results");
  if (receipt.attachments < attachments) {
    lost.push_back(
        fmt::format("{} of {} attachments", attachments - receipt.attachments, attachments));
  }
  if (!receipt.is_closed) lost.emplace_back("the end of the run");
  return lost.empty() ? "" : fmt::format("publishing {}", fmt::join(lost, ", "));
}

}  // namespace

Publisher::Publisher(std::shared_ptr<Project> project, std::string run_name)
    : project_{std::move(project)},
      run_name_{std::move(run_name)},
      obstacle_{project_->obstacle({"BUILD_BUILDID"})} {}

bool Publisher::open(const RunFacts& facts) {
  try {
    if (obstacle_.empty() && !upload_) upload_.emplace(*project_, new_run(facts, run_name_));
  } catch (const std::system_error& error) {
    obstacle_ = error.what();
  }
  return upload_.has_value();
}

std::vector<Batch> Publisher::take_new_results(const RunFacts& facts) {
  std::vector<Batch> batches;
  for (std::size_t place = sent_.size(); place < facts.results.size(); ++place) {
    add_to_batches(batches, place, facts);
    sent_.push_back(facts.results[place].start);
  }
  last_sent_ = Clock::now();
  return batches;
}

void Publisher::send_if_due(const RunFacts& facts) {
  const std::size_t waiting = facts.results.size() - sent_.size();
  const bool is_due =
      waiting >= results_in_a_batch || (waiting > 0 && Clock::now() - last_sent_ >= 5s);
  if (is_due && open(facts)) upload_->add(take_new_results(facts));
}

std::optional<Omission> Publisher::finish(Run& run) {
  const RunFacts& facts = run.facts();
  const bool is_cancelled = facts.verdict && facts.verdict->code == ExitCode::cancelled;
  Closing closing{.update = finished_run(facts), .time_limit = is_cancelled ? 10s : 300s};
  for (std::size_t place = 0; place < sent_.size(); ++place) {
    const Result& result = facts.results[place];
    if (result.start != sent_[place] ||
        (is_failure(result.outcome) && !result.evidence().labels.empty())) {
      add_to_batches(closing.changed, place, facts);
    }
  }
  if (!open(facts)) return Omission{"publishing", obstacle_};
  closing.last = take_new_results(facts);

  auto [chosen, withheld] = attachments_of(run);
  const std::size_t attachments = chosen.size();
  closing.attachments = std::move(chosen);
  const Receipt receipt = upload_->close(std::move(closing));
  if (receipt.run != 0) {
    run.print(inert_text(fmt::format(
                  "Published {} results: {}/_TestManagement/Runs?runId={}&_a=resultQuery",
                  receipt.results, project_->url(), receipt.run)) +
              "\n");
    if (!withheld.empty()) {
      run.print(inert_text(fmt::format("Not attached: {}", fmt::join(withheld, ", "))) + "\n");
    }
  }
  std::string lost = describe_loss(receipt, facts.results.size(), attachments);
  if (lost.empty()) return std::nullopt;
  return Omission{std::move(lost), receipt.failure};
}

}  // namespace proctor::azdo
