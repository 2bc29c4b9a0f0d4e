#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "api/operations.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::test {

using api::Json;

// Calls operations in this process, by way of their table. The queue is stopped, so nothing runs.
class Operations : public ::testing::Test {
 protected:
  Operations();
  ~Operations() override;

  Json call(std::string_view name, const Json& request = Json::object());
  // Adds a task in that project, and returns its id.
  int add(const std::string& project, const std::string& prompt, Json options = Json::object());
  Json show(int id) { return call("show", {{"id", id}}); }
  void set(const std::string& key, const std::string& value);
  // Changes a task as its runs would have.
  void change(int id, const std::function<void(Task&)>& how);
  void finish(int id, const std::string& session = "");

  // Each expects that kind of exception with that code in its message, and that no task has
  // changed.
  void expect_bad_input(std::string_view name, const Json& request, const char* code);
  void expect_refusal(std::string_view name, const Json& request, const char* code);
  // Whether the last call gave a notice with that code.
  bool was_told(std::string_view code) const;

  std::string path(const std::string& name) const { return home_.path() / name; }
  std::string make_file(const std::string& name, const std::string& content) const;
  os::Paths paths() const { return {.config_dir = path("cmdq"), .state_dir = path("cmdq")}; }

  app::Caller caller;

 private:
  template <class Error>
  void expect_error(std::string_view name, const Json& request, const char* code);

  os::TemporaryDirectory home_;
  os::Environment outer_environment_ = os::current_environment();
  std::vector<Message> notices_;
};

}  // namespace cmdq::test
