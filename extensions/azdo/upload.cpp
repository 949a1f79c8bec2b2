#include "upload.hpp"

#include <fmt/format.h>

#include <fstream>
#include <proctor/reporting.hpp>
#include <sstream>
#include <utility>

namespace proctor::azdo {
namespace {

using Fault = ServiceError::Kind;

std::string content_of(const Attachment& attachment) {
  if (attachment.file.empty()) return attachment.text;
  const std::ifstream file{attachment.file, std::ios::binary};
  if (!file) throw ServiceError{Fault::rejected, "cannot read " + attachment.file.string()};
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::string list_of(const Batch& batch) {
  std::string text = "[";
  for (const auto& [place, result] : batch) text.append(text.size() > 1 ? "," : "").append(result);
  return text + "]";
}

}  // namespace

Upload::Upload(Project& project, Json run) : service_{project}, run_(std::move(run)) {}

Upload::~Upload() {
  if (worker_.joinable()) std::ignore = close({.update = {{"state", "Aborted"}}});
}

void Upload::add(std::vector<Batch> batches) {
  const std::lock_guard lock{mutex_};
  std::ranges::move(batches, std::back_inserter(inbox_));
  has_news_.notify_one();
}

Receipt Upload::close(Closing closing) {
  service_.set_deadline(Clock::now() + closing.time_limit);
  {
    const std::lock_guard lock{mutex_};
    std::ranges::move(closing.last, std::back_inserter(inbox_));
    closing_ = std::move(closing);
    has_news_.notify_one();
  }
  worker_.join();
  return receipt_;
}

void Upload::work() {
  for (bool is_last = false; !is_last;) {
    {
      std::unique_lock lock{mutex_};
      has_news_.wait(lock, [&] { return !inbox_.empty() || closing_; });
      for (Batch& batch : std::exchange(inbox_, {})) {
        added_ += batch.size();
        pending_.push_back({std::move(batch)});
      }
      is_last = closing_.has_value();
    }
    // What a passing outage holds back is tried again with the next batch.
    const bool is_reachable = !is_hopeless_ && attempt([&] { send_pending(); });
    if (is_last && receipt_.run != 0) send_closing(is_reachable);
  }
}

bool Upload::attempt(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const ServiceError& error) {
    receipt_.failure = error.what();
    if (error.kind == Fault::rejected && receipt_.run != 0) return true;
    // A second request for a run could make two.
    const bool may_yet_be_created = receipt_.run == 0 && error.kind == Fault::timed_out;
    is_hopeless_ =
        error.kind == Fault::denied || error.kind == Fault::rejected || may_yet_be_created;
  } catch (const std::exception& error) {
    receipt_.failure = error.what();
    is_hopeless_ = true;
  }
  return false;
}

void Upload::create_run() {
  receipt_.run = id_in(service_.call({.method = "POST", .path = "runs", .body = run_.dump()}).json);
  if (receipt_.run == 0) throw ServiceError{Fault::denied, "the service's reply names no run"};
}

void Upload::send_pending() {
  if (receipt_.run == 0) create_run();
  for (; !pending_.empty(); pending_.pop_front()) {
    try {
      send(pending_.front());
    } catch (const ServiceError& error) {
      // A batch that the service will never take must not block the others.
      if (error.kind != Fault::rejected) throw;
      receipt_.failure = error.what();
    }
  }
}

void Upload::send(Pending& pending) {
  const std::string path = run_path() + "/results";
  for (int tries = 1;; ++tries) {
    // Results are listed in the order of their arrival, so a look shows whether to send them again.
    if (pending.may_have_arrived) {
      const auto query = fmt::format("$top={}&$skip={}", pending.batch.size(), receipt_.results);
      if (take_ids(pending.batch, service_.call({.path = path, .query = query}).items())) return;
    }
    try {
      const Answer answer = service_.call({.method = "POST",
                                           .path = path,
                                           .body = list_of(pending.batch),
                                           .is_repeatable = false,
                                           .time_limit = std::chrono::seconds{30}});
      if (take_ids(pending.batch, answer.items())) return;
      throw ServiceError{Fault::denied, "the service did not confirm every result"};
    } catch (const ServiceError& error) {
      pending.may_have_arrived |= error.kind == Fault::broke_off || error.kind == Fault::timed_out;
      if (error.kind != Fault::broke_off || tries == 3) throw;
    }
  }
}

bool Upload::take_ids(const Batch& batch, const Json& items) {
  if (items.size() != batch.size()) return false;
  // By position: the reply need not repeat the names.
  auto item = items.begin();
  for (const auto& [place, result] : batch) ids_[place] = id_in(*item++);
  receipt_.results += batch.size();
  return true;
}

void Upload::send_closing(bool is_reachable) {
  for (const Batch& batch : closing_->changed) {
    bool is_done = false;
    is_reachable = is_reachable && attempt([&] {
                     update(batch);
                     is_done = true;
                   });
    receipt_.is_up_to_date = receipt_.is_up_to_date && is_done;
  }
  for (const Attachment& attachment : closing_->attachments) {
    is_reachable = is_reachable && attempt([&] { attach(attachment); });
  }
  if (is_hopeless_) return;

  // A run that lacks results must not look like a whole one.
  if (receipt_.results != added_ || !receipt_.is_up_to_date) closing_->update["state"] = "Aborted";
  service_.set_deadline(Clock::now() + std::chrono::seconds{is_reachable ? 60 : 5});
  attempt([&] {
    service_.call({.method = "PATCH", .path = run_path(), .body = closing_->update.dump()});
    receipt_.is_closed = true;
  });
}

void Upload::update(const Batch& batch) {
  Batch known;
  for (const auto& [place, result] : batch) {
    if (!ids_.contains(place)) continue;
    known[place] = fmt::format(R"({{"id":{},{})", ids_[place], std::string_view{result}.substr(1));
  }
  if (known.empty()) return;
  service_.call({.method = "PATCH", .path = run_path() + "/results", .body = list_of(known)});
}

void Upload::attach(const Attachment& attachment) {
  std::string path = run_path();
  if (attachment.result) {
    if (!ids_.contains(*attachment.result)) return;
    path += fmt::format("/results/{}", ids_[*attachment.result]);
  }
  const Json body{{"attachmentType", attachment.type},
                  {"fileName", attachment.name},
                  {"stream", base64(content_of(attachment))}};
  constexpr std::size_t bytes_a_second = 1U << 20U;
  Call call{.method = "POST", .path = path + "/attachments", .body = body.dump()};
  call.time_limit += std::chrono::seconds{call.body.size() / bytes_a_second};
  service_.call(call);
  ++receipt_.attachments;
}

}  // namespace proctor::azdo
