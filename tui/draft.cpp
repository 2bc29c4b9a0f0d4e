#include "tui/draft.hpp"

#include "core/agents/image.hpp"
#include "core/attachments/markers.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::tui {
namespace {

// As terminals write them: quoted, or with backslashes.
Words shell_words(std::string_view text) {
  Words words(1);
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == quote || (quote == 0 && (c == '\'' || c == '"'))) {
      quote = c == quote ? '\0' : c;
    } else if (quote == 0 && (c == ' ' || c == '\n')) {
      words.emplace_back();
    } else {
      words.back() += quote == 0 && c == '\\' && at + 1 < text.size() ? text[++at] : c;
    }
  }
  std::erase(words, "");
  return words;
}

std::string path_in(std::string_view word) {
  constexpr std::string_view scheme = "file://";
  if (!word.starts_with(scheme)) {
    return os::expand_home(word);
  }
  std::string path;
  for (std::size_t at = word.find('/', scheme.size()); at < word.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape =
        word[at] == '%' && at + 2 < word.size() &&
        std::from_chars(&word[at + 1], &word[at + 1] + 2, byte, 16).ec == std::errc();
    path += is_escape ? static_cast<char>(byte) : word[at];
    at += is_escape ? 2 : 0;
  }
  return path;
}

bool is_a_file(const std::string& path) {
  std::error_code unreadable;
  return path.starts_with('/') && std::filesystem::is_regular_file(path, unreadable);
}

}  // namespace

std::string Draft::Item::name() const {
  return text::opening_line(
      kind == attachments::Kind::file ? os::Path(value).filename().string() : value, 24);
}

void Draft::add(std::optional<attachments::Kind> kind, const std::string& value) {
  constexpr int most_tokens = 4000;
  if (kind && attachments().size() >= attachments::max_per_session) {
    throw BadInput(message("draft_has_too_many", "a session takes at most {} attachments.",
                           attachments::max_per_session));
  }
  Item item{.token = last_token_ = (last_token_ + 1) % most_tokens, .kind = kind, .value = value};
  if (kind == attachments::Kind::link) {
    attachments::make_link(value);
  } else if (kind == attachments::Kind::memo) {
    attachments::make_memo(value);
  } else if (item.value = std::filesystem::absolute(os::expand_home(value));
             !is_a_file(item.value)) {
    throw BadInput(message("no_such_file", "there is no file {}.", value));
  }
  editor.insert_token(item.token);
  items_.push_back(std::move(item));
}

bool Draft::take_drop(const std::string& pasted) {
  constexpr std::size_t longest_drop = 16384;
  const std::string whole(text::trim(pasted));
  if (whole.empty() || whole.size() > longest_drop) {
    return false;
  }
  if ((whole.starts_with("https://") || whole.starts_with("http://")) &&
      whole.find_first_of(" \t\n@") == std::string::npos) {
    add(attachments::Kind::link, whole);
    return true;
  }
  Words paths = is_a_file(whole) ? Words{whole} : shell_words(whole);
  std::ranges::transform(paths, paths.begin(), path_in);
  if (paths.empty() || !std::ranges::all_of(paths, is_a_file)) {
    return false;
  }
  for (const std::string& path : paths) {
    add(agents::image_format(os::read_file(path, 16).value_or(""))
            ? std::nullopt
            : std::optional(attachments::Kind::file),
        path);
  }
  return true;
}

void Draft::remove(int token) {
  editor.remove_token(token);
  std::erase_if(items_, [token](const Item& item) { return item.token == token; });
}

void Draft::clear() {
  editor.clear();
  items_.clear();
}

std::vector<Draft::Item> Draft::attachments() const {
  std::vector<Item> found = items_;
  std::erase_if(found, [](const Item& item) { return !item.kind; });
  return found;
}

int Draft::number_of(int token) const {
  const std::vector<Item> all = attachments();
  const auto found = std::ranges::find(all, token, &Item::token);
  return found == all.end() ? 0 : numbers_taken + 1 + static_cast<int>(found - all.begin());
}

std::string Draft::label(int token) const {
  const int number = number_of(token);
  return number == 0 ? "[IMAGE]" : "[attach:" + std::to_string(number) + ']';
}

bool Draft::has_more_than_text() const {
  return !spec().images.empty() || !attachments().empty() ||
         !attachments::expand(prompt(), {}, {}).problem.empty();
}

std::string Draft::prompt() const {
  return editor.text([this](int token) { return label(token); });
}

std::string Draft::as_plain_text() const {
  std::string text = editor.text([this](int token) {
    const auto item = std::ranges::find(items_, token, &Item::token);
    return item == items_.end() ? "" : item->value;
  });
  for (const Item& item : attachments()) {
    if (std::ranges::count(editor.tokens(), item.token) == 0) {
      text.append("\n").append(item.value);
    }
  }
  return text;
}

app::TaskSpec Draft::spec() const {
  app::TaskSpec filled{.prompt = prompt()};
  for (const int token : editor.tokens()) {
    if (const auto item = std::ranges::find(items_, token, &Item::token);
        item != items_.end() && !item->kind) {
      filled.images.push_back(item->value);
    }
  }
  for (const Item& item : items_) {
    if (item.kind) {
      filled.attachments.push_back({*item.kind, item.value});
    }
  }
  return filled;
}

os::Path save_clipboard_image(const os::Path& directory) {
  const std::vector<Words> readers{
      {"wl-paste", "--type", "image/png"},
      {"xclip", "-selection", "clipboard", "-target", "image/png", "-out"},
      {"pngpaste", "-"}};
  bool has_reader = false;
  for (Words words : readers) {
    const auto program = os::find_program(words.front(), os::env("PATH").value_or(""));
    if (!program) {
      continue;
    }
    has_reader = true;
    words.front() = *program;
    const std::string bytes =
        os::run({.argv = std::move(words), .environment = os::current_environment()}).out;
    if (const auto format = agents::image_format(bytes)) {
      os::make_private_directory(directory);
      os::Path file = directory / (std::to_string(std::hash<std::string>()(bytes)) + '.' +
                                   std::string(*format));
      os::write_file(file, bytes);
      return file;
    }
  }
  throw Refusal(
      has_reader
          ? message("clipboard_empty", "The clipboard holds no image.")
          : message("no_clipboard_reader",
                    "Pasting an image needs wl-paste, xclip or pngpaste. Or drop the file here."));
}

}  // namespace cmdq::tui
