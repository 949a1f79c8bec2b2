#include "support/readers.hpp"

#include <gtest/gtest.h>

#include <pugixml.hpp>
#include <sstream>
#include <stdexcept>

#include "support/trx.hpp"

namespace support {
namespace {

std::string output_of(const Finished& finished) {
  if (finished.exit_code != 0) throw std::runtime_error{testing::PrintToString(finished)};
  return finished.out;
}

/// Each prints the tests that passed, failed and were skipped, then its verdict.
constexpr const char* readers[] = {
    R"sh(parse mstest r.trx | jq -c '[.passed, .failed + .errors, .skipped, .status == "FAIL"]')sh",
    R"sh(parse junit r.xml | jq -c '[.passed, .failed + .errors, .skipped, .status == "FAIL"]')sh",
    R"sh(junit2json r.xml | jq -c '[.testsuite[].testcase[]] |
         map(if .failure or .error then "f" elif .skipped then "s" else "p" end) |
         [(("p", "f", "s") as $kind | map(select(. == $kind)) | length), any(. == "f")]')sh",
    R"sh(jrm merged.xml r.xml >&2 && xmllint --xpath 'concat("[",
         /*/@tests - /*/@failures - /*/@errors - /*/@skipped, ",", /*/@failures + /*/@errors, ",",
         /*/@skipped, ",", /*/@failures + /*/@errors > 0, "]")' merged.xml)sh",
    R"sh(junit-to-ctrf r.xml -o converted.json >&2 &&
         jq -c '.results.summary | [.passed, .failed, .skipped, .failed > 0]' converted.json)sh",
    R"sh(jq -c '.results.summary | [.passed, .failed, .skipped, .failed > 0]' r.json)sh",
    R"sh(jq -c '[.results.tests[].status] | [(("passed", "failed", "skipped") as $kind |
         map(select(. == $kind)) | length), any(. == "failed")]' r.json)sh",
};

/// The schema knows nothing of the few things that later readers want.
void strip_later_additions(const std::filesystem::path& from, const std::filesystem::path& to) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_file(from.c_str()));
  document.document_element().remove_attribute("skipped");
  for (const auto& found : document.select_nodes("//testcase")) {
    found.node().remove_attribute("file");
    found.node().remove_attribute("line");
    found.node().remove_child("properties");
  }
  ASSERT_TRUE(document.save_file(to.c_str()));
}

}  // namespace

Arguments with_reports(Arguments arguments) {
  arguments.insert(arguments.end(), {"--report-trx", "--report-trx-filename=r.trx",
                                     "--report-junit", "--report-junit-filename=r.xml",
                                     "--report-ctrf", "--report-ctrf-filename=r.json"});
  return arguments;
}

std::vector<std::string> jq(const std::filesystem::path& file, const std::string& filter) {
  std::istringstream text{output_of(Command{"jq"}.run({"-rc", filter, file}))};
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> xpath(const std::filesystem::path& file, const std::string& path) {
  pugi::xml_document document;
  const auto parsed = document.load_file(file.c_str());
  if (!parsed) throw std::runtime_error{file.string() + ": " + parsed.description()};
  std::vector<std::string> texts;
  for (const auto& found : document.select_nodes(path.c_str())) {
    texts.emplace_back(found.attribute() ? found.attribute().value() : found.node().child_value());
  }
  return texts;
}

std::string run_readers(const std::filesystem::path& directory, const std::string& script) {
  const std::string prelude = R"sh(set -eo pipefail; cd "$1"; ln -sfn "$2" node_modules
    PATH=$2/.bin:$PATH
    parse() {
      node -p "JSON.stringify(require('test-results-parser').parse({type: '$1', files: ['$2']}))"
    }
  )sh";
  return output_of(Command{"bash"}.run(
      {"-c", prelude + script, "readers", directory, source_directory() / "tests/node_modules"}));
}

void expect_valid_reports(const std::filesystem::path& directory) {
  run_readers(directory, R"sh(xmllint --nonet --noout r.xml
    node --input-type=module -e 'import {validateStrict} from "ctrf"; import fs from "fs";
      validateStrict(JSON.parse(fs.readFileSync("r.json")))')sh");
  if (const char* const schemas = std::getenv("PROCTOR_SCHEMA_DIR")) {
    const auto folder = std::filesystem::absolute(schemas);
    strip_later_additions(directory / "r.xml", directory / "stripped.xml");
    output_of(Command{"xmllint"}.run(
        {"--nonet", "--noout", "--schema", folder / "junit-10.xsd", directory / "stripped.xml"}));
    output_of(Command{"/usr/bin/python3"}.run(
        {"-m", "jsonschema", "-i", directory / "r.json", folder / "ctrf.schema.json"}));
  }
  expect_valid_trx(directory / "r.trx");
}

void expect_every_reader_to_count(const std::filesystem::path& directory, Tally tally) {
  const bool has_failed = tally.failed > 0;
  std::ostringstream expected;
  expected << std::boolalpha << '[' << tally.passed << ',' << tally.failed << ',' << tally.skipped
           << ',' << has_failed << "]\n";
  for (const char* reader : readers)
    EXPECT_EQ(run_readers(directory, reader), expected.str()) << reader;
  const auto verified =
      Command{"/usr/bin/python3"}.run({"-m", "junitparser", "verify", directory / "r.xml"});
  EXPECT_EQ(verified.exit_code, has_failed ? 1 : 0) << verified;
  EXPECT_EQ(verified.err, "");
  EXPECT_EQ(Trx{directory / "r.trx"}.outcome, has_failed ? "Failed" : "Completed");
}

}  // namespace support
