#include "os/dump/contents.hpp"

#include <algorithm>

#include "os/dump/loader_data.hpp"
#include "os/file.hpp"

namespace proctor::os {
namespace {

constexpr std::uint64_t kibibyte = 1024;
constexpr std::uint64_t largest_stack = 1024 * kibibyte;
constexpr std::uint64_t other_stacks_budget = 1024 * kibibyte;
constexpr std::uint64_t globals_budget = 1024 * kibibyte;
/// A function may keep data this far below the stack pointer.
constexpr std::uint64_t red_zone = 128;
/// Untouched memory of at least this size is left out, and not merely a hole in the file.
constexpr std::uint64_t smallest_gap = 256 * kibibyte;
/// Only sanitizers reserve this much. They also mark it as not to be dumped, unless told not to.
constexpr std::uint64_t smallest_shadow = std::uint64_t{1} << 40;

/// The innermost `limit` bytes of a stack.
Range stack_of(const Memory& memory, const Registers& registers, std::uint64_t limit) {
  const Address pointer = stack_pointer(registers);
  // After an overflow the pointer is in the guard below the stack.
  for (const MappedRange& mapping : memory.mappings_from(pointer)) {
    if (!mapping.writable) continue;
    const Address begin = std::max(mapping.range.begin, pointer - red_zone);
    return {begin, std::min(mapping.range.end, begin + limit)};
  }
  return {};
}

void add_stacks(const Snapshot& snapshot, std::span<const Backtrace> backtraces,
                std::vector<Range>& ranges) {
  const std::uint64_t share = other_stacks_budget / snapshot.threads.size();
  for (const StoppedThread& thread : snapshot.threads) {
    if (!thread.registers) continue;
    const bool is_first = &thread == snapshot.threads.data();
    ranges.push_back(
        stack_of(snapshot.memory, *thread.registers, is_first ? largest_stack : share));
    ranges.push_back(thread_descriptor(*thread.registers));
  }
  // Where a stack was cut, these still lead from frame to frame.
  constexpr std::uint64_t block = 128;
  for (const Backtrace& backtrace : backtraces) {
    for (const Address link : backtrace.links) {
      ranges.push_back({link / block * block, (link + sizeof link + block - 1) / block * block});
    }
  }
}

/// The variables of the executable and the libraries, as far as they fit.
void add_globals(const Memory& memory, std::vector<Range>& ranges) {
  std::uint64_t budget = globals_budget;
  for (const Range range : global_variables(memory)) {
    if (range.size() > budget) continue;
    budget -= range.size();
    ranges.push_back(range);
  }
}

bool is_wanted(const MappedRange& mapping, DumpType type) {
  if (!mapping.readable || mapping.undumpable || mapping.range.size() >= smallest_shadow) {
    return false;
  }
  return type == DumpType::full || mapping.has_own_pages || !mapping.is_file();
}

/// Asks the kernel which pages exist, because reading the others would take as long as real ones.
void add_touched_pages(const Fd& page_map, Range range, std::vector<Range>& ranges) {
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
  const std::uint64_t page = page_size();
  std::vector<std::uint64_t> entries;
  const std::size_t first = ranges.size();
  for (Address at = range.begin; at < range.end;) {
    entries.assign(std::min<std::uint64_t>((range.end - at) / page, 1 << 16), 0);
    read_at(page_map.get(), {reinterpret_cast<char*>(entries.data()), entries.size() * sizeof at},
            at / page * sizeof at, "the page map");
    for (const std::uint64_t entry : entries) {
      if ((entry & present_or_swapped) != 0) {
        if (ranges.size() == first || at - ranges.back().end >= smallest_gap) {
          ranges.push_back({at, at});
        }
        ranges.back().end = at + page;
      }
      at += page;
    }
  }
}

/// Returns the mappings in which what was not added is known to be zero.
std::vector<Range> add_memory(const Memory& memory, DumpType type, std::vector<Range>& ranges) {
  const Fd page_map = open_to_read(memory.proc_path("pagemap"));
  std::vector<Range> zeroed;
  for (const MappedRange& mapping : memory.measured_mappings()) {
    if (!is_wanted(mapping, type)) continue;
    if (mapping.has_pages) add_touched_pages(page_map, mapping.range, ranges);
    if (!mapping.is_file() && !mapping.shared) zeroed.push_back(mapping.range);
  }
  return zeroed;
}

/// Adds the parts of `range` that can be read, a segment for each mapping.
void add_segments(const Memory& memory, Range range, bool stored, std::vector<Segment>& segments) {
  for (const MappedRange& mapping : memory.mappings_from(range.begin)) {
    if (mapping.range.begin >= range.end) break;
    const Range part{std::max(range.begin, mapping.range.begin),
                     std::min(range.end, mapping.range.end)};
    if (mapping.readable && part.begin < part.end) segments.push_back({part, &mapping, stored});
  }
}

/// Both are sorted and do not overlap themselves.
std::vector<Range> subtract(const std::vector<Range>& from, const std::vector<Range>& taken) {
  std::vector<Range> rest;
  for (Range range : from) {
    auto cut = std::ranges::partition_point(taken, [&](Range it) { return it.end <= range.begin; });
    for (; cut != taken.end() && cut->begin < range.end; ++cut) {
      if (cut->begin > range.begin) rest.push_back({range.begin, cut->begin});
      range.begin = cut->end;
    }
    if (range.begin < range.end) rest.push_back(range);
  }
  return rest;
}

}  // namespace

std::vector<Segment> choose_contents(const Snapshot& snapshot, DumpType type,
                                     std::span<const Backtrace> backtraces) {
  const Memory& memory = snapshot.memory;
  std::vector<Range> stored = loader_data(memory);
  std::vector<Range> zeroed;
  add_stacks(snapshot, backtraces, stored);
  if (type == DumpType::mini) add_globals(memory, stored);
  if (type == DumpType::heap || type == DumpType::full) zeroed = add_memory(memory, type, stored);
  stored = merge(std::move(stored));

  std::vector<Segment> segments;
  for (const Range range : stored) add_segments(memory, range, true, segments);
  for (const Range range : subtract(zeroed, stored)) add_segments(memory, range, false, segments);
  std::ranges::sort(segments, {}, [](const Segment& segment) { return segment.range.begin; });
  return segments;
}

}  // namespace proctor::os
