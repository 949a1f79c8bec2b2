#include "host/attach.hpp"

#include <cerrno>
#include <cstdio>
#include <proctor/attach.hpp>
#include <proctor/output.hpp>
#include <proctor/reporting.hpp>
#include <vector>

#include "host/recording.hpp"
#include "os/copy.hpp"
#include "os/system.hpp"

namespace proctor {
namespace {

/// A file on its way to the results directory.
struct Parcel {
  std::string source;
  os::RegularFile file{};
  std::string trouble{};  ///< Why there is no file.
};

constinit std::atomic<Host::State*> attaching_host = nullptr;
constinit std::mutex early_mutex;
/// Attached before there was a host. A forked host inherits them; an executed one makes its own.
constinit std::vector<Parcel>* early_parcels = nullptr;

/// The same name, as far as every report, file system and artifact store can hold it.
std::filesystem::path portable_name(const std::filesystem::path& source) {
  constexpr std::string_view refused = R"("<>|:*?\[])";
  std::string name = source.filename().string();
  for (char& letter : name) {
    if (static_cast<unsigned char>(letter) < ' ' || refused.find(letter) != std::string::npos) {
      letter = '_';
    }
  }
  return file_name_with(plain_text(name), {});
}

/// Each file has a folder to itself, so that it keeps its name and no two hosts meet.
std::filesystem::path create_own_folder(const std::filesystem::path& parent) {
  static constinit std::atomic<std::uint64_t> count = 0;
  std::filesystem::create_directories(parent);
  while (true) {
    auto folder = parent / (std::to_string(os::process_id()) + "-" + std::to_string(++count));
    if (std::filesystem::create_directory(folder)) return folder;
  }
}

/// Returns the copy's path from the results directory.
std::string store(const Parcel& parcel, const std::filesystem::path& run_folder) {
  const auto folder = create_own_folder(run_folder);
  const auto copy = folder / portable_name(parcel.source);
  try {
    os::copy_contents(parcel.file.fd.get(), os::create_file(copy, parcel.file.mode | 0600U).get(),
                      copy.native());
  } catch (const std::exception&) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
    throw;
  }
  return relative_reference(copy, run_folder.parent_path().parent_path());
}

void deliver(Host::State& host, Parcel parcel) {
  if (host.orders.lists_only) return;
  if (!host.records()) {
    std::fprintf(stderr,
                 "proctor: %s is not attached: a process that a test forked cannot attach\n",
                 parcel.source.c_str());
    return;
  }
  std::string path;
  try {
    if (parcel.trouble.empty()) path = store(parcel, host.orders.attachment_folder);
  } catch (const std::exception& error) {
    parcel.trouble = error.what();
  }
  constexpr std::size_t longest = 8U << 10U;
  const std::string source = abridge(parcel.source, longest);
  const std::string trouble = abridge(parcel.trouble, longest);
  record(host, [&](journal::Writer& writer) {
    writer.append(journal::FileAttached{source, path, trouble});
  });
}

/// Without a host, the results directory is unknown, so the copy waits in a file without a name.
Parcel pack(std::string_view path, bool must_wait) {
  Parcel parcel{.source = std::string{path}};
  try {
    if (path.find('\0') != std::string_view::npos) throw std::runtime_error{"its name holds a NUL"};
    parcel.file = os::open_regular_file(parcel.source);
    if (must_wait) {
      os::Fd copy = os::create_unnamed_file(os::temporary_directory());
      os::copy_contents(parcel.file.fd.get(), copy.get(), "a temporary copy");
      parcel.file.fd = std::move(copy);
    }
  } catch (const std::exception& error) {
    parcel.trouble = error.what();
  }
  return parcel;
}

/// Returns false if there is a host by now.
bool keep_for_host(std::string_view path) {
  const std::scoped_lock lock{early_mutex};
  if (attaching_host != nullptr) return false;
  if (early_parcels == nullptr) early_parcels = new std::vector<Parcel>;
  early_parcels->push_back(pack(path, true));
  return true;
}

}  // namespace

void begin_attaching(Host::State& host) {
  const std::scoped_lock lock{early_mutex};
  attaching_host = &host;
  if (early_parcels == nullptr) return;
  for (Parcel& parcel : *early_parcels) deliver(host, std::move(parcel));
  early_parcels->clear();
}

void attach(std::string_view path) noexcept {
  const int saved_errno = errno;
  try {
    if (attaching_host != nullptr || !keep_for_host(path))
      deliver(*attaching_host, pack(path, false));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "proctor: a file is not attached: %s\n", error.what());
  }
  errno = saved_errno;
}

}  // namespace proctor
