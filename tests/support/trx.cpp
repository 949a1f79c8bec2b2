#include "support/trx.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <pugixml.hpp>
#include <stdexcept>
#include <unordered_map>

namespace support {
namespace {

TrxResult read_result(pugi::xml_node node, pugi::xml_node definition) {
  const auto output = node.child("Output");
  TrxResult result{.name = node.attribute("testName").value(),
                   .test_id = node.attribute("testId").value(),
                   .outcome = node.attribute("outcome").value(),
                   .message = output.child("ErrorInfo").child_value("Message"),
                   .stack = output.child("ErrorInfo").child_value("StackTrace"),
                   .out = output.child_value("StdOut"),
                   .err = output.child_value("StdErr"),
                   .class_name = definition.child("TestMethod").attribute("className").value(),
                   .method = definition.attribute("name").value(),
                   .properties = {}};
  for (const auto property : definition.child("Properties")) {
    result.properties[property.child_value("Key")] = property.child_value("Value");
  }
  if (const auto owner = definition.child("Owners").child("Owner")) {
    result.properties["Owner"] = owner.attribute("name").value();
  }
  if (const auto priority = definition.attribute("priority")) {
    result.properties["Priority"] = priority.value();
  }
  return result;
}

}  // namespace

Trx::Trx(std::filesystem::path file) : path{std::move(file)} {
  pugi::xml_document document;
  const auto parsed =
      document.load_file(path.c_str(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!parsed) throw std::runtime_error{path.string() + ": " + parsed.description()};
  const auto run = document.child("TestRun");
  id = run.attribute("id").value();

  std::unordered_map<std::string_view, pugi::xml_node> defined;
  for (const auto definition : run.child("TestDefinitions")) {
    defined[definition.attribute("id").value()] = definition;
    ++definitions;
  }
  for (const auto node : run.child("Results")) {
    results.push_back(read_result(node, defined.at(node.attribute("testId").value())));
  }

  const auto summary = run.child("ResultSummary");
  outcome = summary.attribute("outcome").value();
  output = summary.child("Output").child_value("StdOut");
  for (const auto note : summary.child("RunInfos")) notes.append(note.child_value("Text")) += '\n';
  const std::string root =
      run.child("TestSettings").child("Deployment").attribute("runDeploymentRoot").value();
  for (const auto link : summary.select_nodes(".//A")) {
    attachments.push_back(path.parent_path() / root / "In" / link.node().attribute("href").value());
  }

  const auto count = [&](const char* name) {
    return summary.child("Counters").attribute(name).as_ullong();
  };
  if (count("total") != results.size() || count("passed") != names_with("Passed").size() ||
      count("failed") != names_with("Failed").size() ||
      count("notExecuted") != names_with("NotExecuted").size()) {
    throw std::runtime_error{path.string() + ": the counters disagree with the results"};
  }
}

const TrxResult& Trx::at(std::string_view name) const {
  const auto found = std::ranges::find(results, name, &TrxResult::name);
  if (found == results.end()) {
    throw std::runtime_error{"no result " + std::string{name} + " among " +
                             testing::PrintToString(names())};
  }
  return *found;
}

std::vector<std::string> Trx::names() const { return names_with({}); }

std::vector<std::string> Trx::names_with(std::string_view wanted_outcome) const {
  std::vector<std::string> found;
  for (const TrxResult& result : results) {
    if (wanted_outcome.empty() || result.outcome == wanted_outcome) found.push_back(result.name);
  }
  return found;
}

void expect_valid_trx(const std::filesystem::path& file) {
  const char* const schemas = std::getenv("PROCTOR_SCHEMA_DIR");
  Arguments arguments{"--nonet", "--noout", file};
  if (schemas != nullptr) {
    arguments.insert(arguments.end(),
                     {"--schema", std::filesystem::absolute(schemas) / "vstst.xsd"});
  }
  const Finished check = Command{"xmllint"}.run(arguments);
  EXPECT_EQ(check.exit_code, 0) << check;
  if (schemas == nullptr)
    GTEST_SKIP() << "PROCTOR_SCHEMA_DIR is not set, so vstst.xsd was not applied";
}

}  // namespace support
