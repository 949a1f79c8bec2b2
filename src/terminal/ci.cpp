#include <fmt/format.h>

#include <algorithm>
#include <proctor/ci.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>

#include "terminal/page.hpp"

namespace proctor {
namespace {

bool is_unfit_for_xml(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
}

/// As a reader of XML gets it back, so that a name is the same with and without a TRX between.
std::string as_xml_keeps_it(std::string_view bytes) {
  std::string text;
  for (const char byte : plain_text(bytes)) {
    text += is_unfit_for_xml(byte) ? rendered(XmlText{{&byte, 1}}) : std::string(1, byte);
  }
  return text;
}

std::string with_escapes(std::string_view bytes, std::string_view special,
                         std::string_view percent) {
  std::string text;
  for (const char byte : inert_text(bytes)) {
    if (special.find(byte) == std::string_view::npos) {
      text += byte;
    } else {
      text += byte == '%' ? std::string{percent} : fmt::format("%{:02X}", int{byte});
    }
  }
  return text;
}

}  // namespace

inline namespace PROCTOR_ABI {

std::string inert_text(std::string_view bytes) {
  Page page;
  std::string text = (page << Lines{bytes}).text();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string percent_escaped(std::string_view bytes, std::string_view special) {
  return with_escapes(bytes, special, "%25");
}

// The agent does not decode %25.
std::string azure_escaped(std::string_view bytes) { return with_escapes(bytes, "%;\n", "%AZP25"); }
std::string azure_property(std::string_view bytes) {
  return with_escapes(bytes, "%;]\n", "%AZP25");
}

bool has_plain_azure_name(const Test& test) {
  const std::size_t size = std::max(test.uid.size(), class_of(test).size() + test.name.size());
  constexpr std::size_t spelt_out = sizeof "u001b";
  const bool fits =
      size * spelt_out <= longest_azure_name ||
      (size <= longest_azure_name && std::ranges::none_of(test.uid, is_unfit_for_xml));
  return fits && class_of(test).find(',') == std::string_view::npos;
}

AzureName azure_name(const Test& test) {
  AzureName name{as_xml_keeps_it(class_of(test)), as_xml_keeps_it(test.name)};
  if (has_plain_azure_name(test)) return name;
  name = {fitted_name(name.type, longest_azure_name / 2),
          fitted_name(name.method, longest_azure_name / 2)};
  // Azure ends a class at its first comma.
  std::ranges::replace(name.type, ',', ';');
  return name;
}

}  // namespace PROCTOR_ABI
}  // namespace proctor
