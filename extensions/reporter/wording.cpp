#include "wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <proctor/ci.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

namespace proctor::reporter {
namespace {

std::string on_one_line(std::string_view text, std::size_t limit) {
  std::string line = inert_text(text);
  std::ranges::replace(line, '\n', ' ');
  return fitted_name(line, limit);
}

}  // namespace

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string url_encoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char byte : text) {
    const bool is_letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
    if (is_letter || std::string_view{"0123456789-._~"}.find(byte) != std::string_view::npos ||
        kept.find(byte) != std::string_view::npos) {
      encoded += byte;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return encoded;
}

std::string duration_text(Duration duration) {
  using namespace std::chrono_literals;
  if (duration < 1s) return fmt::format("{}ms", duration / 1ms);
  const auto seconds = duration / 1s;
  if (duration < 1min) return fmt::format("{}.{:02}s", seconds, duration % 1s / 10ms);
  if (duration < 1h) return fmt::format("{}m {:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h {:02}m {:02}s", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::string subject_of(const RunFacts& facts) {
  const Executable& first = facts.executables.front();
  const auto is_like_first = [&](const Executable& other) {
    return other.name == first.name && other.compiler == first.compiler;
  };
  if (!std::ranges::all_of(facts.executables, is_like_first)) {
    return fmt::format("{} executables", facts.executables.size());
  }
  std::string traits;
  const auto add = [&](std::string_view trait) {
    if (!trait.empty()) traits.append(traits.empty() ? "" : ", ").append(trait);
  };
  add(first.compiler);
  add(facts.configuration);
  if (facts.shard) add(fmt::format("shard {}/{}", facts.shard->index, facts.shard->count));
  return on_one_line(traits.empty() ? first.name : fmt::format("{} ({})", first.name, traits), 200);
}

std::string name_in_run(const Test& test, const RunFacts& facts) {
  std::string name = on_one_line(test.uid, 200);
  if (facts.executables.size() == 1) return name;
  return fmt::format("{} ({})", name, on_one_line(test.executable->name, 100));
}

std::string_view verb_for(const Result& failure) {
  if (failure.outcome == Outcome::timed_out) return "timed out";
  if (failure.outcome == Outcome::cancelled) return "cancelled";
  return failure.outcome == Outcome::errored && !failure.test.is_phase ? "crashed" : "failed";
}

std::string labels_of(const Result& result) {
  std::string text;
  for (const std::string& label : result.evidence().labels) {
    text.append(text.empty() ? "[" : " [").append(label).append("]");
  }
  return on_one_line(text, 200);
}

std::string details_of(const Result& failure, std::size_t limit) {
  const Evidence& evidence = failure.evidence();
  // The place of a lone failure is shown beside it.
  const std::string message =
      inert_text(evidence.failures.size() == 1 ? evidence.failures.front().message
                                               : describe(evidence.failures));
  std::string stack = inert_text(describe(evidence.stack, "  "));
  if (stack.size() > limit / 2) {
    stack.resize(start_of(stack, limit / 2).size());
    stack.resize(std::min(stack.rfind('\n'), stack.size()));
    stack += "\n  ...";
  }
  if (!stack.empty()) stack.insert(0, "\n");
  if (message.empty() && stack.empty()) return "No message was given.";
  // A cut starts a new line, which must be inert too.
  constexpr std::size_t room_for_cut = 80;
  return inert_text(abridge(message, limit - stack.size() - room_for_cut)) + stack;
}

}  // namespace proctor::reporter
