#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <proctor/version.hpp>
#include <string_view>

namespace proctor {
inline namespace PROCTOR_ABI {

struct Guid {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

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

}  // namespace PROCTOR_ABI
}  // namespace proctor
