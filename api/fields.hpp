#pragma once

#include "app/backlog/backlog.hpp"
#include "app/landing/landing.hpp"
#include "app/tasks/spec.hpp"

// A request's fields are declared once, to whatever fills them in: the command line's parser, or a
// JSON object. In JSON a field's key is its last name, with underscores and no leading dashes.
namespace cmdq::api {

class Fields {
 public:
  Fields() = default;
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  virtual ~Fields() = default;

  virtual void flag(const std::string& names, bool& value, const std::string& help) = 0;
  // A name with no dash is a positional argument.
  virtual void optional(const std::string& names, const std::string& placeholder,
                        std::optional<std::string>& value, const std::string& help) = 0;
  // It may be given many times. The order among several such options is kept.
  virtual void each(const std::string& names, const std::string& placeholder,
                    const std::function<void(const std::string&)>& on_value,
                    const std::string& help) = 0;

  void repeated(const std::string& names, const std::string& placeholder,
                std::vector<std::string>& values, const std::string& help);
};

constexpr const char* start_time_help =
    "Not before 23:30, 7am, 'tomorrow 9:00', +2h or a date; now clears it";

void declare_target(Fields& fields, app::TargetSpec& target);
void declare_attachments(Fields& fields, std::vector<app::NewAttachment>& given);
// These two leave out the prompt, which each front end reads in its own way.
void declare_new_task(Fields& fields, app::TaskSpec& spec);
void declare_task_edit(Fields& fields, app::TaskSpec& spec);

void declare_import(Fields& fields, app::ImportSpec& spec);
void declare_merge(Fields& fields, app::MergeSpec& spec);

}  // namespace cmdq::api
