#include "state/text_store.hpp"

#include <system_error>

namespace proctor {
namespace {

constexpr std::string_view name = "the tests' output";
constexpr std::size_t most_in_memory = 1U << 20U;

}  // namespace

StoredText TextStore::add(std::string_view text) {
  if (recent_.size() > most_in_memory && can_spill_) spill();
  const StoredText stored{.offset = spilled_ + recent_.size(),
                          .size = static_cast<std::uint32_t>(text.size())};
  recent_ += text;
  return stored;
}

void TextStore::spill() {
  try {
    if (!file_) {
      file_ = os::create_unnamed_file(directory_.empty() ? os::temporary_directory() : directory_);
    }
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
