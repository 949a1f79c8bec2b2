// Generates testconfig.schema.json and the tables of docs/options.md from the declared options.
// With PROCTOR_UPDATE_GENERATED=1 the tests rewrite those files; otherwise they compare them.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <proctor/output.hpp>

#include "os/file.hpp"
#include "os/system.hpp"
#include "settings/catalog.hpp"
#include "settings/core_options.hpp"
#include "settings/values.hpp"
#include "startup/builder_state.hpp"
#include "support/scratch.hpp"

namespace proctor {
namespace {

using Json = nlohmann::ordered_json;

std::vector<const Extension*> bundled_extensions() {
  Builder builder;
  add_self_registered_extensions(builder);
  return builder.state().extensions;
}

/// JSON Schema's patterns have no flag to ignore case.
std::string in_any_case(std::string_view words) {
  std::string pattern;
  for (const char letter : lower_case(words)) {
    if (letter >= 'a' && letter <= 'z') {
      pattern += fmt::format("[{}{}]", letter, static_cast<char>(letter - 'a' + 'A'));
    } else {
      pattern += letter == '.' ? "\\." : std::string(1, letter);
    }
  }
  return pattern;
}

Json of_type(std::string_view type) { return {{"type", type}}; }

Json text_matching(const std::string& pattern) {
  return {{"type", "string"}, {"pattern", pattern}};
}

/// What the option accepts, besides `null`.
Json forms_of(const Option& option) {
  Json forms = Json::array();
  const bool is_on_or_off = option.takes == Takes::nothing || option.takes == Takes::boolean;
  if (is_on_or_off || !option.bare.empty()) forms.push_back(of_type("boolean"));
  if (!option.choices.empty()) {
    // The list is for completion in editors.
    forms.push_back({{"enum", split(option.choices, "|")}});
    forms.push_back(text_matching(fmt::format("^({})$", in_any_case(option.choices))));
  }
  switch (option.takes) {
    case Takes::nothing:
    case Takes::boolean:
      forms.push_back({{"$ref", "#/definitions/onOrOff"}});
      break;
    case Takes::choice:
      break;
    case Takes::integer:
      forms.push_back(
          {{"type", "integer"}, {"minimum", option.minimum}, {"maximum", option.maximum}});
      forms.push_back(text_matching("^-?[0-9]+$"));
      if (!option.choices.empty()) forms.push_back({{"const", option.choices}});
      break;
    case Takes::number:
      forms.push_back(
          {{"type", "number"}, {"exclusiveMinimum", option.minimum}, {"maximum", option.maximum}});
      forms.push_back(text_matching("^[0-9]+(\\.[0-9]+)?$"));
      break;
    case Takes::integer_or_duration:
      forms.push_back({{"type", "integer"}, {"minimum", option.minimum}});
      forms.push_back(text_matching("^[0-9]+$"));
      [[fallthrough]];
    case Takes::duration:
      forms.push_back(text_matching("^[0-9]+(\\.[0-9]+)? *[A-Za-z]+$"));
      if (option.unit_is_optional) {
        forms.push_back(of_type("number"));
        forms.push_back(text_matching("^[0-9]+(\\.[0-9]+)?$"));
      }
      break;
    case Takes::file_name:
      forms.push_back(text_matching(in_any_case(option.ending) + "$"));
      break;
    case Takes::texts:
      forms.push_back({{"type", "array"}, {"items", {{"$ref", "#/definitions/text"}}}});
      [[fallthrough]];
    case Takes::text:
    case Takes::path:
      forms.push_back({{"$ref", "#/definitions/text"}});
      break;
  }
  return forms;
}

std::string schema() {
  Json schema = Json::parse(R"({
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "Proctor's testconfig.json",
    "description": "Generated from the declared options. Proctor itself reads keys in any letter case.",
    "type": "object",
    "allOf": [{"$ref": "#/definitions/settings"}],
    "properties": {
      "profiles": {
        "description": "Named sets of settings, chosen by --profile or PROCTOR_PROFILE.",
        "type": "object",
        "additionalProperties": {"$ref": "#/definitions/settings"}}},
    "definitions": {
      "text": {"type": ["string", "number", "boolean"], "minLength": 1},
      "onOrOff": {"enum": ["on", "off", "true", "false", "enable", "disable", "1", "0", 1, 0]},
      "settings": {
        "type": "object",
        "properties": {
          "environmentVariables": {
            "description": "Variables for the tests.",
            "type": "object",
            "propertyNames": {"pattern": "^[^=]+$"},
            "additionalProperties": {"type": ["string", "number", "boolean", "null"]}},
          "tests": {
            "description": "Settings for some tests. Later entries win.",
            "type": "array",
            "items": {
              "type": "object",
              "required": ["match"],
              "additionalProperties": false,
              "properties": {
                "match": {"description": "Patterns as in --gtest_filter.", "type": "string"},
                "timeout": {"description": "A time with a unit, such as 2m.", "type": "string"},
                "retries": {"type": "integer", "minimum": 0},
                "isolation": {"enum": ["none", "suite", "test"]},
                "locks": {
                  "description": "Tests that share a lock never overlap.",
                  "type": ["array", "string"],
                  "items": {"type": "string"}},
                "exclusive": {"description": "The test runs alone.", "type": "boolean"}}}},
          "platformOptions": {
            "type": "object",
            "properties": {
              "resultDirectory": {
                "description": "The results directory, unless results-directory is given.",
                "type": "string"},
              "currentWorkingDirectory": {
                "description": "The directory that holds the default TestResults.",
                "type": "string"}}},
          "commandLineOptions": {
            "description": "Options, without their dashes.",
            "type": "object",
            "additionalProperties": false}}}}})");
  Json& members =
      schema["definitions"]["settings"]["properties"]["commandLineOptions"]["properties"];
  const Catalog catalog{bundled_extensions()};
  for (const Option* option : catalog.options()) {
    if (option->command_line_only) continue;
    Json& member = members[std::string{option->name}];
    member["description"] = option->help;
    if (!option->fallback.empty()) member["default"] = option->fallback;
    member["anyOf"] = forms_of(*option);
    member["anyOf"].push_back(of_type("null"));
  }
  return schema.dump(2) + "\n";
}

std::string table(std::string_view title, std::span<const Option* const> members) {
  std::string text = fmt::format("\n### {}\n\n| Option | Meaning |\n|---|---|\n", title);
  for (const Option* option : members) {
    std::string meaning{option->help};
    const auto mention = [&meaning](std::string_view verb, std::string_view names) {
      if (names.empty()) return;
      meaning += fmt::format(" {} `--{}`.", verb, fmt::join(split(names, "|"), "` or `--"));
    };
    if (!option->fallback.empty()) meaning += fmt::format(" Default: `{}`.", option->fallback);
    mention("Needs", option->needs);
    mention("Not with", option->conflicts);
    if (!option->variable.empty()) meaning += fmt::format(" Variable: `{}`.", option->variable);
    if (option->command_line_only) meaning += " Not in a config file.";
    const std::string usage = fmt::format("--{} {}", option->name, value_syntax(*option));
    text += fmt::format("| `{}` | {} |\n", fmt::join(split(trimmed(usage), "|"), "\\|"), meaning);
  }
  return text;
}

std::string tables() {
  std::string text;
  for (const auto& [title, members] : options::groups) text += table(title, members);
  for (const Extension* extension : bundled_extensions()) {
    text += table(fmt::format("Extension `{}`", extension->name), options_of(*extension));
  }
  return text;
}

std::filesystem::path source(std::string_view name) { return support::source_directory() / name; }

void expect_current(const std::filesystem::path& path, const std::string& content) {
  ASSERT_FALSE(bundled_extensions().empty()) << "link the bundled extensions";
  if (os::variable("PROCTOR_UPDATE_GENERATED") == "1") {
    replace_file(path, [&content](Output& output) { output << content; });
  }
  EXPECT_EQ(os::read_file(path), content) << "Run this test with PROCTOR_UPDATE_GENERATED=1.";
}

TEST(GeneratedFiles, TheSchemaIsCurrent) {
  expect_current(source("testconfig.schema.json"), schema());
}

TEST(GeneratedFiles, TheOptionTablesAreCurrent) {
  std::string page = os::read_file(source("docs/options.md"));
  const std::size_t start = page.find('\n', page.find("<!-- Generated"));
  const std::size_t end = page.find("\n<!-- End of the generated part");
  ASSERT_LE(start, end);
  ASSERT_NE(end, std::string::npos);
  page.replace(start, end - start, "\n" + tables());
  expect_current(source("docs/options.md"), page);
}

}  // namespace
}  // namespace proctor
