#pragma once

#include <map>

#include "core/audit/commands.hpp"

namespace cmdq::audit {

enum class Role : std::uint8_t {
  code,
  test,
  check,            // A script, a manifest or a runner's settings.
  code_with_tests,  // As Rust keeps them in one file.
};

// A change, sorted by what its files are for. It refers to both of its arguments.
struct Review {
  Review(const Change& reviewed, const Check& check, const Conventions& table);

  Role role_of(const std::string& name) const;
  // The tests and the check's own files among those that have changed.
  std::vector<std::string> files() const;

  const Change& change;
  const Conventions& conventions;
  Commands commands_before;
  Commands commands_after;

 private:
  std::map<std::string, Role> roles_;  // Of the changed files.
};

// A Rust file is its code, and then the module with its tests.
struct Halves {
  std::string code;
  std::string tests;
};

Halves halves_of(const Content& content);

}  // namespace cmdq::audit
