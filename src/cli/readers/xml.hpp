#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "cli/readers/reading.hpp"

namespace proctor::cli {

using Element = pugi::xml_node;

/// Parses the source into `document` and returns its root, which is that of a TRX or of JUnit.
/// Elements lose their namespace prefixes. Nothing nests deeper than a recursion can follow.
[[nodiscard]] Element parse_xml_report(const Source& source, pugi::xml_document& document);

[[nodiscard]] inline std::string_view attribute(Element element, const char* name) {
  return element.attribute(name).value();
}
/// Its text and CDATA sections, joined.
[[nodiscard]] std::string text_of(Element element);
[[nodiscard]] inline std::size_t offset_of(Element element) {
  return static_cast<std::size_t>(element.offset_debug() - 1);
}

/// The value of an attribute that no verdict depends on: zero if absent, or, with a warning, bad.
template <class Value>
[[nodiscard]] Value measure(Reading& reading, Element element, const char* name,
                            std::optional<Value> (*parse)(std::string_view)) {
  const std::string_view text = attribute(element, name);
  if (text.empty()) return {};
  const std::optional<Value> value = parse(text);
  if (!value) reading.warn_of_value(offset_of(element), name, text);
  return value.value_or(Value{});
}

}  // namespace proctor::cli
