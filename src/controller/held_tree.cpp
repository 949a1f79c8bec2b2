#include "controller/held_tree.hpp"

#include <proctor/output.hpp>

#include "journal/layout.hpp"
#include "os/held_process.hpp"

namespace proctor {

HeldTree::HeldTree(const std::vector<os::Relative>& members) {
  constexpr std::size_t most_processes = 32;
  std::size_t left_out = 0;
  for (const os::Relative& member : members) {
    if (member.has_ended()) continue;
    if (handles_.size() < most_processes) {
      add(member);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) stacks_ += "\n[" + std::to_string(left_out) + " more processes]\n";
  stacks_ = abridge(stacks_, journal::longest_text);
  if (!stacks_.empty()) stacks_.pop_back();
}

void HeldTree::add(const os::Relative& member) {
  Process& process = *handles_.emplace_back(os::examine(member.pid, {}));
  processes_.push_back(&process);
  const std::string heading = "\nProcess " + std::to_string(member.pid) + " (" + member.name + ")";
  try {
    const std::vector<ThreadStack> threads = process.stacks();
    for (const ThreadStack& thread : threads) {
      stacks_ += heading + ", thread " + std::to_string(thread.id);
      if (thread.name != member.name) stacks_ += " (" + thread.name + ")";
      stacks_ += ":\n" + describe(thread.frames, "  ");
    }
    if (handles_.size() == 1 && !threads.empty()) main_stack_ = threads.front().frames;
  } catch (const std::exception& error) {
    stacks_ += heading + " has no stacks: " + error.what() + "\n";
  }
}

}  // namespace proctor
