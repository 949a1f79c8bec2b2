#include "deployment.hpp"

#include <proctor/output.hpp>
#include <proctor/reporting.hpp>
#include <proctor/settings.hpp>
#include <system_error>

namespace proctor::trx {

Deployment::Deployment(std::filesystem::path root, std::string_view machine)
    : root_{std::move(root)}, machine_{safe_file_name(plain_text(machine))} {}

std::filesystem::path Deployment::free_name(const std::filesystem::path& folder,
                                            const std::filesystem::path& name) {
  for (int& clash = clashes_[(folder / name).string()];; ++clash) {
    auto candidate = file_name_with(name, clash == 0 ? "" : "_" + std::to_string(clash));
    if (!std::filesystem::exists(folder / candidate)) return candidate;
  }
}

const std::string& Deployment::place(const std::filesystem::path& file,
                                     std::string_view execution) {
  const auto [entry, is_new] = references_.try_emplace({std::string{execution}, file.string()});
  if (!is_new) return entry->second;
  try {
    const auto folder = root_ / "In" / execution / machine_;
    const auto name = free_name(folder, safe_file_name(plain_text(file.filename().string())));
    link_or_copy_file(file, folder / name);
    entry->second = (machine_ / name).generic_string();
  } catch (const std::system_error& error) {
    warnings_.push_back(file.string() + " is not attached to the TRX: " + error.what());
  }
  return entry->second;
}

}  // namespace proctor::trx
