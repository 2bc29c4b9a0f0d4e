#include "statusline/payload.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/os/paths.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"

namespace cmdq::statusline {
namespace {

using nlohmann::json;

struct TextField {
  std::string_view path;
  std::string Payload::* member;
};

constexpr std::array text_fields{
    TextField{".session_id", &Payload::session_id},
    TextField{".cwd", &Payload::cwd},
    TextField{".workspace.project_dir", &Payload::project_dir},
    TextField{".session_name", &Payload::title},
    TextField{".model.display_name", &Payload::model},
    TextField{".hook_event_name", &Payload::event},
    TextField{".source", &Payload::source},
    TextField{".error", &Payload::error},
    TextField{".notification_type", &Payload::notification},
    TextField{".command_name", &Payload::command_name},
    TextField{".command_args", &Payload::command_args},
    TextField{".tool_name", &Payload::tool},
    TextField{".tool_input.command", &Payload::shell_command},
};

// Overage can pass 100. Far beyond that it is some other number, such as an epoch.
double percent_or_unknown(double value) {
  return value >= 0 && value <= 1000 ? value : board::unknown_percent;
}

void read_window(board::Window& window, std::string_view field, double value) {
  if (field == "used_percentage") {
    window.used_percent = percent_or_unknown(value);
  } else if (field == "resets_at" && value > 0 && value < 4.1e9) {
    window.resets_at = board::Time(std::chrono::seconds(static_cast<std::int64_t>(value)));
  }
}

// Picks the fields out as they go by, so that memory does not grow with the payload.
class Picker final : public json::json_sax_t {
 public:
  explicit Picker(Payload& payload) : payload_(payload) {}
  // It ended the parsing itself, because it had all that it needs.
  bool has_stopped() const { return has_stopped_; }

  bool key(std::string& name) override {
    if (depth_ < starts_.size()) {
      path_.resize(starts_.at(depth_));
      path_.append(".").append(name);
    }
    // A tool's input and output can be huge, and come after all that its events need.
    if (path_ != ".tool_input") {
      return true;
    }
    const bool needs_command = payload_.event == "PreToolUse" && payload_.tool == "Bash";
    has_stopped_ = !needs_command && !payload_.event.empty() && !payload_.session_id.empty() &&
                   !payload_.cwd.empty() && !payload_.tool.empty();
    return !has_stopped_;
  }

  bool start_object(std::size_t /*size*/) override {
    if (++depth_ < starts_.size()) {
      starts_.at(depth_) = path_.size();
    }
    return true;
  }

  bool end_object() override {
    if (depth_ < starts_.size()) {
      path_.resize(starts_.at(depth_));
    }
    --depth_;
    return true;
  }

  bool string(std::string& value) override {
    const auto* field = std::ranges::find(text_fields, path_, &TextField::path);
    if (field != text_fields.end()) {
      payload_.*field->member = std::move(value);
    } else if (path_ == ".background_tasks.type" && value == "subagent") {
      payload_.subagent_running = true;
    } else if (path_ == ".prompt") {
      payload_.has_persons_prompt = !value.starts_with("<task-notification>") &&
                                    !value.starts_with("Your claude.ai usage limit");
    }
    return true;
  }

  bool number_float(double value, const std::string& /*as_written*/) override {
    const std::string_view last = std::string_view(path_).substr(path_.rfind('.') + 1);
    if (path_ == ".context_window.used_percentage") {
      payload_.context_percent = percent_or_unknown(value);
    } else if (path_ == ".cost.total_api_duration_ms") {
      payload_.api_millis = value;
    } else if (depth_ == 3 && path_.starts_with(".rate_limits.five_hour.")) {
      read_window(payload_.five_hour, last, value);
    } else if (depth_ == 3 && path_.starts_with(".rate_limits.seven_day.")) {
      read_window(payload_.seven_day, last, value);
    }
    return true;
  }

  bool number_integer(std::int64_t value) override {
    return number_float(static_cast<double>(value), {});
  }
  bool number_unsigned(std::uint64_t value) override {
    return number_float(static_cast<double>(value), {});
  }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool binary(json::binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const json::exception& /*error*/) override {
    return false;
  }

 private:
  Payload& payload_;
  std::string path_;  // Such as ".cost.total_cost_usd". Arrays add nothing to it.
  std::array<std::size_t, 6> starts_{};  // The length of the path at each open object.
  std::size_t depth_ = 0;
  bool has_stopped_ = false;
};

std::optional<Payload> pick_from(std::string_view json_text) {
  Payload payload;
  Picker picker(payload);
  const bool is_read = json::sax_parse(json_text, &picker) || picker.has_stopped();
  return is_read ? std::optional(std::move(payload)) : std::nullopt;
}

}  // namespace

Payload parse_payload(std::string_view json_text) {
  if (auto payload = pick_from(json_text)) {
    return std::move(*payload);
  }
  return pick_from(text::mended_json(json_text)).value_or(Payload());
}

std::string project_of(const Payload& payload) {
  // The working directory moves with each `cd` in the session, and these do not.
  return payload.project_dir.empty() ? os::env("CLAUDE_PROJECT_DIR").value_or(payload.cwd)
                                     : payload.project_dir;
}

board::Origin origin_of(const Payload& payload, board::Time now) {
  return {
      .session_id = board::Text<64>(payload.session_id),
      .path = board::Text<640>(project_of(payload)),
      .client_home = board::Text<256>(os::env("CLAUDE_CONFIG_DIR").value_or("")),
      .tmux_pane = board::Text<16>(os::env("TMUX_PANE").value_or("")),
      .pid = text::parse_number<pid_t>(os::env("CLAUDE_PID").value_or("")).value_or(::getppid()),
      .written_at = now};
}

}  // namespace cmdq::statusline
