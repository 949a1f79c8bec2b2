#pragma once

#include <proctor/output.hpp>
#include <proctor/run.hpp>
#include <string>
#include <vector>

#include "guid.hpp"

namespace proctor::trx {

/// A file of the run, copied to where readers look for it.
struct Attachment {
  std::string producer;
  std::string reference;
};

/// What a TRX holds beyond the facts of the run. It stays the same from one refresh to the next.
struct Identity {
  Guid run_id;
  Guid family;  ///< The settings' id, from which each execution's derives.
  std::string run_name;
  std::string deployment_root;
  std::vector<Attachment> attachments;
  std::vector<Guid> test_ids;  ///< One for each of the run's results, as far as they are final.
};

void write_document(const Run& run, const Identity& identity, Output& output);

}  // namespace proctor::trx
