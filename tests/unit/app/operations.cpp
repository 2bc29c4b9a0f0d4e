#include "tests/unit/app/operations.hpp"

#include <cstdlib>

#include "api/shapes.hpp"
#include "core/store/store.hpp"

namespace cmdq::test {
namespace {

void become(const os::Environment& environment) {
  for (const auto& [name, value] : os::current_environment()) {
    ::unsetenv(name.c_str());
  }
  for (const auto& [name, value] : environment) {
    ::setenv(name.c_str(), value.c_str(), 1);
  }
}

}  // namespace

Operations::Operations() {
  std::filesystem::create_directory(path("bin"));
  for (const char* client : {"bin/claude", "bin/codex"}) {
    std::filesystem::create_symlink("/usr/bin/false", path(client));
  }
  caller = app::Caller::in(home_.path(),
                           {{"HOME", home_.path()}, {"PATH", path("bin") + ":/usr/bin:/bin"}});
  // The clients' files are looked for under the process's own HOME.
  become(caller.environment);
  store::Store(paths()).save(Switches{.stopped = true});
}

Operations::~Operations() {
  become(outer_environment_);
}

Json Operations::call(std::string_view name, const Json& request) {
  notices_.clear();
  app::Context context(paths(), caller, [this](const Message& each) { notices_.push_back(each); });
  Json result = api::call_operation(context, name, request);
  EXPECT_EQ(
      api::misfit(result,
                  std::ranges::find(api::all_operations(), name, &api::Operation::name)->result),
      "")
      << name;
  return result;
}

int Operations::add(const std::string& project, const std::string& prompt, Json options) {
  std::filesystem::create_directories(path(project));
  options.update({{"repo", project}, {"prompt", prompt}});
  return call("add", options).at("id");
}

void Operations::set(const std::string& key, const std::string& value) {
  call("config.set", {{"key", key}, {"value", value}});
}

void Operations::change(int id, const std::function<void(Task&)>& how) {
  store::Store store(paths());
  auto transaction = store.write();
  Task task = store.task(TaskId{id});
  how(task);
  store.save(task);
  transaction.commit();
}

void Operations::finish(int id, const std::string& session) {
  change(id, [&](Task& task) {
    task.runs = 1;
    task.prompt_delivered = true;
    task.conversation.session_id = session.empty() ? "session-" + std::to_string(id) : session;
    conclude(task, Status::done, {}, app::now());
  });
}

template <class Error>
void Operations::expect_error(std::string_view name, const Json& request, const char* code) {
  SCOPED_TRACE(std::string(name) + ' ' + api::dumped(request).substr(0, 200));
  const Json before = call("list", {{"all", true}});
  try {
    call(name, request);
    ADD_FAILURE() << "It was accepted.";
  } catch (const Error& error) {
    EXPECT_TRUE(error.why().mentions(code)) << error.why().encoded();
  }
  EXPECT_EQ(call("list", {{"all", true}}), before);
}

void Operations::expect_bad_input(std::string_view name, const Json& request, const char* code) {
  expect_error<BadInput>(name, request, code);
}

void Operations::expect_refusal(std::string_view name, const Json& request, const char* code) {
  expect_error<Refusal>(name, request, code);
}

bool Operations::was_told(std::string_view code) const {
  return std::ranges::any_of(notices_, [&](const Message& each) { return each.mentions(code); });
}

std::string Operations::make_file(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories(os::Path(path(name)).parent_path());
  os::write_file(path(name), content);
  return path(name);
}

}  // namespace cmdq::test
