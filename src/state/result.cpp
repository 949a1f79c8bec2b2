#include <fmt/format.h>

#include <algorithm>
#include <proctor/result.hpp>

namespace proctor {
inline namespace PROCTOR_ABI {

const Evidence& Result::evidence() const {
  // Never destroyed: an in-process run is finished after the static destructors.
  static const Evidence* const none = new Evidence{};
  return evidence_ ? *evidence_ : *none;
}

Evidence& Result::edit_evidence() {
  if (!evidence_) evidence_ = std::make_unique<Evidence>();
  return *evidence_;
}

void set_property(std::vector<Property>& properties, Property property) {
  for (Property& earlier : properties) {
    if (earlier.key != property.key) continue;
    earlier = std::move(property);
    return;
  }
  properties.push_back(std::move(property));
}

std::string openable_path(const std::filesystem::path& file, const Executable* executable) {
  std::error_code unreadable;
  if (executable == nullptr || file.is_absolute() || exists(file, unreadable)) return file;
  for (auto folder = executable->path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_regular_file(folder / file, unreadable)) return (folder / file).lexically_normal();
  }
  return file;
}

std::string describe(const std::vector<Failure>& failures) {
  std::string text;
  for (const Failure& failure : failures) {
    if (!text.empty()) text += "\n\n";
    if (!failure.file.empty()) text += fmt::format("{}:{}\n", failure.file, failure.line);
    text += failure.message;
  }
  return text;
}

std::string describe(const std::vector<Frame>& stack, std::string_view indent,
                     std::string_view before_line) {
  std::string text;
  for (auto next = stack.begin(); next != stack.end();) {
    const Frame& frame = *next;
    const auto same = next;
    next = std::find_if(next, stack.end(), [&](const Frame& other) {
      return other.function != frame.function || other.line != frame.line ||
             (frame.line == 0 && other.address != frame.address);
    });
    text.append(indent).append(frame.function.starts_with('[') ? "" : "at ");
    text += frame.function.empty() ? fmt::format("{:#x}", frame.address) : frame.function;
    if (frame.inlined) text += " [inlined]";
    if (!frame.file.empty()) {
      text += fmt::format(" in {}:{}{}", frame.file, before_line, frame.line);
    } else if (!frame.module.empty()) {
      text += fmt::format(" in {}", frame.module);
      if (frame.function.empty()) text += fmt::format("+{:#x}", frame.offset);
    }
    text += '\n';
    if (const auto more = next - same - 1; more > 0) {
      text +=
          fmt::format("{}[the same frame {} more time{}]\n", indent, more, more == 1 ? "" : "s");
    }
  }
  return text;
}

std::string unquoted_stack(const Evidence& evidence, std::string_view indent) {
  if (evidence.stack.empty()) return {};
  const std::string quoted = describe(evidence.stack, "  ");
  const bool is_quoted = std::ranges::any_of(evidence.failures, [&](const Failure& failure) {
    return (failure.message + '\n').find(quoted) != std::string::npos;
  });
  return is_quoted ? "" : describe(evidence.stack, indent);
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
