#include "api/plans.hpp"

#include "api/request.hpp"
#include "app/input.hpp"
#include "core/plans/checklist.hpp"
#include "core/text/json.hpp"
#include "core/text/text.hpp"

namespace cmdq::api {
namespace {

class PlanReader {
 public:
  PlanReader(std::string file, std::string words)
      : file_(std::move(file)),
        name_(file_.empty() ? "the plan" : os::Path(file_).filename().native()),
        words_(std::move(words)),
        backlog_{.tag = file_.empty() ? "plan"
                                      : text::plain_word(text::first_bytes(
                                            os::Path(file_).stem().native(), 100))} {}

  app::Backlog read() && {
    const std::string_view start = text::trim(words_);
    // A Markdown file may begin with a link.
    const bool is_json = text::lower(file_).ends_with(".json") || start.starts_with('{') ||
                         (start.starts_with('[') && (text::trim(start.substr(1)).starts_with('{') ||
                                                     text::trim(start.substr(1)) == "]"));
    is_json ? read_json() : read_markdown();
    if (unticked_ == 0) {
      throw BadInput(message("plan_is_empty",
                             "{} has no items. Each is a line such as \"- [ ] Add coupons\", or an "
                             "object in a JSON array.",
                             name_));
    }
    return std::move(backlog_);
  }

 private:
  std::string at_line(std::size_t line) const { return name_ + ", line " + std::to_string(line); }

  // By its first line and, among those that read the same, by its heading or name and its order.
  void identify(app::PlanItem& item, const std::string& heading) {
    const std::string prompt = item.spec.prompt.value_or("");
    item.identity =
        file_ + '\n' +
        text::folded(text::one_line(file_.empty() ? prompt : prompt.substr(0, prompt.find('\n'))));
    item.variant = heading + '\n' + std::to_string(++seen_[item.identity + '\n' + heading]);
  }

  void add(app::PlanItem item, const std::string& heading) {
    if (!item.is_ticked && ++unticked_ > app::max_plan_items) {
      app::reject_long_plan(item.where);
    }
    identify(item, heading);
    backlog_.items.push_back(std::move(item));
  }

  void read_markdown() {
    backlog_.is_a_sequence = true;
    for (const plans::Item& item : plans::read_checklist(words_)) {
      const std::string note =
          "Your task is one item of a plan" +
          (file_.empty() ? "" : ", at line " + std::to_string(item.line) + " of " + file_) +
          (item.heading.empty()
               ? ""
               : ", under the heading \"" + text::opening_line(item.heading, 200) + '"') +
          ". The other items are tasks of their own, so do only this one, and leave the plan as it "
          "is.";
      add({.is_ticked = item.is_ticked,
           .where = at_line(item.line),
           .spec = {.prompt = item.text},
           .source = {file_, note}},
          item.heading);
    }
  }

  // Where each element of the array begins.
  std::vector<std::size_t> lines_of_elements() const {
    std::vector<std::size_t> lines;
    std::size_t line = 1;
    int depth = 0;
    bool awaits_element = false;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const char each = words_[at];
      if (each != ' ' && each != '\t' && each != '\n' && std::exchange(awaits_element, false)) {
        lines.push_back(line);
      }
      line += each == '\n' ? 1 : 0;
      depth += each == '[' || each == '{' ? 1 : 0;
      depth -= each == ']' || each == '}' ? 1 : 0;
      awaits_element = awaits_element || (depth == 1 && (each == '[' || each == ','));
      at += each == '"' ? text::json_string_length(std::string_view(words_).substr(at)) - 1 : 0;
    }
    return lines;
  }

  Json parsed() const {
    constexpr int deepest = 4;
    const auto within_bounds = [&](int depth, Json::parse_event_t /*event*/,
                                   const Json& /*value*/) {
      if (depth > deepest) {
        throw BadInput(message("not_a_json_plan",
                               "{} must be a JSON array with an object for each task, as `cmdq "
                               "list --export` writes it.",
                               name_));
      }
      return true;
    };
    try {
      Json all = Json::parse(words_, within_bounds);
      within_bounds(all.is_array() ? 0 : deepest + 1, {}, all);
      return all;
    } catch (const Json::exception& error) {
      const std::string said = error.what();
      throw BadInput(message("bad_json_plan", "{} is not JSON: {}", name_,
                             text::opening_line(said.substr(said.find(' ') + 1), 200)));
    }
  }

  static app::PlanItem item_in(const Json& object) {
    app::PlanItem item;
    std::optional<std::string> name;
    Request request(object);
    request.read("name", name);
    request.read("prompt", item.spec.prompt);
    request.read("untrusted", item.source.is_foreign);
    declare_new_task(request, item.spec);
    request.finish();
    const app::TaskSpec& spec = item.spec;
    if (!spec.attachments.empty() || !spec.images.empty() || spec.target.codex_home ||
        spec.target.session || spec.todo || spec.key) {
      throw BadInput(
          message("not_in_a_file",
                  "a file cannot give attachments, images, a session, codex_home, key or todo."));
    }
    item.name = name.value_or("");
    item.source.note = item.source.is_foreign ? app::warning_of_foreign_text : "";
    return item;
  }

  void read_json() {
    const Json all = parsed();
    const std::vector<std::size_t> lines = lines_of_elements();
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::string where = at_line(lines.at(index));
      app::PlanItem item;
      try {
        item = item_in(all[index]);
      } catch (const BadInput& error) {
        throw BadInput(message("in_plan", "{}", joined({verbatim(where), error.why()}, ": ")));
      }
      item.where = where;
      add(item, item.name);
    }
  }

  std::string file_;
  std::string name_;
  std::string words_;
  app::Backlog backlog_;
  std::map<std::string, int> seen_;
  std::size_t unticked_ = 0;
};

}  // namespace

app::Backlog read_plan(const std::string& file, const std::string& bytes) {
  if (bytes.size() > app::max_plan_bytes) {
    throw BadInput(message("plan_too_large", "a plan may be up to {}. Split it.",
                           text::size_of(app::max_plan_bytes)));
  }
  return PlanReader(file, plans::as_plain_text(bytes)).read();
}

app::Imported import_text(app::Context& context, const std::string& file, const std::string& bytes,
                          const app::ImportSpec& spec) {
  app::Backlog backlog =
      read_plan(file.empty() ? "" : os::one_spelling(context.caller.path_to(file)).native(), bytes);
  // With no file to name it after, a batch is named after the tag that it was given.
  app::ImportSpec own = spec;
  if (file.empty() && !spec.options.tags.empty()) {
    own.options.tags = app::parse_tags(spec.options.tags);
    backlog.tag = own.options.tags.back();
    own.options.tags.pop_back();
  }
  // One plan can be carried out in several projects.
  const os::Path project =
      app::parse_project(context.caller, spec.options.target.directory.value_or("."));
  for (app::PlanItem& item : backlog.items) {
    const auto& directory = item.spec.target.directory;
    item.identity +=
        '\n' + (directory ? project / *directory : project).lexically_normal().native();
  }
  return app::import_backlog(context, backlog, own);
}

}  // namespace cmdq::api
