#include "cli/readers/xml.hpp"

#include <fmt/format.h>

#include "settings/spelling.hpp"

namespace proctor::cli {
namespace {

std::string_view local_name(Element element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

bool is_report_root(std::string_view name) {
  return name == "TestRun" || name == "testsuites" || name == "testsuite";
}

bool is_cut_report_root(std::string_view name) {
  return std::string_view{"TestRun"}.starts_with(name) ||
         std::string_view{"testsuites"}.starts_with(name);
}

class Normaliser final : public pugi::xml_tree_walker {
 public:
  explicit Normaliser(const Source& source) : source_{source} {}

  bool for_each(Element& node) override {
    constexpr int deepest = 200;
    if (node.type() != pugi::node_element) return true;
    if (depth() >= deepest) {
      throw InputError{
          source_.at(offset_of(node), fmt::format("elements nest more than {} deep", deepest))};
    }
    if (const auto name = local_name(node); name.data() != node.name()) {
      node.set_name(std::string{name}.c_str());
    }
    return true;
  }

 private:
  const Source& source_;
};

/// pugixml passes over these, and each could hide a failure.
void refuse_hidden_content(const Source& source, const pugi::xml_document& document) {
  for (const Element node : document.children()) {
    if (node.type() == pugi::node_element && node != document.document_element()) {
      throw InputError{
          source.at(offset_of(node), "a second root element; a file holds one report")};
    }
    if (node.type() == pugi::node_doctype &&
        std::string_view{node.value()}.find_first_of("[\"'") != std::string_view::npos) {
      throw InputError{source.at(source.text().rfind("<!DOCTYPE", node.offset_debug()),
                                 "a DOCTYPE that declares entities or names a DTD is not read")};
    }
  }
}

}  // namespace

Element parse_xml_report(const Source& source, pugi::xml_document& document) {
  const pugi::xml_parse_result parsed = document.load_buffer(
      source.text().data(), source.text().size(),
      pugi::parse_default | pugi::parse_doctype | pugi::parse_ws_pcdata_single);
  const Element root = document.document_element();
  const std::string_view name = local_name(root);
  if (!is_report_root(name) && (parsed || !is_cut_report_root(name))) {
    const std::string message = source.at(
        offset_of(root), fmt::format("<{}> starts no TRX, JUnit or GoogleTest report", name));
    // Results under another root must not be passed over.
    if (source.text().find("<testcase") != std::string_view::npos) throw InputError{message};
    throw NotAReport{message};
  }
  if (const std::size_t nul = source.text().find('\0'); nul != std::string_view::npos) {
    throw InputError{source.at(nul, "a NUL byte")};
  }
  if (!parsed) {
    const auto offset = static_cast<std::size_t>(parsed.offset);
    const bool is_cut = source.text().find('>', offset + 1) == std::string_view::npos;
    throw InputError{source.at(offset, fmt::format("invalid XML: {}{}", parsed.description(),
                                                   is_cut ? "; is the file cut short?" : ""))};
  }
  refuse_hidden_content(source, document);
  Normaliser normaliser{source};
  document.traverse(normaliser);
  return root;
}

std::string text_of(Element element) {
  std::string text;
  for (const Element part : element.children()) text += part.value();
  return text;
}

}  // namespace proctor::cli
