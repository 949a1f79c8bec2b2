#include "cli/history/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/printing.hpp"

namespace proctor::cli {

void print_aligned(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::string_view heading = table.columns[column].heading;
    std::size_t width = 0;
    for (const auto& row : table.rows) width = std::max(width, row[column].text.size());
    if (width == 0 || heading.empty()) continue;
    width = std::max(width, heading.size());
    lines[0] += fmt::format("{:{}}  ", heading, width);
    for (std::size_t line = 1; const auto& row : table.rows) {
      lines[line++] += fmt::format("{:{}}  ", row[column].text, width);
    }
  }
  for (std::string& line : lines) {
    std::ranges::replace(line, '\n', ' ');
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

void print_json(const Table& table) {
  std::string text = "[";
  for (const auto& row : table.rows) {
    text += &row == table.rows.data() ? "\n  {" : ",\n  {";
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += fmt::format("{}\"{}\": {}", column == 0 ? "" : ", ", table.columns[column].key,
                          row[column].json);
    }
    text += '}';
  }
  text += table.rows.empty() ? "]\n" : "\n]\n";
  // Azure and GitHub obey `##` anywhere in a line.
  for (std::size_t at = 0; (at = text.find("##", at)) != std::string::npos;) {
    text.replace(at, 1, "\\u0023");
  }
  print_as_is(text);
}

}  // namespace proctor::cli
