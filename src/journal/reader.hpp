#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "journal/layout.hpp"
#include "journal/records.hpp"
#include "os/file.hpp"

namespace proctor::journal {

/// The controller's end of a journal. It never maps the file and trusts none of it: a test can
/// scribble on it or truncate it.
class Reader {
 public:
  /// Starts a journal in the empty `file`.
  [[nodiscard]] static Reader create(os::Fd file);
  explicit Reader(os::Fd file) : file_{std::move(file)} {}

  /// The next record, or nothing if no whole one is there yet. Its views last until the next call.
  /// `Kind` is `Entry` for a ledger.
  template <class Kind = Record>
  [[nodiscard]] std::optional<Kind> next();
  /// Whether `next` last stopped at bytes that are no record. While the host lives, they may be a
  /// record that is being written.
  [[nodiscard]] bool is_at_damage() const { return at_damage_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  [[nodiscard]] Header header() const;
  void set_drained(std::size_t stream, std::uint64_t bytes, bool taking_more);
  void release_host();
  void allow(std::uint32_t tests);
  /// Frees the storage of the records that have been read.
  void discard_read_records();

  [[nodiscard]] const os::Fd& file() const { return file_; }

 private:
  template <class Kind>
  [[nodiscard]] std::optional<Kind> parse();
  void refill(std::size_t size);

  os::Fd file_;
  std::uint64_t offset_ = first_record;
  std::uint64_t discarded_ = 0;
  std::string buffer_;
  std::string_view unread_;  ///< The part of `buffer_` from `offset_` on.
  std::size_t wanted_ = 0;
  bool at_damage_ = false;
};

}  // namespace proctor::journal
