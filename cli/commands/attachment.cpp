#include "cli/commands/commands.hpp"
#include "cli/text_input.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

// The two arguments that name one attachment.
struct NamedAttachment {
  explicit NamedAttachment(Arguments& arguments) {
    arguments.required("SESSION", session, session_help);
    arguments.required("NUMBER", which, "Its number, or its name");
  }

  std::string session;
  std::string which;
};

int show_attachments(Invocation& in, const app::AttachmentViews& views) {
  return in.show(views, [&] { print_attachments(in.out, views); });
}

int attachment_add(Invocation& in) {
  std::string session;
  std::vector<std::string> words;
  std::vector<app::NewAttachment> given;
  in.required("SESSION", session, session_help);
  in.rest("FILE", words, "Files, or links");
  api::declare_attachments(in, given);
  in.parse();
  for (const std::string& word : words) {
    given.push_back(
        {text::contains(word, "://") ? attachments::Kind::link : attachments::Kind::file, word});
  }
  read_memos(given);
  return show_attachments(in, in.call(app::add_attachments, session, given));
}

int attachment_list(Invocation& in) {
  std::string session;
  in.required("SESSION", session, session_help);
  in.parse();
  return show_attachments(in, in.call(app::list_attachments, session));
}

void print_attachment(const Printer& out, const app::AttachmentContent& content) {
  const app::AttachmentView& view = content.view;
  if (const auto& text = content.text) {
    const bool needs_newline = (!view.file || out.width()) && !text->ends_with('\n');
    out.data(*text + (needs_newline ? "\n" : ""));
  } else if (!view.file) {
    out.line(content.place());
  } else {
    throw Refusal(message("not_showable", "{} is not UTF-8 text of at most 2 MB. {}The copy is {}",
                          view.attachment.name,
                          view.can_open ? message("add_open", "Add --open to see it. ") : Message(),
                          content.place()));
  }
}

int attachment_show(Invocation& in) {
  NamedAttachment named(in);
  bool opens = false;
  in.flag("--open", opens, "Hand an image, a PDF or a link to the system's opener");
  in.parse();
  const app::AttachmentContent content = in.call(app::read_attachment, named.session, named.which);
  opens = opens && content.view.can_open;
  if (opens) {
    in.call(app::open_attachment, content.view,
            std::vector{STDIN_FILENO, STDERR_FILENO, STDERR_FILENO});
  }
  return in.show(content, [&] {
    opens ? in.out.line("Opened " + content.place()) : print_attachment(in.out, content);
  });
}

int attachment_edit(Invocation& in) {
  NamedAttachment named(in);
  std::optional<std::string> typed;
  in.optional("--memo,--text", "TEXT", typed,
              "The new text, or - to read standard input; otherwise $EDITOR opens");
  in.parse();
  const attachments::Attachment memo = in.call(app::editable_memo, named.session, named.which);
  const auto save = [&](const std::string& words) {
    show_attachments(in, in.call(app::rewrite_memo, named.session, memo, words));
  };
  if (typed) {
    save(typed == "-" ? read_text_of("-", attachments::max_memo_bytes_per_task) : *typed);
  } else if (has_editor()) {
    edit_text(in, "memo", memo.text, save);
  } else {
    throw BadInput(
        message("no_editor_for_memo", "there is no terminal for an editor. Give --memo TEXT."));
  }
  return exit_ok;
}

int attachment_move(Invocation& in) {
  NamedAttachment named(in);
  PlaceOptions place;
  in.flag("--top", place.top, "Send it first");
  in.flag("--bottom", place.bottom, "Send it last");
  in.optional("--before", "NUMBER", place.before, "Just before this one");
  in.optional("--after", "NUMBER", place.after, "Just after this one");
  in.parse();
  if (!place.is_one()) {
    throw BadInput(message("one_place_for_attachment",
                           "give one of --top, --bottom, --before NUMBER and --after NUMBER."));
  }
  return show_attachments(
      in, in.call(app::move_attachment, named.session, named.which, place.side(), place.anchor()));
}

int attachment_rm(Invocation& in) {
  NamedAttachment named(in);
  in.parse();
  return show_attachments(in, in.call(app::remove_attachment, named.session, named.which));
}

int attachment_save_text(Invocation& in) {
  NamedAttachment named(in);
  std::optional<std::string> file;
  in.optional("FILE", "", file, "The page's text; by default, standard input");
  in.optional("-f,--file", "FILE", file, "The same");
  in.parse();
  return show_attachments(in,
                          in.call(app::save_page_text, named.session, named.which,
                                  read_text_of(file.value_or("-"), attachments::max_page_bytes)));
}

constexpr std::array attachment_actions{
    Command{"add", attachment_add, "Attach files, links and memos to a session",
            "cmdq attachment add '#12' spec.pdf --link https://example.com/ticket/7"},
    Command{"list", attachment_list, "List a session's attachments", "cmdq attachment list '#12'"},
    Command{"show", attachment_show, "Print one, or open it",
            "cmdq attachment show '#12' 1 --open"},
    Command{"edit", attachment_edit, "Change a memo", "cmdq attachment edit '#12' 3"},
    Command{"move", attachment_move,
            "Change the order that they are sent in; each keeps its number",
            "cmdq attachment move '#12' 3 --top"},
    Command{"rm", attachment_rm, "Remove one", "cmdq attachment rm '#12' 2"},
    Command{"save-text", attachment_save_text,
            "Store a link's page, for the agent to get in its place",
            "cmdq attachment save-text '#12' 2 ticket.txt"},
};

}  // namespace

int attachment_command(Invocation& in) {
  return in.run_action(attachment_actions);
}

}  // namespace cmdq::cli
