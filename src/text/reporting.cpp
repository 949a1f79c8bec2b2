#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

#include "settings/spelling.hpp"

namespace proctor {
namespace {

std::vector<Property> without_empty_values(std::vector<Property> properties) {
  std::erase_if(properties, [](const Property& property) { return property.value.empty(); });
  return properties;
}

std::string unless_zero(std::size_t count) { return count == 0 ? "" : std::to_string(count); }

std::string list_flaky_tests(const RunFacts& facts) {
  std::string text = fmt::format("Flaky tests, which passed on a retry: {}", facts.counts.flaky);
  for (const Result& result : facts.results) {
    if (result.is_flaky()) text.append("\n").append(result.test.uid);
  }
  return text;
}

std::vector<std::uint32_t> first_with_same_id(const std::vector<Guid>& ids) {
  std::vector<std::uint64_t> keys(ids.size());
  // A uid may be a GUID of any kind, so the ids themselves need not be well mixed.
  std::ranges::transform(ids, keys.begin(), [](Guid id) { return XXH3_64bits(&id, sizeof id); });
  return first_occurrences(keys);
}

}  // namespace

inline namespace PROCTOR_ABI {

std::string_view name_of(Outcome outcome) {
  constexpr std::array<std::string_view, 6> names{"passed",  "skipped",   "failed",
                                                  "errored", "cancelled", "timed_out"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "information";
}

std::string message_of(const Result& result) {
  const Evidence& evidence = result.evidence();
  std::string message =
      is_failure(result.outcome) ? describe(evidence.failures) : evidence.skip_reason;
  for (const std::string& label : evidence.labels) message.insert(0, "[" + label + "] ");
  return message;
}

bool has_failed(const RunFacts& facts) {
  return facts.counts.failed > 0 || !facts.verdict || facts.verdict->exit_status != 0;
}

std::vector<Note> notes_for_report(const RunFacts& facts) {
  std::vector<Note> notes;
  if (!facts.incomplete.empty()) {
    const std::size_t not_run = facts.counts.not_run();
    std::string text = "The run is incomplete. " + facts.incomplete;
    if (not_run > 0) text += fmt::format(" Tests not run: {}.", not_run);
    notes.push_back({Severity::error, std::move(text), facts.finish});
  }
  notes.insert(notes.end(), facts.notes.begin(), facts.notes.end());
  if (facts.counts.flaky > 0) {
    notes.push_back({Severity::warning, list_flaky_tests(facts), facts.finish});
  }
  if (facts.verdict && facts.verdict->exit_status != 0) {
    notes.push_back({Severity::error,
                     fmt::format("The run ended with exit code {}.", facts.verdict->exit_status),
                     facts.finish});
  }
  return notes;
}

std::vector<Property> properties_of(const RunFacts& facts) {
  const auto& shard = facts.shard;
  const auto& verdict = facts.verdict;
  const CiBuild ci = facts.ci.value_or(CiBuild{});
  return without_empty_values(
      {{"run-id", facts.id},
       {"start", rendered(Timestamp{facts.start})},
       {"finish", rendered(Timestamp{facts.finish})},
       {"user", facts.user},
       {"configuration", facts.configuration},
       {"shard", shard ? fmt::format("{}/{}", shard->index, shard->count) : ""},
       {"ci-branch", facts.ci && facts.ci->branch.empty() ? "?" : ci.branch},
       {"pull-request", ci.pull_request},
       {"incomplete", facts.incomplete},
       {"not-run", unless_zero(facts.counts.not_run())},
       {"flaky", unless_zero(facts.counts.flaky)},
       {"verdict", verdict ? std::to_string(static_cast<int>(verdict->code)) : ""},
       {"exit-code", verdict ? std::to_string(verdict->exit_status) : ""}});
}

std::vector<Property> properties_of(const Executable& executable) {
  return without_empty_values({{"executable", executable.path.string()},
                               {"executable-name", executable.name},
                               {"framework", executable.framework},
                               {"compiler", executable.compiler},
                               {"architecture", executable.architecture},
                               {"build-id", executable.build_id}});
}

std::vector<std::uint32_t> first_occurrences(const std::vector<std::uint64_t>& keys) {
  // A node for each key, as in the standard maps, would double the time to write a large report.
  constexpr std::uint32_t vacant = UINT32_MAX;
  std::vector<std::uint32_t> slots(std::bit_ceil(keys.size() * 2 + 1), vacant);
  std::vector<std::uint32_t> firsts(keys.size());
  const std::size_t mask = slots.size() - 1;
  for (std::uint32_t index = 0; index < keys.size(); ++index) {
    std::size_t slot = keys[index] & mask;
    while (slots[slot] != vacant && keys[slots[slot]] != keys[index]) slot = (slot + 1) & mask;
    if (slots[slot] == vacant) slots[slot] = index;
    firsts[index] = slots[slot];
  }
  return firsts;
}

TestIds identify_tests(const RunFacts& facts, std::vector<Guid> known) {
  const auto& results = facts.results;
  TestIds tests{.ids = std::move(known), .repeated = std::vector<bool>(results.size())};
  tests.ids.reserve(results.size());
  while (tests.ids.size() < results.size()) {
    tests.ids.push_back(Guid::of_test(results[tests.ids.size()].test.uid));
  }
  auto firsts = first_with_same_id(tests.ids);
  if (facts.executables.size() > 1) {
    for (std::size_t index = 0; index < results.size(); ++index) {
      const Test& test = results[index].test;
      if (test.executable == results[firsts[index]].test.executable) continue;
      const Executable& executable = *test.executable;
      tests.ids[index] =
          Guid::of_test(executable.path.string() + "\n" + executable.name + "\n" + test.uid);
    }
    firsts = first_with_same_id(tests.ids);
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    tests.repeated[index] = firsts[index] != index;
  }
  return tests;
}

std::string fitted_text(std::string text, std::size_t limit) {
  if (text.size() <= limit) return text;
  return abridge(plain_text(text), limit);
}

std::string fitted_name(std::string_view name, std::size_t limit) {
  if (name.size() <= limit) return std::string{name};
  const std::string hash = fmt::format("~{:016x}", XXH3_64bits(name.data(), name.size()));
  return std::string{start_of(plain_text(name), limit - hash.size())} + hash;
}

std::string_view start_of(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return text;
  while (limit > 0 && (static_cast<unsigned char>(text[limit]) & 0xc0U) == 0x80) --limit;
  return text.substr(0, limit);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  std::size_t length = 0;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8U | byte;
    for (bits += 8; bits >= 6; bits -= 6) text[length++] = digits[pending >> (bits - 6) & 63U];
  }
  if (bits > 0) text[length] = digits[pending << (6 - bits) & 63U];
  return text;
}

std::filesystem::path file_name_with(const std::filesystem::path& name, std::string_view addition) {
  constexpr std::size_t longest_file_name = 255;
  const bool keeps_extension = name.extension().string().size() < longest_file_name / 2;
  const std::string end =
      std::string{addition} + (keeps_extension ? name.extension().string() : "");
  const std::string stem = (keeps_extension ? name.stem() : name).string();
  return std::string{start_of(stem, longest_file_name - end.size())} + end;
}

std::string relative_reference(const std::filesystem::path& file,
                               const std::filesystem::path& directory) {
  return file.lexically_normal().lexically_proximate(directory.lexically_normal()).generic_string();
}

std::string_view content_type(const std::filesystem::path& file) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 16> types{{
      {".bmp", "image/bmp"},
      {".csv", "text/csv"},
      {".gif", "image/gif"},
      {".html", "text/html"},
      {".jpeg", "image/jpeg"},
      {".jpg", "image/jpeg"},
      {".json", "application/json"},
      {".log", "text/plain"},
      {".mp4", "video/mp4"},
      {".pdf", "application/pdf"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".txt", "text/plain"},
      {".webp", "image/webp"},
      {".xml", "application/xml"},
      {".zip", "application/zip"},
  }};
  const std::string extension = lower_case(file.extension().string());
  for (const auto& [ending, type] : types) {
    if (ending == extension) return type;
  }
  return "application/octet-stream";
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
