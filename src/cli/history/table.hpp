#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace proctor::cli {

struct Column {
  std::string_view heading;  ///< Empty to leave it out of the table.
  std::string_view key;      ///< Its name in JSON.
};

struct Cell {
  std::string text;
  std::string json;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows{};
};

/// Leaves out the columns that are empty.
void print_aligned(const Table& table);
/// An array with an object for each row.
void print_json(const Table& table);

}  // namespace proctor::cli
