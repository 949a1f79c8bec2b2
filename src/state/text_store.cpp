#include "state/text_store.hpp"

#include <system_error>

#include "journal/layout.hpp"
#include "journal/ledger_records.hpp"

namespace proctor {
namespace {

constexpr std::string_view name = "the tests' output";
constexpr std::size_t most_in_memory = 1U << 20U;

}  // namespace

void TextStore::keep_in_ledger(os::Fd file) {
  file_ = std::move(file);
  is_ledger_ = true;
  recent_ = journal::start_of_file(journal::ledger_magic);
}

void TextStore::add_entry(std::string_view entry) {
  journal::append_record(recent_, spilled_, entry);
}

void TextStore::flush() {
  if (can_spill_) spill();
  try {
    // Also after a failed write: this is how a reader knows that entries are missing.
    os::write_at(file_.get(), journal::encoded(std::uint64_t{spilled_ + recent_.size()}),
                 offsetof(journal::Header, end), name);
  } catch (const std::system_error&) {
    can_spill_ = false;
  }
}

void TextStore::adopt(os::Fd ledger, std::uint64_t size) {
  file_ = std::move(ledger);
  spilled_ = size;
  can_spill_ = false;
}

StoredText TextStore::add(std::string_view text) {
  if (recent_.size() > most_in_memory && can_spill_) spill();
  StoredText stored{.offset = spilled_ + recent_.size(),
                    .size = static_cast<std::uint32_t>(text.size())};
  if (is_ledger_) {
    const std::string entry = journal::entry<journal::TextKept>(text);
    stored.offset += sizeof(journal::Envelope) + entry.size() - text.size();
    add_entry(entry);
  } else {
    recent_ += text;
  }
  return stored;
}

void TextStore::spill() {
  try {
    if (!file_) file_ = os::create_unnamed_file(os::temporary_directory());
    os::write_at(file_.get(), recent_, spilled_, name);
    spilled_ += recent_.size();
    recent_.clear();
  } catch (const std::system_error&) {
    can_spill_ = false;  // On a full disk, memory is the only place left for the evidence.
  }
}

std::string TextStore::read(StoredText text) const {
  if (text.size == 0) return {};
  if (text.offset >= spilled_) return recent_.substr(text.offset - spilled_, text.size);
  std::string bytes(text.size, '\0');
  bytes.resize(os::read_at(file_.get(), bytes, text.offset, name));
  return bytes;
}

}  // namespace proctor
