#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace proctor::trx {

struct Guid {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  auto operator<=>(const Guid&) const = default;

  /// Accepts the 36-character form, with or without braces.
  [[nodiscard]] static std::optional<Guid> parse(std::string_view text);
  [[nodiscard]] static Guid random();
  /// The id that MTP gives the test `uid`, so that history carries over.
  [[nodiscard]] static Guid of_test(std::string_view uid);

  /// Another id for each `index`, in the family of a random one.
  [[nodiscard]] Guid sibling(std::uint64_t index) const;
};

/// A GUID in its 36-character form.
class GuidText {
 public:
  explicit GuidText(Guid guid);
  operator std::string_view() const { return {characters_.data(), characters_.size()}; }

 private:
  std::array<char, 36> characters_;
};

}  // namespace proctor::trx
