#include "core/inbox/review.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/text/ranges.hpp"
#include "core/text/text.hpp"

namespace cmdq::inbox {
namespace {

std::string quote_for(const Comment& comment, const git::FileDiff& file) {
  constexpr int most_rows = 12;
  std::string quote;
  int count = 0;
  for (const git::DiffRow& row : rows_of(file)) {
    if (is_about(comment, row) && ++count <= most_rows) {
      quote.append("> ").append(text::harmless(text::first_bytes(row.text, 200))).append("\n");
    }
  }
  return count > most_rows ? quote + "> …\n" : quote;
}

}  // namespace

const git::FileDiff& file_in(const Changes& changes, const std::string& path) {
  const std::string wanted = text::composed(path.substr(path.starts_with("./") ? 2 : 0));
  const auto found = std::ranges::find_if(changes.diff, [&](const git::FileDiff& file) {
    const std::string name = text::composed(file.path);
    return name == wanted || changes.root + '/' + name == wanted;
  });
  if (found == changes.diff.end()) {
    throw BadInput(message("no_such_file_in_review", "the review has no file {}. It has {}.", path,
                           summarize(changes)));
  }
  return *found;
}

bool is_about(const Comment& comment, const git::DiffRow& row) {
  const int line = comment.is_on_removed ? row.old_line : row.new_line;
  return line > 0 && line >= comment.first && line <= comment.last;
}

void add_comment(Changes& changes, Comment comment) {
  const git::FileDiff& file = file_in(changes, comment.path);
  comment.path = file.path;
  comment.is_on_removed = comment.first > 0 && (comment.is_on_removed || file.is_deleted);
  if (comment.first > 0 && !file.is_cut && quote_for(comment, file).empty()) {
    throw BadInput(
        message("lines_not_in_diff",
                "the diff does not show {}. Leave out the lines to comment on the whole file.",
                place_of(comment)));
  }
  changes.comments.push_back(std::move(comment));
}

void toggle_tick(Changes& changes, const std::string& path) {
  const std::string& name = file_in(changes, path).path;
  if (std::erase(changes.ticked, name) == 0) {
    changes.ticked.push_back(name);
  }
}

std::string place_of(const Comment& comment) {
  if (comment.first == 0) {
    return comment.path;
  }
  return comment.path + ':' + std::to_string(comment.first) +
         (comment.last > comment.first ? '-' + std::to_string(comment.last) : "") +
         (comment.is_on_removed ? " (before the change)" : "");
}

Comment parse_place(const Changes& changes, const std::string& typed) {
  const std::size_t colon = typed.rfind(':');
  const auto lines =
      colon == std::string::npos ? std::nullopt : text::parse_ranges(typed.substr(colon + 1));
  if (!lines || lines->size() != 1 ||
      std::ranges::count(changes.diff, typed, &git::FileDiff::path) > 0) {
    return {.path = typed};
  }
  return {
      .path = typed.substr(0, colon), .first = lines->front().first, .last = lines->front().last};
}

std::string review_message(const Changes& changes, const std::string& remark,
                           const std::string& directory) {
  std::string message = "I have reviewed your changes. Please address these comments.\n";
  if (directory != changes.root && !changes.comments.empty()) {
    message += "Paths are relative to " + changes.root + ".\n";
  }
  for (const Comment& comment : changes.comments) {
    // The client would follow an @ mention in quoted code, and bring in that file.
    const std::string quote =
        text::replace_all(quote_for(comment, file_in(changes, comment.path)), " @", " \\@");
    message.append("\n")
        .append(place_of(comment))
        .append("\n")
        .append(quote)
        .append(text::trim(comment.text))
        .append("\n");
  }
  return remark.empty() ? message : message + '\n' + remark;
}

Message summarize(const Changes& changes) {
  constexpr std::size_t most_names = 4;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < std::min(changes.diff.size(), most_names); ++index) {
    names.push_back(text::one_line(changes.diff[index].path));
  }
  return joined(
      {describe_size(changes.diff),
       changes.rounds > 1 ? message("in_rounds", ", in {} rounds", changes.rounds) : Message(),
       after_colon(text::join(names, ", ") + (changes.diff.size() > most_names ? ", …" : ""))});
}

}  // namespace cmdq::inbox
