#pragma once

#include "core/language/message.hpp"
#include "core/os/process.hpp"
#include "core/queue/agent.hpp"

namespace cmdq::app {

enum class Role : std::uint8_t {
  person,
  session,  // A tool of a person's own Claude or Codex session.
  run,      // An agent that the queue has started.
};

// Who asks for an operation, and from where.
struct Caller {
  // The role is the one that the environment shows.
  static Caller in(os::Path directory, os::Environment environment);

  Role role = Role::person;
  os::Path directory;  // Empty if it has been deleted.
  os::Environment environment;
  Agent default_agent = Agent::claude;
  // They can answer a question now. A script cannot, and gets the default where there is one.
  bool can_be_asked = false;
  bool is_at_a_prompt = false;  // They see notices at once, and can answer setup/first_use.hpp.
  bool is_remote = false;       // They ask through the web server.
  bool agrees_to_everything = false;  // --yes
  std::vector<Message> consents;      // The consequences that they have been told of, and accepted.

  bool is_person() const { return role == Role::person; }
  bool takes_questions() const { return is_at_a_prompt && !agrees_to_everything; }
  bool is_run() const { return role == Role::run; }
  // An agent must not feed or approve itself. These stop accidents and loops, not a hostile
  // process.
  void require_outside_run() const;
  void require_person() const;
  // For consent to billing, or to runs that nothing checks.
  void require_terminal() const;
  // Throws NeedsConsent unless they have accepted exactly this. The front end then asks, and calls
  // the operation again, so call it before anything is changed or inside the transaction.
  void require_consent(const Message& consequence) const;

  std::optional<std::string> variable(const std::string& name) const;
  std::string search_path() const { return variable("PATH").value_or(""); }
  // What they mean by a path that is relative or begins with ~.
  os::Path path_to(std::string_view typed) const;
  // Their CLAUDE_CONFIG_DIR or CODEX_HOME; empty for the default.
  std::string client_home(Agent agent) const;
  // Inside Claude this lacks what the project's settings put there, since a broker would carry that
  // into every other project.
  os::Environment environment_for_runs() const;
};

}  // namespace cmdq::app
