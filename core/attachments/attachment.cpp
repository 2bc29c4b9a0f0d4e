#include "core/attachments/attachment.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::attachments {
namespace {

// A byte order mark and CRLF are how an editor saved it, and no part of what it says.
std::string checked_text(std::string_view typed, const Message& what, std::size_t max_bytes) {
  std::string clean = text::replace_all(text::without_bom(typed), "\r\n", "\n");
  if (clean.size() > max_bytes) {
    throw BadInput(message("text_too_large", "{} is over the limit of {}. Attach it as a file.",
                           what, text::size_of(max_bytes)));
  }
  if (!text::is_utf8(clean) || clean.find('\0') != std::string::npos) {
    throw BadInput(message("not_utf8", "{} is not UTF-8 text. Save it as UTF-8.", what));
  }
  if (text::is_blank(clean)) {
    throw BadInput(message("is_empty", "{} is empty.", what));
  }
  return clean;
}

void check_memos(const List& list, std::optional<TaskId> task) {
  std::size_t bytes = 0;
  for (const Attachment& each : list) {
    bytes += each.kind == Kind::memo && each.task == task ? each.text.size() : 0;
  }
  if (bytes > max_memo_bytes_per_task) {
    throw BadInput(message(
        "too_many_memos",
        "that makes {} of memos, and the limit is {} a task. Attach the long ones as files.",
        text::size_of(bytes), text::size_of(max_memo_bytes_per_task)));
  }
}

}  // namespace

Attachment make_link(std::string_view address) {
  constexpr std::size_t max_bytes = 8192;
  address = text::trim(address);
  const auto refuse = [&](const Message& cause) {
    throw BadInput(message("cannot_attach_link", "cannot attach \"{}\": {}",
                           text::opening_line(address, 200), cause));
  };
  const std::string scheme = text::lower(address.substr(0, address.find("://")));
  if ((scheme != "http" && scheme != "https") || scheme.size() == address.size()) {
    refuse(message("link_scheme", "a link begins with http:// or https://."));
  }
  const std::string_view rest = address.substr(scheme.size() + 3);
  const std::string_view host = rest.substr(0, rest.find_first_of("/?#"));
  if (text::contains(host, "@")) {
    throw BadInput(message("link_with_login",
                           "that link holds a login, which cmdq does not store. Leave it out, and "
                           "give the page with `cmdq attachment save-text`."));
  }
  if (host.empty() || host.starts_with(':') || address.size() > max_bytes ||
      text::contains(address, " ") || text::one_line(address) != address) {
    refuse(message("link_form", "a link has a host and no spaces, and is at most {}.",
                   text::size_of(max_bytes)));
  }
  return {.kind = Kind::link, .name = scheme + "://" + std::string(rest)};
}

Attachment make_memo(std::string_view typed) {
  std::string memo = checked_text(typed, message("the_memo", "the memo"), max_memo_bytes_per_task);
  return {.kind = Kind::memo, .name = text::opening_line(memo, 60), .text = std::move(memo)};
}

int add(List& list, Attachment attachment) {
  if (list.size() >= max_per_session) {
    throw BadInput(message("too_many_attachments",
                           "a session takes at most {} attachments, so there is no room for "
                           "\"{}\". `cmdq attachment rm` makes some.",
                           max_per_session, attachment.name));
  }
  attachment.number =
      list.empty() ? 1 : std::ranges::max_element(list, {}, &Attachment::number)->number + 1;
  list.push_back(std::move(attachment));
  check_memos(list, list.back().task);
  return list.back().number;
}

Attachment& find(List& list, const std::string& typed) {
  const std::string name = text::folded(text::trim(typed));
  const auto number = text::parse_number<int>(name);
  const auto is_meant = [&](const Attachment& each) {
    return number ? each.number == *number : text::folded(each.name) == name;
  };
  const auto matches = std::ranges::count_if(list, is_meant);
  if (matches != 1) {
    throw BadInput(message(
        "see_attachment_list", "{}. `cmdq attachment list` gives the numbers.",
        matches == 0
            ? message("no_such_attachment", "there is no attachment \"{}\"", typed)
            : message("ambiguous_attachment", "several attachments are called \"{}\"", typed)));
  }
  return *std::ranges::find_if(list, is_meant);
}

void rewrite_memo(List& list, int number, std::string_view typed) {
  Attachment& memo = find(list, std::to_string(number));
  Attachment rewritten = make_memo(typed);
  memo.name = std::move(rewritten.name);
  memo.text = std::move(rewritten.text);
  check_memos(list, memo.task);
}

void save_page(Attachment& link, std::string_view typed) {
  if (link.kind != Kind::link) {
    throw BadInput(message("not_a_link", "a page is saved for a link, and attachment {} is a {}.",
                           link.number, phrase(name_of(link.kind))));
  }
  link.text = checked_text(typed, message("the_page", "the page's text"), max_page_bytes);
}

void move(List& list, int number, std::size_t place) {
  const auto from = std::ranges::find(list, number, &Attachment::number);
  const auto to = list.begin() + static_cast<std::ptrdiff_t>(place);
  if (from < to) {
    std::rotate(from, from + 1, to);
  } else {
    std::rotate(to, from, from + 1);
  }
}

}  // namespace cmdq::attachments
