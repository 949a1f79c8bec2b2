#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "service.hpp"

namespace proctor::azdo {

/// Results by their places in the run, each as the text of a JSON object.
using Batch = std::map<std::size_t, std::string>;

struct Attachment {
  std::optional<std::size_t> result{};  ///< Nothing for one of the run.
  std::string name{};
  std::string_view type = "GeneralAttachment";
  std::filesystem::path file{};
  std::string text{};  ///< In place of a file.
};

/// All that is sent once the run has its verdict.
struct Closing {
  std::vector<Batch> last{};
  std::vector<Batch> changed{};  ///< Results that were sent before they were final.
  std::vector<Attachment> attachments{};
  Json update{};
  std::chrono::seconds time_limit{};
};

struct Receipt {
  std::int64_t run = 0;  ///< 0 if none was created.
  std::size_t results = 0;
  std::size_t attachments = 0;
  bool is_closed = false;
  bool is_up_to_date = true;
  std::string failure{};  ///< The last cause for which something was lost.
};

/// Sends one test run from a thread of its own, so that a slow service holds up no test.
class Upload {
 public:
  /// `run` describes the run to create.
  Upload(Project& project, Json run);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  void add(std::vector<Batch> batches);
  /// Waits until all is sent or given up.
  [[nodiscard]] Receipt close(Closing closing);

 private:
  struct Pending {
    Batch batch;
    bool may_have_arrived = false;
  };

  void work();
  /// Returns false if the service failed as a whole, and not just one request.
  bool attempt(const std::function<void()>& step);
  void create_run();
  void send_pending();
  void send(Pending& pending);
  bool take_ids(const Batch& batch, const Json& items);
  void send_closing(bool is_reachable);
  void update(const Batch& batch);
  void attach(const Attachment& attachment);
  [[nodiscard]] std::string run_path() const { return "runs/" + std::to_string(receipt_.run); }

  Service service_;

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::vector<Batch> inbox_;
  std::optional<Closing> closing_;

  // The worker's alone.
  Json run_;
  std::deque<Pending> pending_;
  std::size_t added_ = 0;
  std::map<std::size_t, std::int64_t> ids_;
  bool is_hopeless_ = false;
  Receipt receipt_;

  std::thread worker_{&Upload::work, this};
};

}  // namespace proctor::azdo
