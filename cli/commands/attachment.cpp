#include <fcntl.h>

#include <algorithm>

#include "cli/attaching.hpp"
#include "cli/commands/commands.hpp"
#include "cli/editor.hpp"
#include "cli/json_output.hpp"
#include "cli/named_session.hpp"
#include "cli/opener.hpp"
#include "core/attachments/copies.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

using attachments::Attachment;
using attachments::Kind;
using attachments::List;

constexpr const char* number_help = "Its number, or its name";

List attachments_of(Context& context, const std::string& session) {
  store::Store& store = context.store();
  return store.attachments_of(find_named_session(store, session).target.conversation.id);
}

void print_list(Context& context, const List& list) {
  if (context.json) {
    json::print_attachments(list, context.paths());
    return;
  }
  if (list.empty()) {
    print("No attachments.");
    return;
  }
  std::vector<std::vector<Styled>> rows{headings({"NUMBER", "KIND", "SIZE", "NAME"})};
  for (const Attachment& each : list) {
    const auto size = size_of(each, context.paths());
    rows.push_back({{std::to_string(each.number)},
                    {describe_kind(each)},
                    {size ? text::size_of(*size) : "-"},
                    {each.name}});
  }
  print_table(rows);
}

void warn_of_waiting_prompts(Context& context, ConversationId conversation) {
  for (const Task& task : context.store().tasks_in(conversation)) {
    const attachments::Expansion next = expansion_for(context, task);
    if (!is_finished(task.status) && !(next.problem.english() + next.left_out.english()).empty()) {
      note("in " + label(task.id) + ": " +
           (next.problem.empty() ? next.left_out.english()
                                 : next.problem.english() + ", so it will need you."));
    }
  }
}

// Prints the list as it is afterwards.
int change(Context& context, const std::string& session, const std::function<void(List&)>& apply) {
  List list;
  ConversationId conversation{};
  context.edit([&](store::Store& store) {
    conversation = find_named_session(store, session).target.conversation.id;
    list = store.attachments_of(conversation);
    apply(list);
    store.save(conversation, list);
    if (list.empty()) {
      store.erase_if_unused(conversation);
    }
  });
  delete_unused_copies(context);
  warn_of_waiting_prompts(context, conversation);
  print_list(context, list);
  return exit_ok;
}

int add_attachment(Context& context, Arguments& arguments) {
  std::string session;
  std::vector<std::string> words;
  arguments.required("SESSION", session, session_help);
  arguments.rest("FILE", words, "Files, or links");
  AttachmentOptions options(arguments);
  arguments.parse();
  for (const std::string& word : words) {
    options.add_file_or_link(word);
  }
  if (!options.any()) {
    throw BadInput(
        message("nothing_to_attach", "say what to attach: a file, --link URL or --memo TEXT."));
  }
  ConversationId conversation{};
  options.edit(context, [&](store::Store& store, const List& given) {
    const NamedSession named = find_named_session(store, session);
    conversation = stored_conversation(store, named.target).id;
    const auto task = named.task ? std::optional(named.task->id) : std::nullopt;
    note_prompts_that_get_them(store, conversation, attach(store, conversation, given, task));
  });
  if (!context.store().is_in_use(conversation)) {
    note("no task or bookmark refers to this session yet, so `cmdq clean` would delete these.");
  }
  print_list(context, context.store().attachments_of(conversation));
  return exit_ok;
}

int list_attachments(Context& context, Arguments& arguments) {
  std::string session;
  arguments.required("SESSION", session, session_help);
  arguments.parse();
  print_list(context, attachments_of(context, session));
  return exit_ok;
}

// The two arguments that name one attachment.
struct Named {
  explicit Named(Arguments& arguments) {
    arguments.required("SESSION", session, session_help);
    arguments.required("NUMBER", number, number_help);
  }

  std::string session;
  std::string number;
};

// Unset for a link with no saved page, and for a file that is not text or is too long to print.
std::optional<std::string> text_of(const Attachment& attachment, const os::Paths& paths) {
  constexpr std::size_t max_bytes = std::size_t{2} << 20U;
  if (attachment.kind != Kind::file) {
    return attachment.text.empty() ? std::nullopt : std::optional(attachment.text);
  }
  const os::Path file = paths.attachments() / attachment.copy;
  std::string bytes = os::read_up_to(os::open_file(file, O_RDONLY).get(), max_bytes + 1);
  const bool is_text = text::is_utf8(bytes) && bytes.find('\0') == std::string::npos;
  return is_text && bytes.size() <= max_bytes ? std::optional(std::move(bytes)) : std::nullopt;
}

int show(Context& context, Arguments& arguments) {
  Named named(arguments);
  bool opens = false;
  arguments.flag("--open", opens, "Hand an image, a PDF or a link to the system's opener");
  arguments.parse();
  List all = attachments_of(context, named.session);
  const Attachment& attachment = find(all, named.number);
  const std::string place = attachment.kind == Kind::file
                                ? (context.paths().attachments() / attachment.copy).string()
                                : attachment.name;
  const bool can_open =
      attachment.kind == Kind::link || (attachment.kind == Kind::file && is_safe_to_open(place));
  const auto content = text_of(attachment, context.paths());
  if (opens && can_open) {
    open_for_the_user(place);
  }
  if (context.json) {
    json::print_attachment(attachment, context.paths(), content);
  } else if (opens && can_open) {
    print_quoted("Opened " + place);
  } else if (content) {
    const bool needs_newline = attachment.kind != Kind::file || terminal_width();
    print_data(*content + (needs_newline && !content->ends_with('\n') ? "\n" : ""));
  } else if (attachment.kind == Kind::link) {
    print_quoted(place);
  } else {
    throw Refusal(message(
        "not_showable", "{} is not UTF-8 text of at most 2 MB. {}The copy is {}", attachment.name,
        can_open ? message("add_open", "Add --open to see it. ") : Message(), place));
  }
  return exit_ok;
}

int edit(Context& context, Arguments& arguments) {
  Named named(arguments);
  std::optional<std::string> typed;
  arguments.optional("--memo,--text", "TEXT", typed,
                     "The new text, or - to read standard input; otherwise $EDITOR opens");
  arguments.parse();
  refuse_inside_a_run();
  List before = attachments_of(context, named.session);
  const Attachment& memo = find(before, named.number);
  if (memo.kind != Kind::memo) {
    throw BadInput(
        message("only_memos_edit",
                "only a memo can be edited, and that is a {}. Remove it and add another.",
                phrase(name_of(memo.kind))));
  }
  const auto save = [&](const std::string& text) {
    change(context, named.session, [&](List& list) {
      if (find(list, std::to_string(memo.number)).text != memo.text) {
        throw Refusal(message("memo_changed", "the memo was changed in the meantime."));
      }
      rewrite_memo(list, memo.number, text);
    });
  };
  if (typed) {
    save(typed == "-" ? read_attached_text("-", attachments::max_memo_bytes_per_task) : *typed);
  } else if (has_editor()) {
    edit_text(context, "memo", memo.text, save);
  } else {
    throw BadInput(
        message("no_editor_for_memo", "there is no terminal for an editor. Give --memo TEXT."));
  }
  return exit_ok;
}

int move(Context& context, Arguments& arguments) {
  Named named(arguments);
  bool top = false;
  bool bottom = false;
  std::optional<std::string> before;
  std::optional<std::string> after;
  arguments.flag("--top", top, "Send it first");
  arguments.flag("--bottom", bottom, "Send it last");
  arguments.optional("--before", "NUMBER", before, "Just before this one");
  arguments.optional("--after", "NUMBER", after, "Just after this one");
  arguments.parse();
  if (std::ranges::count(std::array{top, bottom, before.has_value(), after.has_value()}, true) !=
      1) {
    throw BadInput(message("one_place_for_attachment",
                           "give one of --top, --bottom, --before NUMBER and --after NUMBER."));
  }
  return change(context, named.session, [&](List& list) {
    std::size_t place = top ? 0 : list.size();
    if (const auto& other = before ? before : after) {
      place = static_cast<std::size_t>(&find(list, *other) - list.data()) + (after ? 1 : 0);
    }
    attachments::move(list, find(list, named.number).number, place);
  });
}

int remove_attachment(Context& context, Arguments& arguments) {
  Named named(arguments);
  arguments.parse();
  return change(context, named.session, [&](List& list) {
    const int number = find(list, named.number).number;
    std::erase_if(list, [&](const Attachment& each) { return each.number == number; });
  });
}

int save_text(Context& context, Arguments& arguments) {
  Named named(arguments);
  std::optional<std::string> file;
  arguments.optional("FILE", "", file, "The page's text; by default, standard input");
  arguments.optional("-f,--file", "FILE", file, "The same");
  arguments.parse();
  const std::string page = read_attached_text(file.value_or("-"), attachments::max_page_bytes);
  change(context, named.session, [&](List& list) { save_page(find(list, named.number), page); });
  if (page.size() > attachments::max_expanded_bytes) {
    note("a prompt takes " + text::size_of(attachments::max_expanded_bytes) +
         " in all, so this page will be dropped from it. Attach the text as a file instead.");
  }
  return exit_ok;
}

constexpr std::array attachment_actions{
    Command{"add", add_attachment, "Attach files, links and memos to a session",
            "cmdq attachment add '#12' spec.pdf --link https://example.com/ticket/7"},
    Command{"list", list_attachments, "List a session's attachments", "cmdq attachment list '#12'"},
    Command{"show", show, "Print one, or open it", "cmdq attachment show '#12' 1 --open"},
    Command{"edit", edit, "Change a memo", "cmdq attachment edit '#12' 3"},
    Command{"move", move, "Change the order that they are sent in; each keeps its number",
            "cmdq attachment move '#12' 3 --top"},
    Command{"rm", remove_attachment, "Remove one", "cmdq attachment rm '#12' 2"},
    Command{"save-text", save_text, "Store a link's page, for the agent to get in its place",
            "cmdq attachment save-text '#12' 2 ticket.txt"},
};

}  // namespace

int attachment_command(Context& context, Arguments& arguments) {
  return run_action(context, arguments, attachment_actions);
}

}  // namespace cmdq::cli
