#pragma once

// Fixed-layout encoding: integers as they are, little-endian; text and lists after a 32-bit count;
// a struct as the members that its `fields` names, in order.

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace proctor::journal {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

/// Specialised for a type that cannot have a member `fields`.
template <class T>
struct Fields {
  static void of(auto& self, auto& visit) { T::fields(self, visit); }
};

/// Walks values and hands their bytes to `Put`.
template <class Put>
class Encoder {
 public:
  explicit Encoder(Put put) : put_{put} {}

  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (Scalar<T>) {
      put_(&value, sizeof value);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      add(static_cast<std::uint32_t>(value.size()));
      if (!value.empty()) put_(value.data(), value.size());
    } else if constexpr (List<T>) {
      add(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) add(item);
    } else {
      Fields<T>::of(value, *this);
    }
  }

  Put put_;
};

template <class... Values>
[[nodiscard]] std::string encoded(const Values&... values) {
  std::string bytes;
  Encoder{[&](const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }}(values...);
  return bytes;
}

/// Reads values from bytes that may hold anything. Views point into those bytes.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_{bytes} {}

  template <class... Values>
  void operator()(Values&... values) {
    (take(values), ...);
  }

  [[nodiscard]] bool is_sound() const { return sound_; }

 private:
  std::string_view take_bytes(std::size_t size) {
    sound_ = sound_ && size <= bytes_.size();
    if (!sound_) return {};
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T take_scalar() {
    T value{};
    const std::string_view bytes = take_bytes(sizeof value);
    if (sound_) std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  template <class T>
  void take(T& value) {
    if constexpr (std::same_as<T, bool>) {
      value = take_scalar<std::uint8_t>() != 0;
    } else if constexpr (Scalar<T>) {
      value = take_scalar<T>();
    } else if constexpr (std::convertible_to<T, std::string_view>) {
      value = take_bytes(take_scalar<std::uint32_t>());
    } else if constexpr (List<T>) {
      for (auto count = take_scalar<std::uint32_t>(); count > 0 && sound_; --count) {
        take(value.emplace_back());
      }
    } else {
      Fields<T>::of(value, *this);
    }
  }

  std::string_view bytes_;
  bool sound_ = true;
};

}  // namespace proctor::journal
