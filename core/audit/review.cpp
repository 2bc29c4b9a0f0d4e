#include "core/audit/review.hpp"

#include <algorithm>

#include "core/text/text.hpp"

namespace cmdq::audit {

Review::Review(const Change& reviewed, const Check& check, const Conventions& table)
    : change(reviewed),
      conventions(table),
      commands_before(commands_of(check, change.reader(&FileChange::before))),
      commands_after(commands_of(check, change.reader(&FileChange::after))) {
  for (const FileChange& file : change.files) {
    Role role = role_of(file.name);
    if (role == Role::code && language_of(file.name) == Language::rust &&
        halves_of(file.before).tests != halves_of(file.after).tests) {
      role = Role::code_with_tests;
    }
    roles_.emplace(file.name, role);
  }
}

Role Review::role_of(const std::string& name) const {
  if (const auto known = roles_.find(name); known != roles_.end()) {
    return known->second;
  }
  if (conventions.is_path_of(Sign::dependencies, name)) {
    return Role::code;
  }
  if (conventions.is_path_of(Sign::check_file, name)) {
    return Role::check;
  }
  if (conventions.is_path_of(Sign::test_file, name) ||
      conventions.is_path_of(Sign::test_folder, name)) {
    return Role::test;
  }
  // A script that the check runs may as well be the program under test, so its name must tell.
  static const Patterns checking{"*test*", "*check*", "*verify*", "*spec*", "*lint*", "ci", "ci.*"};
  const auto is_run = [&](const Step& step) { return text::contains(step.command, name); };
  const bool is_part_of_check =
      commands_before.files.contains(name) || std::ranges::any_of(commands_before.steps, is_run);
  const bool is_named_so = checking.match_path(text::lower(name), false) ||
                           name.starts_with("ci/") || name.starts_with(".ci/");
  return is_part_of_check && is_named_so ? Role::test : Role::code;
}

std::vector<std::string> Review::files() const {
  std::vector<std::string> names;
  for (const auto& [name, role] : roles_) {
    if (role != Role::code) {
      names.push_back(name);
    }
  }
  return names;
}

Halves halves_of(const Content& content) {
  const std::string whole = content.value_or("");
  for (std::size_t at = whole.find("#[cfg("); at != std::string::npos;
       at = whole.find("#[cfg(", at + 1)) {
    static const Patterns module{"#[cfg(*test*)]*mod *{*", "#[cfg(*)]*mod test*{*"};
    const std::string head = whole.substr(at, whole.find_first_of("{;", at) - at + 1);
    if ((at == 0 || whole[at - 1] == '\n') && module.match(squeezed(head))) {
      const std::size_t end = std::min(whole.find("\n}", at), whole.size() - 2) + 2;
      return {whole.substr(0, at) + whole.substr(end), whole.substr(at, end - at) + '\n'};
    }
  }
  return {whole, ""};
}

}  // namespace cmdq::audit
