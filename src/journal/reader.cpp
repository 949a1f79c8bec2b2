#include "journal/reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "journal/codec.hpp"
#include "journal/ledger_records.hpp"

namespace proctor::journal {
namespace {

constexpr std::string_view name = "the journal";

template <class T>
void store(const os::Fd& file, std::size_t offset, const T& value) {
  os::write_at(file.get(), {reinterpret_cast<const char*>(&value), sizeof value}, offset, name);
}

template <class Kind, std::size_t... Kinds>
std::optional<Kind> decode(std::string_view bytes, std::index_sequence<Kinds...> /*kinds*/) {
  Decoder decoder{bytes};
  std::uint8_t kind = 0;
  decoder(kind);
  std::optional<Kind> record;
  ((kind == Kinds ? decoder(std::get<Kinds>(record.emplace(std::in_place_index<Kinds>))) : void()),
   ...);
  if (!decoder.is_sound()) record.reset();
  return record;
}

}  // namespace

Reader Reader::create(os::Fd file) {
  store(file, 0, Header{});
  return Reader{std::move(file)};
}

template <class Kind>
std::optional<Kind> Reader::next() {
  if (auto record = parse<Kind>()) return record;
  refill(std::clamp<std::size_t>(offset_, 4U << 10U, 64U << 10U));
  if (auto record = parse<Kind>()) return record;
  if (wanted_ <= unread_.size()) return std::nullopt;
  refill(wanted_);
  return parse<Kind>();
}

template <class Kind>
std::optional<Kind> Reader::parse() {
  Envelope envelope;
  if (unread_.size() >= sizeof envelope) std::memcpy(&envelope, unread_.data(), sizeof envelope);
  at_damage_ = envelope.size != 0;
  wanted_ = 0;
  constexpr auto largest = std::same_as<Kind, Record> ? largest_record : largest_entry;
  if (envelope.size == 0 || envelope.size > largest) return std::nullopt;
  wanted_ = space_for(envelope.size);
  if (wanted_ > unread_.size()) return std::nullopt;

  const std::string_view bytes = unread_.substr(sizeof envelope, envelope.size);
  if (checksum(bytes, offset_) != envelope.checksum) return std::nullopt;
  auto record = decode<Kind>(bytes, std::make_index_sequence<std::variant_size_v<Kind>>{});
  if (record) {
    at_damage_ = false;
    offset_ += wanted_;
    unread_.remove_prefix(wanted_);
  }
  return record;
}

template std::optional<Record> Reader::next();
template std::optional<Entry> Reader::next();

void Reader::refill(std::size_t size) {
  if (buffer_.size() < size) buffer_.resize(size);
  unread_ = {buffer_.data(), os::read_at(file_.get(), {buffer_.data(), size}, offset_, name)};
}

Header Reader::header() const {
  Header header;
  os::read_at(file_.get(), {reinterpret_cast<char*>(&header), sizeof header}, 0, name);
  return header;
}

void Reader::set_drained(std::size_t stream, std::uint64_t bytes, bool taking_more) {
  store(file_, offsetof(Header, drained) + stream * sizeof bytes,
        bytes * 2 + (taking_more ? 1 : 0));
}

void Reader::release_host() { store(file_, offsetof(Header, hold), Hold::released); }

void Reader::allow(std::uint32_t tests) { store(file_, offsetof(Header, allowed), tests); }

void Reader::discard_read_records() {
  constexpr std::uint64_t step = 4U << 20U;
  // The first step holds the header, and the host may still have the last one mapped.
  for (discarded_ = std::max(discarded_, step); discarded_ + 2 * step < offset_;
       discarded_ += step) {
    os::discard_range(file_.get(), discarded_, step);
  }
}

}  // namespace proctor::journal
