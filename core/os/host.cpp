#include "core/os/host.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/os/platform.hpp"

namespace cmdq::os {
namespace {

constexpr std::size_t max_record_bytes = 512;

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

// The record is one line: the boot's id, a space and the name.
Host parse_record(const std::string& record) {
  const std::string line = record.substr(0, record.find('\n'));
  const std::size_t space = std::min(line.find(' '), line.size());
  return {.name = line.substr(std::min(space + 1, line.size())), .boot = line.substr(0, space)};
}

[[noreturn]] void refuse(const Paths& paths, const Host& owner) {
  throw Refusal(message("other_machine",
                        "{} belongs to the machine {}, and using it from two would damage it. Run "
                        "cmdq there, or set CMDQ_HOME to a directory for this machine. To move the "
                        "queue here, run `cmdq stop` there and then delete {}.",
                        paths.state_dir.string(), owner.name, paths.host().string()));
}

}  // namespace

bool is_another_machines(const Host& owner, const Host& here, StateDirectory directory) {
  if (owner.boot == here.boot) {
    return false;
  }
  // A broker on this machine would have recorded this boot. Without a broker the other machine may
  // still have runs and terminals, and some network file systems do not share locks at all.
  return directory.has_broker || (directory.is_on_network && owner.name != here.name);
}

void claim_for_this_machine(const Paths& paths) {
  const Host here{.name = host_name(), .boot = boot_id()};
  const std::string record = here.boot + ' ' + here.name + '\n';
  if (read_file(paths.host(), max_record_bytes) == record) {
    return;
  }
  const Fd file = lock_file(paths.host());
  const std::string recorded = read_up_to(file.get(), max_record_bytes);
  const Host owner = recorded.empty() ? here : parse_record(recorded);
  // A broker that looked at its own lock would lose it. One that holds the lock has recorded this
  // boot or, if an upgrade has just taken it over, may have recorded nothing.
  if (owner.boot != here.boot &&
      is_another_machines(owner, here,
                          {.is_on_network = is_on_network(paths.state_dir),
                           .has_broker = lock_holder(paths.broker_lock()).has_value()})) {
    refuse(paths, owner);
  }
  // It is written in place, which needs no free space.
  if (::pwrite(file.get(), record.data(), record.size(), 0) < 0 ||
      ::ftruncate(file.get(), static_cast<off_t>(record.size())) != 0) {
    fail("write", paths.host());
  }
}

}  // namespace cmdq::os
