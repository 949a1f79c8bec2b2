#include "host/orders.hpp"

#include <proctor/version.hpp>
#include <stdexcept>

#include "journal/codec.hpp"
#include "os/file.hpp"

namespace proctor {
namespace {

constexpr std::string_view file_name = "orders";
constexpr std::string_view own_version = PROCTOR_VERSION;

}  // namespace

void write_orders(const std::filesystem::path& directory, const Orders& orders) {
  const std::string bytes = journal::encoded(own_version, orders);
  const auto path = directory / file_name;
  os::write_all(os::create_file(path, 0600).get(), bytes, path.native());
}

Orders read_orders(const std::filesystem::path& directory) {
  const auto path = directory / file_name;
  const std::string bytes = os::read_file(path);
  journal::Decoder decoder{bytes};
  std::string version;
  decoder(version);
  if (decoder.is_sound() && version != own_version) {
    throw std::runtime_error{
        "this executable has Proctor " PROCTOR_VERSION ", but its controller has " + version};
  }
  Orders orders;
  decoder(orders);
  if (!decoder.is_sound()) throw std::runtime_error{path.string() + " is damaged"};
  return orders;
}

}  // namespace proctor
