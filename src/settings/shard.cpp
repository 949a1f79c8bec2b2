#include "settings/shard.hpp"

#include <fmt/format.h>

#include <proctor/usage_error.hpp>

#include "os/system.hpp"
#include "settings/spelling.hpp"
#include "settings/values.hpp"

namespace proctor {
namespace {

constexpr std::int64_t most_shards = 100'000;

struct ShardVariables {
  const char* index;
  const char* count;
  int first;
};

constexpr ShardVariables services[] = {
    {"SYSTEM_JOBPOSITIONINPHASE", "SYSTEM_TOTALJOBSINPHASE", 1},
    {"CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL", 0},
    {"BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", 0},
    {"CI_NODE_INDEX", "CI_NODE_TOTAL", 1},
};

std::optional<Shard> parse_shard(std::string_view index_text, std::string_view count_text,
                                 int first) {
  const auto index = parse_integer(trimmed(index_text));
  const auto count = parse_integer(trimmed(count_text));
  if (!index || !count || *count < 1 || *count > most_shards || *index < first ||
      *index - first >= *count) {
    return std::nullopt;
  }
  return Shard{static_cast<int>(*index - first + 1), static_cast<int>(*count)};
}

std::optional<Shard> shard_of_ci_job(const Setting& setting) {
  for (const auto& [index, count, first] : services) {
    // A job that is not split has no index, and runs everything.
    if (os::variable(index).empty()) continue;
    if (const auto shard = parse_shard(os::variable(index), os::variable(count), first)) {
      return shard;
    }
    throw UsageError{fmt::format("{}: {} is {} and {} is {}, which name no shard", setting.origin,
                                 index, in_quotes(os::variable(index)), count,
                                 in_quotes(os::variable(count)))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Shard> read_shard(const Setting* setting) {
  if (setting == nullptr) return std::nullopt;
  const std::string_view text = setting->values.front();
  if (same_word(text, "auto")) return shard_of_ci_job(*setting);
  const std::size_t slash = text.find('/');
  if (slash != std::string_view::npos) {
    if (const auto shard = parse_shard(text.substr(0, slash), text.substr(slash + 1), 1)) {
      return shard;
    }
  }
  throw UsageError{
      fmt::format("{}: {} is neither auto nor K/N, with K from 1 to N and N at most {}",
                  setting->origin, in_quotes(text), most_shards)};
}

}  // namespace proctor
