#pragma once

#include <string>
#include <vector>

#include "core/os/paths.hpp"
#include "core/os/process.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::standin {

// A throwaway home with its own broker and stand-in API, for the demo and the tests. Its
// environment is built from scratch, so the client in it can reach no account.
class SealedHome {
 public:
  SealedHome(os::Path cmdq, const os::Path& claude);
  SealedHome(const SealedHome&) = delete;
  SealedHome& operator=(const SealedHome&) = delete;
  ~SealedHome();

  const os::Path& root() const { return directory_.path(); }
  os::Paths paths() const;
  os::Environment& environment() { return environment_; }
  void use_program(os::Path cmdq) { cmdq_ = std::move(cmdq); }

  void set_script(const std::string& json) const;
  os::Path request_log() const { return root() / "requests.jsonl"; }
  os::Path make_project(const std::string& name) const;

  os::Command command(const std::vector<std::string>& arguments) const;
  os::Finished cmdq(const std::vector<std::string>& arguments, std::string_view input = {}) const;

 private:
  os::TemporaryDirectory directory_;
  os::Path cmdq_;
  os::Environment environment_;
  os::Fd api_input_;
  pid_t api_ = 0;
};

}  // namespace cmdq::standin
