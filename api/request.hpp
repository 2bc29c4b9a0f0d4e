#pragma once

#include "api/fields.hpp"
#include "api/json.hpp"

namespace cmdq::api {

// Reads an operation's arguments from a JSON object. Whatever does not fit throws BadInput.
class Request : public Fields {
 public:
  explicit Request(const Json& object);
  // This one has no values, and only notes the fields that are read, in the form of shapes.hpp.
  Request();
  const Json& shape() const { return shape_; }

  void flag(const std::string& names, bool& value, const std::string& help) override;
  void optional(const std::string& names, const std::string& placeholder,
                std::optional<std::string>& value, const std::string& help) override;
  void each(const std::string& names, const std::string& placeholder,
            const std::function<void(const std::string&)>& on_value,
            const std::string& help) override;

  // A flag or a list may be left out, and so may an optional value.
  void read(const std::string& key, bool& value);
  void read(const std::string& key, std::vector<std::string>& values);
  void read(const std::string& key, std::vector<TaskId>& ids);
  template <class Value>
  void read(const std::string& key, std::optional<Value>& value) {
    if (!take(key).is_null() || is_describing_) {
      read(key, value.emplace());
      mark_optional(key);
    }
  }
  void read(const std::string& key, std::string& value);
  void read(const std::string& key, std::size_t& value);
  void read(const std::string& key, TaskId& value);
  void read(const std::string& key, inbox::CardId& value);
  void read(const std::string& key, Agent& value);
  void read(const std::string& key, Side& value);
  // These take several fields each, and no key.
  void read(const std::string& key, app::TaskSpec& spec);
  void read(const std::string& key, app::TaskQuery& query);
  void read(const std::string& key, app::Selection& selection);
  void read(const std::string& key, app::ImportSpec& spec);
  void read(const std::string& key, std::vector<app::NewAttachment>& given);
  void read(const std::string& key, RetryOptions& options);
  void read(const std::string& key, app::MergeSpec& spec);
  void read(const std::string& key, app::Response& response);
  void read(const std::string& key, app::ReviewEdit& edit);
  void read(const std::string& key, std::vector<app::AddComment>& comments);

  // Throws if the object has a field that nothing has read.
  void finish() const;

 private:
  // Null if there is no such field.
  const Json& take(const std::string& key);

  // True if there is no value to read.
  bool notes(const std::string& key, const char* shape);
  void mark_optional(const std::string& key);
  void read_comment(app::AddComment& comment);

  const Json& object_;
  bool is_describing_ = false;
  Json shape_ = Json::object();
  std::set<std::string> taken_;
};

}  // namespace cmdq::api
