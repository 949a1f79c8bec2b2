#include "host/desk.hpp"

#include <stdexcept>

#include "journal/codec.hpp"

namespace proctor {

Desk::Desk(const std::filesystem::path& directory)
    : file_{os::create_file(directory / "work", 0600)},
      request_{directory / "request"},
      answer_{directory / "answer"} {}

void Desk::hand_over(const Work& work) const {
  os::write_at(file_.get(), journal::encoded(work), 0, "a host's work");
  answer_.ring();
}

Work ask_for_work(const std::filesystem::path& directory) {
  os::Bell::ring(directory / "request");
  os::Bell::await(directory / "answer");
  const std::string bytes = os::read_file(directory / "work");
  journal::Decoder decoder{bytes};
  Work work;
  decoder(work);
  if (!decoder.is_sound()) throw std::runtime_error{(directory / "work").string() + " is damaged"};
  return work;
}

}  // namespace proctor
