#include "app/backlog/backlog.hpp"
#include "app/input.hpp"
#include "app/landing/job.hpp"
#include "app/sessions/attaching.hpp"
#include "app/tasks/preparing.hpp"
#include "core/engine/policy.hpp"
#include "core/store/task_edits.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

template <class Action>
auto at_item(const PlanItem& item, const Action& action) {
  const auto placed = [&](const Message& cause) {
    return joined({verbatim(item.where), cause}, ": ");
  };
  try {
    return action();
  } catch (const BadInput& error) {
    throw BadInput(message("in_plan", "{}", placed(error.why())));
  } catch (const Refusal& error) {
    // A question for the person keeps its kind.
    if (typeid(error) != typeid(Refusal)) {
      throw;
    }
    throw Refusal(message("in_plan", "{}", placed(error.why())));
  }
}

TaskSpec with_options(TaskSpec spec, const TaskSpec& all, const Caller& caller) {
  for (const auto member :
       {&TaskSpec::priority, &TaskSpec::start, &TaskSpec::model, &TaskSpec::effort,
        &TaskSpec::permission_mode, &TaskSpec::fallback_agent, &TaskSpec::base, &TaskSpec::reviewer,
        &TaskSpec::max_time, &TaskSpec::max_quota}) {
    spec.*member = all.*member ? all.*member : spec.*member;
  }
  if (all.check || all.no_check) {
    std::tie(spec.check, spec.no_check) = std::tie(all.check, all.no_check);
  }
  if (all.merge || all.pull_request) {
    std::tie(spec.merge, spec.pull_request) = std::tie(all.merge, all.pull_request);
  }
  spec.worktree = spec.worktree || all.worktree;
  spec.spare = spec.spare || all.spare;
  std::ranges::copy(all.allow, std::back_inserter(spec.allow));
  std::ranges::copy(all.tags, std::back_inserter(spec.tags));
  const auto own_directory = spec.target.directory;
  if (all.target.agent || !all.target.accounts.empty() || all.target.codex_home) {
    spec.target = all.target;
  }
  // An item's own project is found from that of the import.
  spec.target.directory = all.target.directory;
  if (own_directory) {
    spec.target.directory =
        own_directory->starts_with('~')
            ? caller.path_to(*own_directory)
            : caller.path_to(all.target.directory.value_or(".")) / *own_directory;
  }
  return spec;
}

// A line for each thing that the file sets and that bears on what runs may do, with how many items
// have it.
std::vector<Message> rights_in(const std::vector<const PlanItem*>& items) {
  std::map<std::string, std::size_t> counts;
  for (const PlanItem* item : items) {
    const TaskSpec& spec = item->spec;
    const std::initializer_list<std::pair<const char*, std::optional<std::string>>> valued{
        {"--check ", spec.check},
        {"--permission-mode ", spec.permission_mode},
        {"--base ", spec.base},
        {"--reviewer ", spec.reviewer},
        {"--max-time ", spec.max_time},
        {"--max-quota ", spec.max_quota},
        {"--repo ", spec.target.directory},
        {"--fallback-agent ", spec.fallback_agent},
        {"--under ", spec.under && spec.under->starts_with('#') ? spec.under : std::nullopt}};
    for (const auto& [option, value] : valued) {
      if (value) {
        ++counts[option + *value];
      }
    }
    for (const auto& [option, is_set] : {std::pair("--no-check", spec.no_check),
                                         {"--merge", spec.merge},
                                         {"--pr", spec.pull_request}}) {
      if (is_set) {
        ++counts[option];
      }
    }
    for (const std::string& rule : spec.allow) {
      ++counts["--allow " + rule];
    }
    for (const std::string& account : spec.target.accounts) {
      ++counts["--account " + account];
    }
  }
  std::vector<Message> lines;
  lines.reserve(counts.size());
  for (const auto& [option, count] : counts) {
    lines.push_back(message("file_sets", "the file gives {}: {}", counted(count, "task"),
                            text::replace_all(text::revealed(option), "\n", "␊")));
  }
  return lines;
}

class Importer {
 public:
  Importer(Context& context, const Backlog& backlog, const ImportSpec& spec)
      : context_(context), backlog_(backlog), spec_(spec), result_{.tag = parse_tag(backlog.tag)} {}

  Imported run() && {
    check_options();
    recognise_items();
    choose_tag();
    for (const PlanItem& item : backlog_.items) {
      at_item(item, [&] { take_in(item); });
    }
    if (new_items_.empty()) {
      return std::move(result_);
    }
    for (const PlanItem* item : new_items_) {
      at_item(*item, [&] { check_names_in(*item); });
    }
    result_.rights = rights_in(new_items_);
    context_.caller.require_consent(preview());
    for (Kind& kind : kinds_) {
      kind.spec = with_base_settled(context_, kind.spec, kind.task);
      kind.shell = callers_shell(context_, kind.task.conversation.path);
    }
    std::vector<TaskId> added;
    context_.edit([&](store::Store& store) { added = store_all(store); },
                  spec_.queue ? Allowed::outside_runs : Allowed::also_inside_a_run);
    result_.added = views_of(context_, added);
    notice_delays(context_, result_.added.front().task);
    for (const Kind& kind : kinds_) {
      notice_if_unchecked(context_, kind.task,
                          kinds_.size() == 1 ? "each of them" : kind.first_item);
    }
    return std::move(result_);
  }

 private:
  // Items that differ only in their text and their links are checked once, which is the slow part.
  struct Kind {
    TaskSpec spec;
    Task task;
    std::string first_item;
    std::optional<Shell> shell;
  };

  void check_options() const {
    const TaskSpec& all = spec_.options;
    if (all.key || all.under || all.target.session || !all.attachments.empty() ||
        !all.images.empty()) {
      throw BadInput(message("not_for_import",
                             "--key, --under, --session-id, images and attachments belong to one "
                             "task. Leave them out."));
    }
    if (spec_.queue && all.todo) {
      throw BadInput(message("queue_or_todo", "give --queue or --todo, not both."));
    }
    if (spec_.queue && std::ranges::any_of(backlog_.items, [](const PlanItem& item) {
          return item.source.is_foreign;
        })) {
      reject_queueing_issues();
    }
  }

  static std::string stored_name(const PlanItem& item) {
    return item.identity + '\n' + item.variant;
  }

  // First each that is just as it was. Then one that has moved takes a task that no other has.
  void recognise_items() {
    std::map<std::string, std::map<std::string, TaskId>> unclaimed;
    for (const bool is_exact : {true, false}) {
      for (const PlanItem& item : backlog_.items) {
        if (!unclaimed.contains(item.identity)) {
          unclaimed[item.identity] = context_.store().imported_as(item.identity + '\n');
        }
        auto& tasks = unclaimed[item.identity];
        const auto found = is_exact ? tasks.find(stored_name(item)) : tasks.begin();
        if (found != tasks.end() && ids_.emplace(&item, found->second).second) {
          tasks.erase(found);
        }
      }
    }
  }

  // What acts on a tag must not reach the tasks of another plan, or of another project.
  void choose_tag() {
    const std::string plain = result_.tag;
    for (const auto& [item, id] : ids_) {
      const Task known = context_.store().find_task(id).value_or(Task());
      for (const std::string& tag : known.options.tags) {
        if (tag == plain || tag.starts_with(plain + '-')) {
          result_.tag = tag;
          return;
        }
      }
    }
    for (int count = 2; !context_.store().task_ids({.newest = 1, .tag = result_.tag}).empty();
         ++count) {
      result_.tag = plain + '-' + std::to_string(count);
    }
  }

  void take_in(const PlanItem& item) {
    if (!text::is_blank(item.name) && !named_.emplace(key_for(item.name), &item).second) {
      throw BadInput(message("name_used_twice", "an earlier item is named \"{}\" too.", item.name));
    }
    if (item.is_ticked || ids_.contains(&item)) {
      result_.known += item.is_ticked ? 0 : 1;
      return;
    }
    check_text(item.spec.prompt.value_or(""));
    TaskSpec spec = with_options(item.spec, spec_.options, context_.caller);
    spec.prompt = "alike";
    spec.after.clear();
    spec.todo = !spec_.queue;
    for (const std::string& tag :
         context_.caller.role == Role::run ? spec.tags : std::vector<std::string>()) {
      require_tag_unused(context_.store(), parse_tag(tag));
    }
    spec.tags.push_back(result_.tag);
    if (std::exchange(spec.under, std::nullopt)) {
      context_.caller.require_outside_run();
    }
    const auto kind = std::ranges::find(kinds_, spec, &Kind::spec);
    kind_of_[&item] = static_cast<std::size_t>(kind - kinds_.begin());
    if (kind == kinds_.end()) {
      require_own_consent(item);
      kinds_.push_back({spec, checked_task(context_, spec), item.where});
    }
    new_items_.push_back(&item);
  }

  // Or --yes, which is meant for the list, would be taken for consent to what the file has chosen.
  void require_own_consent(const PlanItem& item) const {
    for (const Agent agent : all_agents) {
      if (!spec_.options.permission_mode &&
          text::same_ignoring_case(text::trim(item.spec.permission_mode.value_or("")),
                                   engine::unchecked_mode(agent)) &&
          !engine::has_consent_to_unchecked(context_.settings(), agent)) {
        throw Refusal(message("file_gives_no_consent",
                              "{} needs your consent, which a file cannot give. Set "
                              "{}.bypass_consent yourself, or take that out.",
                              engine::unchecked_mode(agent), name_of(agent)));
      }
    }
  }

  void check_names_in(const PlanItem& item) const {
    std::vector<std::string> names = item.spec.after;
    if (item.spec.under) {
      names.push_back(*item.spec.under);
    }
    for (const std::string& name : names) {
      if (item_named(name) != nullptr) {
        continue;
      }
      if (!name.starts_with('#')) {
        throw BadInput(message(
            "no_such_item",
            "no item is named \"{}\". A task that exists already is written as '#12'.", name));
      }
      context_.store().task(parse_task_id(name));
    }
  }

  Message preview() const {
    constexpr std::size_t most_shown = 40;
    std::string titles;
    for (std::size_t index = 0; index < std::min(new_items_.size(), most_shown); ++index) {
      titles += "\n  " + text::opening_line(new_items_[index]->spec.prompt.value_or(""), 90);
    }
    const Message how_many = counted(new_items_.size(), "task");
    return message(
        "will_import", "{}{}{}\n{}",
        spec_.queue
            ? message("will_queue", "This queues {}, tagged {}:", how_many, result_.tag)
            : message("will_add", "This adds {} to To Do, tagged {}:", how_many, result_.tag),
        titles, new_items_.size() > most_shown ? "\n  …" : "", joined(result_.rights, "\n"));
  }

  static std::string key_for(const std::string& name) { return text::lower(text::trim(name)); }

  const PlanItem* item_named(const std::string& name) const {
    const auto found = named_.find(key_for(name));
    return found == named_.end() ? nullptr : found->second;
  }

  TaskId id_of(const std::string& name) const {
    const PlanItem* item = item_named(name);
    return item != nullptr ? ids_.at(item) : parse_task_id(name);
  }

  void store_item(store::Store& store, const PlanItem& item) {
    const Kind& kind = kinds_[kind_of_.at(&item)];
    if (store.imported_as(stored_name(item)).contains(stored_name(item))) {
      throw Refusal(message("imported_meanwhile", "it has been imported meanwhile. Try again."));
    }
    Task task = kind.task;
    task.prompt = item.spec.prompt.value_or("");
    task.source = item.source;
    task.conversation =
        engine::conversation_for(store, resolve_target(context_, kind.spec.target, std::nullopt));
    task.created_at = now();
    const auto& under = item.spec.under;
    if (const PlanItem* parent = item_named(under.value_or(""));
        parent != nullptr && !ids_.contains(parent)) {
      throw BadInput(
          message("parent_comes_later", "the item that it goes under must come before it."));
    }
    const auto [id, is_new] =
        store::add_task(store, task, under ? std::optional(id_of(*under)) : std::nullopt);
    store.note_import(stored_name(item), ids_[&item] = id);
    if (is_new) {
      task = store.task(id);
      complete_new_task(context_, kind.spec, kind.shell, task);
      check_markers(context_, task);
    }
  }

  // The unticked one before or after it. Null unless they are to run one after another.
  const PlanItem* neighbour_of(const PlanItem& item, int direction) const {
    const bool is_in_order = backlog_.is_a_sequence && spec_.queue && !spec_.parallel;
    for (auto index = &item - backlog_.items.data() + direction;
         is_in_order && index >= 0 && index < std::ssize(backlog_.items); index += direction) {
      if (const PlanItem& other = backlog_.items[static_cast<std::size_t>(index)];
          !other.is_ticked) {
        return &other;
      }
    }
    return nullptr;
  }

  // An item that has been put into the middle of a plan goes before the next, unless that has
  // begun.
  void put_before_next(store::Store& store, const PlanItem& item) {
    const PlanItem* next = neighbour_of(item, 1);
    auto later =
        next == nullptr || kind_of_.contains(next) ? std::nullopt : store.find_task(ids_.at(next));
    if (later && !later->started_at && later->status != Status::todo) {
      std::vector<TaskId> earlier = later->after;
      std::erase_if(earlier, [&](TaskId id) { return !store.status_of(id); });
      earlier.push_back(ids_.at(&item));
      apply_links(context_, earlier, *later);
      store.require_no_cycle(later->id);
    }
  }

  // With the items' names, since its tasks will never exist.
  void require_no_cycle(store::Store& store, const PlanItem& item) const {
    store.require_no_cycle(ids_.at(&item), [this](TaskId id) {
      const auto found =
          std::ranges::find(new_items_, id, [this](const PlanItem* each) { return ids_.at(each); });
      return found == new_items_.end() || (*found)->name.empty() ? label(id) : (*found)->name;
    });
  }

  std::vector<TaskId> links_of(store::Store& store, const PlanItem& item) const {
    std::vector<TaskId> earlier;
    std::ranges::transform(item.spec.after, std::back_inserter(earlier),
                           [this](const std::string& name) { return id_of(name); });
    if (const PlanItem* previous = neighbour_of(item, -1)) {
      earlier.push_back(ids_.at(previous));
    }
    // One that is gone was Done, or its item would count as new.
    std::erase_if(earlier, [&](TaskId id) { return !store.status_of(id); });
    return earlier;
  }

  std::vector<TaskId> store_all(store::Store& store) {
    const std::vector<TaskId> for_all = spec_.options.after.empty()
                                            ? std::vector<TaskId>()
                                            : select_tasks(context_, {spec_.options.after});
    for (const PlanItem* item : new_items_) {
      at_item(*item, [&] { store_item(store, *item); });
    }
    std::vector<TaskId> added;
    for (const PlanItem* item : new_items_) {
      Task task = store.task(added.emplace_back(ids_.at(item)));
      std::vector<TaskId> earlier = links_of(store, *item);
      std::ranges::copy(for_all, std::back_inserter(earlier));
      if (!earlier.empty() && !task.started_at) {
        apply_links(context_, earlier, task);
      }
    }
    // Every cycle has a link to a later task.
    for (const PlanItem* item : new_items_) {
      if (std::ranges::any_of(links_of(store, *item),
                              [&](TaskId id) { return id >= ids_.at(item); })) {
        at_item(*item, [&] { require_no_cycle(store, *item); });
      }
      put_before_next(store, *item);
    }
    return added;
  }

  Context& context_;
  const Backlog& backlog_;
  const ImportSpec& spec_;
  Imported result_;
  std::vector<Kind> kinds_;
  std::vector<const PlanItem*> new_items_;
  std::map<const PlanItem*, std::size_t> kind_of_;
  std::map<const PlanItem*, TaskId> ids_;
  std::map<std::string, const PlanItem*> named_;
};

}  // namespace

void reject_long_plan(const std::string& where) {
  throw BadInput(
      message("plan_too_long", "{}: an import takes at most 10,000 items. Split it.", where));
}

void reject_queueing_issues() {
  throw BadInput(message("issues_are_not_queued",
                         "an issue's text is somebody else's, so it goes to To Do for you to read. "
                         "Leave out --queue."));
}

Imported import_backlog(Context& context, const Backlog& backlog, const ImportSpec& spec) {
  return Importer(context, backlog, spec).run();
}

}  // namespace cmdq::app
