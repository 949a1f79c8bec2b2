#include <algorithm>
#include <proctor/extension.hpp>

#include "startup/builder_state.hpp"

namespace proctor {
namespace {

constinit Registration* first_registration = nullptr;

/// Each shared library of tests that links Proctor brings a copy of every extension.
bool is_copy(const Extension& one, const Extension& other) {
  return one.name == other.name && one.version == other.version &&
         one.description == other.description && one.option_count == other.option_count;
}

}  // namespace

inline namespace PROCTOR_ABI {

void register_extension(Registration& registration) noexcept {
  // By name, so that nothing depends on the order of linking.
  Registration** link = &first_registration;
  while (*link != nullptr && (*link)->extension->name < registration.extension->name) {
    link = &(*link)->next;
  }
  if (*link != nullptr && is_copy(*(*link)->extension, *registration.extension)) return;
  registration.next = *link;
  *link = &registration;
}

}  // namespace PROCTOR_ABI

Builder::Builder() noexcept : state_{std::make_unique<State>().release()} {}

Builder::~Builder() { delete state_; }

void Builder::add(const Extension& extension) noexcept {
  auto& extensions = state_->extensions;
  if (std::ranges::find(extensions, &extension) == extensions.end()) {
    extensions.push_back(&extension);
  }
}

void add_self_registered_extensions(Builder& builder) noexcept {
  for (const Registration* link = first_registration; link != nullptr; link = link->next) {
    builder.add(*link->extension);
  }
}

}  // namespace proctor
