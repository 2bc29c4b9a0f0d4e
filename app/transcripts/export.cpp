#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "app/sessions/naming.hpp"
#include "app/transcripts/transcripts.hpp"
#include "core/language/refusal.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/text.hpp"
#include "core/text/times.hpp"
#include "export/protocol.hpp"

namespace cmdq::app {
namespace {

namespace fs = std::filesystem;
using exporting::Part;
using OnPart = std::function<void(Part, std::string_view)>;

struct Heading {
  std::string title;
  std::string subtitle;
};

// Beside the file, so that what is finished can be renamed into place.
class Drafts {
 public:
  explicit Drafts(const os::Path& file) : directory_(file.parent_path() / ".cmdq-export-") {}

  const os::Path& directory() const { return directory_.path(); }
  os::Path file(int number) const { return directory() / std::to_string(number); }

 private:
  os::TemporaryDirectory directory_;
};

std::size_t compose(const history::History& history, const std::vector<text::Range>& chosen,
                    const Heading& heading, const OnPart& on_part) {
  on_part(Part::title, heading.title);
  on_part(Part::subtitle, heading.subtitle);
  std::size_t count = 0;
  history.read(chosen,
               {.on_question =
                    [&](const history::Question& question) {
                      on_part(
                          Part::label,
                          "Question " + std::to_string(question.number) +
                              (question.at ? " · " + text::local_date_and_time(*question.at) : ""));
                      on_part(Part::question, question.text);
                      return ++count > 0;
                    },
                .on_reply = [&](std::string_view part) { on_part(Part::reply, part); }});
  if (count == 0) {
    throw Refusal(message("nothing_to_export",
                          "nothing has been asked in this session, so nothing was exported."));
  }
  return count;
}

// Of a code block that a reply leaves open, as one that was cut off does. Empty if there is none.
std::string_view open_fence(std::string_view reply) {
  std::string_view open;
  while (!reply.empty()) {
    const std::string_view line = reply.substr(0, reply.find('\n'));
    reply.remove_prefix(std::min(line.size() + 1, reply.size()));
    if (!line.starts_with("```") && !line.starts_with("~~~")) {
      continue;
    }
    const std::string_view fence = line.substr(0, line.find_first_not_of(line.front()));
    if (open.empty() && !text::contains(line.substr(fence.size()), "`")) {
      open = fence;
    } else if (fence.starts_with(open) && text::trim(line) == fence) {
      open = {};
    }
  }
  return open;
}

void write_markdown(int file, Part part, std::string_view content) {
  const std::map<Part, std::string_view> marks{
      {Part::title, "# "}, {Part::label, "## "}, {Part::question, "> "}};
  const auto write = [&](std::string_view bytes) { os::write_all(file, bytes, "the export"); };
  write(part == Part::title ? "" : "\n");
  write(marks.contains(part) ? marks.at(part) : "");
  text::in_pieces(content, [&](std::string_view piece) {
    const std::string safe = text::harmless(piece);
    write(part == Part::question ? text::replace_all(safe, "\n", "\n> ") : safe);
  });
  write(content.ends_with('\n') ? "" : "\n");
  if (const auto fence = part == Part::reply ? open_fence(content) : ""; !fence.empty()) {
    write(std::string(fence) + '\n');
  }
}

// cmdq-export, which reads parts as they come.
class Typesetter {
 public:
  Typesetter(const Caller& caller, const std::string& format, const Drafts& drafts) {
    std::signal(SIGPIPE, SIG_IGN);  // If it fails, it has a message to be passed on.
    os::Pipe pipe = os::make_pipe();
    process_ = os::spawn({.argv = {os::sibling_program("cmdq-export"), format, drafts.directory()},
                          .environment = caller.environment,
                          .fds = {pipe.read_end.get(), messages_.get(), errors_.get()},
                          .lifetime = os::Lifetime::in_foreground});
    input_ = std::move(pipe.write_end);
  }
  Typesetter(const Typesetter&) = delete;
  Typesetter& operator=(const Typesetter&) = delete;
  ~Typesetter() {
    if (input_) {
      ::kill(process_, SIGTERM);
      ::waitpid(process_, nullptr, 0);
    }
  }

  void send(Part part, std::string_view content) {
    if (content.size() > exporting::max_part_bytes) {
      throw Refusal(message("too_large_for_layout",
                            "a message is over the limit of {} for a page layout. Export to .md, "
                            "or leave it out with --questions.",
                            text::size_of(exporting::max_part_bytes)));
    }
    try {
      os::write_all(input_.get(), static_cast<char>(part) + text::harmless(content) + '\0', "");
    } catch (const std::system_error&) {
      finish();
      throw;
    }
  }

  // Returns its warnings.
  std::vector<std::string> finish() {
    input_ = os::Fd();
    const int code = os::wait_for_exit(process_);
    const std::string messages =
        os::read_back(messages_) + (code == 0 ? "" : os::read_back(errors_));
    if (code != 0) {
      throw Refusal(message(
          "not_exported", "nothing was exported: {}",
          messages.empty() ? message("exporter_failed", "cmdq-export exited with code {}", code)
                           : verbatim(text::one_line(messages))));
    }
    return text::split(messages, '\n');
  }

 private:
  os::Fd messages_ = os::file_holding("");
  os::Fd errors_ = os::file_holding("");
  os::Fd input_;
  pid_t process_ = 0;
};

std::string format_of(const os::Path& file) {
  const std::string extension = text::lower(file.extension().native());
  if (extension != ".md" && extension != ".pdf" && extension != ".png") {
    throw BadInput(message("unknown_format",
                           "cannot tell a format from \"{}\". End the name in .md, .pdf or .png.",
                           file.string()));
  }
  return extension.substr(1);
}

os::Path page_name(const os::Path& first, int number) {
  return number == 1 ? first
                     : os::Path(first).replace_extension(".page-" + std::to_string(number) +
                                                         first.extension().string());
}

os::Path checked_destination(const Caller& caller, const os::Path& named) {
  os::Path file = fs::weakly_canonical(caller.directory / named);
  if (!fs::is_directory(file.parent_path())) {
    throw BadInput(
        message("no_such_directory", "there is no directory {}.", file.parent_path().string()));
  }
  if (fs::exists(file) && !fs::is_regular_file(file)) {
    throw BadInput(
        message("not_replaceable", "{} is not a file that can be replaced.", named.string()));
  }
  return file;
}

}  // namespace

Exported export_history(Context& context, const std::string& session, const std::string& questions,
                        const std::string& name) {
  const std::vector<text::Range> chosen = parse_questions(questions);
  const Transcript transcript(context, session);
  const history::History history = transcript.history();
  history.check(chosen);
  // An export is made to be shared, so it has neither the full path nor a question left out.
  const Heading heading{transcript.title(), std::string(title_of(transcript.target().home.agent)) +
                                                " session " + session_id_of(transcript.target())};
  // The files are named as the caller would.
  const os::Path named = name.starts_with('~') ? context.caller.path_to(name) : os::Path(name);
  const std::string format = format_of(named);
  const os::Path destination = checked_destination(context.caller, named);
  if (context.caller.can_be_asked && fs::exists(destination)) {
    context.caller.require_consent(
        message("export_replaces", "That replaces {}.", os::short_path(destination)));
  }
  const Drafts drafts(destination);
  Exported exported;
  if (format == "md") {
    const os::Fd file(::open(drafts.file(1).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    exported.questions = compose(history, chosen, heading, [&](Part part, std::string_view text) {
      write_markdown(file.get(), part, text);
    });
  } else {
    Typesetter typesetter(context.caller, format, drafts);
    exported.questions = compose(history, chosen, heading, [&](Part part, std::string_view text) {
      typesetter.send(part, text);
    });
    std::ranges::transform(typesetter.finish(), std::back_inserter(exported.warnings), verbatim);
  }
  int number = 1;
  for (; fs::exists(drafts.file(number)); ++number) {
    const os::Path file = checked_destination(context.caller, page_name(named, number));
    if (fs::exists(file)) {
      fs::permissions(drafts.file(number), fs::status(file).permissions());
    }
    fs::rename(drafts.file(number), file);
    exported.files.push_back(page_name(named, number));
  }
  if (const os::Path stale = page_name(named, number);
      fs::exists(context.caller.directory / stale)) {
    exported.warnings.push_back(
        message("stale_pages", "{} and any later pages are from an earlier export.", stale));
  }
  for (const Message& warning : exported.warnings) {
    context.notice(warning);
  }
  return exported;
}

Download download_history(Context& context, const std::string& session, const std::string& format) {
  const os::TemporaryDirectory folder;
  const std::string name = "session." + text::plain_word(format);
  export_history(context, session, "all", folder.path() / name);
  return as_download(folder.path() / name, name);
}

}  // namespace cmdq::app
