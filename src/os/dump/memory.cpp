#include "os/dump/memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>

#include "os/file.hpp"

namespace proctor::os {
namespace {

/// Removes and returns what precedes the next `separator`, and any spaces after it.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  return field;
}

std::uint64_t hexadecimal(std::string_view digits) {
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

/// `BEGIN-END rwxp OFFSET DEVICE INODE NAME`
MappedRange parse_mapping(std::string_view line) {
  MappedRange mapping;
  mapping.range.begin = hexadecimal(take(line, '-'));
  mapping.range.end = hexadecimal(take(line, ' '));
  const std::string_view access = take(line, ' ');
  mapping.readable = access.at(0) == 'r';
  mapping.writable = access.at(1) == 'w';
  mapping.executable = access.at(2) == 'x';
  mapping.shared = access.at(3) == 's';
  mapping.file_offset = hexadecimal(take(line, ' '));
  take(line, ' ');
  take(line, ' ');
  mapping.name = line;
  return mapping;
}

/// `Label: VALUE`
void parse_measure(std::string_view line, MappedRange& mapping) {
  const std::string_view label = take(line, ':');
  if (label == "VmFlags") {
    while (!line.empty()) {
      const std::string_view flag = take(line, ' ');
      mapping.undumpable |= flag == "dd" || flag == "io" || flag == "pf";
    }
  } else if (!line.starts_with('0')) {
    mapping.has_own_pages |= label == "Anonymous" || label == "Swap" || label == "Private_Hugetlb";
    mapping.has_pages |= mapping.has_own_pages || label == "Rss";
  }
}

std::vector<MappedRange> read_mappings(const std::string& path) {
  const std::string table = read_file(path);
  std::vector<MappedRange> mappings;
  for (std::string_view rest = table; !rest.empty();) {
    const std::string_view line = take(rest, '\n');
    if (line.find(':') > line.find(' ')) {
      mappings.push_back(parse_mapping(line));
    } else if (!mappings.empty()) {
      parse_measure(line, mappings.back());
    }
  }
  return mappings;
}

}  // namespace

std::vector<Range> merge(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  std::vector<Range> merged;
  for (const Range& range : ranges) {
    if (range.end <= range.begin) continue;
    if (merged.empty() || range.begin > merged.back().end) merged.push_back(range);
    merged.back().end = std::max(merged.back().end, range.end);
  }
  return merged;
}

Memory::Memory(int thread) : thread_{thread}, mappings_{read_mappings(proc_path("maps"))} {}

std::string Memory::proc_path(std::string_view name) const {
  return ("/proc/" + std::to_string(thread_) + "/").append(name);
}

std::vector<MappedRange> Memory::measured_mappings() const {
  return read_mappings(proc_path("smaps"));
}

std::span<const MappedRange> Memory::mappings_from(Address address) const {
  const auto is_below = [&](const MappedRange& mapping) { return mapping.range.end <= address; };
  return {std::ranges::partition_point(mappings_, is_below), mappings_.end()};
}

const MappedRange* Memory::mapping_at(Address address) const {
  const auto rest = mappings_from(address);
  return !rest.empty() && rest.front().range.contains(address) ? rest.data() : nullptr;
}

std::size_t Memory::read(Address address, std::span<char> buffer) const {
  const iovec here{.iov_base = buffer.data(), .iov_len = buffer.size()};
  const iovec there{.iov_base = reinterpret_cast<void*>(address), .iov_len = buffer.size()};
  const ssize_t count = ::process_vm_readv(thread_, &here, 1, &there, 1, 0);
  if (count >= 0) return count;
  if (errno != EFAULT) throw_errno("read the memory of process", std::to_string(thread_));
  return 0;
}

std::string Memory::read_string(Address address, std::size_t limit) const {
  std::string text;
  std::array<char, 256> buffer;
  while (text.size() < limit) {
    const std::string_view piece{buffer.data(), read(address + text.size(), buffer)};
    const std::string_view wanted =
        piece.substr(0, std::min(piece.find('\0'), limit - text.size()));
    text += wanted;
    if (wanted.size() < buffer.size()) break;
  }
  return text;
}

}  // namespace proctor::os
