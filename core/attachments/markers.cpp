#include "core/attachments/markers.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/text/ranges.hpp"
#include "core/text/text.hpp"

namespace cmdq::attachments {
namespace {

constexpr std::string_view preface_start = "<cmdq-attachments>\n";
constexpr std::string_view preface_end = "</cmdq-attachments>";

struct Marker {
  std::string_view typed;
  std::string word;
  std::optional<std::string> numbers;  // What follows the colon.
  bool is_escaped = false;
};

std::optional<Marker> marker_at_start(std::string_view rest) {
  constexpr std::size_t max_bytes = 256;
  const auto close = rest.substr(0, max_bytes).find_first_of("[]\n", 1);
  if (close == std::string_view::npos || rest[close] != ']') {
    return std::nullopt;
  }
  const std::string inside = text::folded(rest.substr(1, close - 1));
  const auto colon = inside.find(':');
  Marker marker{.typed = rest.substr(0, close + 1),
                .word = std::string(text::trim(inside.substr(0, colon)))};
  if (colon != std::string::npos) {
    marker.numbers = inside.substr(colon + 1);
  }
  return marker.word == "attach" || marker.word == "첨부" ? std::optional(marker) : std::nullopt;
}

std::string replace_markers(std::string_view prompt,
                            const std::function<std::string(const Marker&)>& replacement) {
  std::string result;
  for (auto at = prompt.find('['); at != std::string_view::npos; at = prompt.find('[')) {
    result.append(prompt.substr(0, at));
    prompt.remove_prefix(at);
    auto marker = marker_at_start(prompt);
    if (marker && result.ends_with('\\')) {
      result.pop_back();
      marker->is_escaped = true;
    }
    result += marker ? replacement(*marker) : "[";
    prompt.remove_prefix(marker ? marker->typed.size() : 1);
  }
  return result.append(prompt);
}

// Whether or not they exist. No session has a run of more numbers than it has attachments.
std::vector<int> numbers_written_in(const Marker& marker) {
  std::vector<int> numbers;
  for (const auto range :
       text::parse_ranges(marker.numbers.value_or("")).value_or(std::vector<text::Range>())) {
    if (std::cmp_greater_equal(range.last - range.first, max_per_session)) {
      return {};
    }
    for (int step = 0; step <= range.last - range.first; ++step) {
      numbers.push_back(range.first + step);
    }
  }
  return numbers;
}

// Empty if it names one that is not there.
std::vector<int> numbers_in(const Marker& marker, const List& list) {
  std::vector<int> numbers = numbers_written_in(marker);
  if (!marker.numbers) {
    std::ranges::transform(list, std::back_inserter(numbers), &Attachment::number);
  }
  const auto exists = [&](int each) {
    return std::ranges::count(list, each, &Attachment::number) > 0;
  };
  return std::ranges::all_of(numbers, exists) ? numbers : std::vector<int>();
}

std::string listed(const std::vector<int>& numbers, std::string_view separator) {
  std::vector<std::string> words(numbers.size());
  std::ranges::transform(numbers, words.begin(), [](int each) { return std::to_string(each); });
  return text::join(words, separator);
}

Message mention(const std::vector<int>& numbers) {
  return numbers.size() == 1 ? message("one_attachment", "attachment {}", numbers.front())
                             : message("attachments", "attachments {}", listed(numbers, ", "));
}

Message problem_with(const Marker& marker, const List& list) {
  const std::vector<int> present = numbers_in({}, list);
  return message("bad_marker", "{} names no attachment: the session has {}", marker.typed,
                 present.empty() ? message("none", "none") : mention(present));
}

std::string block_for(const Attachment& attachment, const std::filesystem::path& directory) {
  std::string_view kind = name_of(attachment.kind);
  std::string body = attachment.text;
  if (attachment.kind == Kind::file) {
    kind = "read-only file";
    body = directory / attachment.copy;
  } else if (attachment.kind == Kind::link && body.empty()) {
    body = attachment.name;
  } else if (attachment.kind == Kind::link) {
    kind = "saved web page";
  }
  // A saved page must not be able to end its block, and so pass for the person's own words.
  body = text::replace_all(body, "</attachment", "<\\/attachment");
  body = text::replace_all(body, "</cmdq-attachments", "<\\/cmdq-attachments");
  return "<attachment number=\"" + std::to_string(attachment.number) + "\" kind=\"" +
         std::string(kind) + "\">\n" + body + (body.ends_with('\n') ? "" : "\n") +
         "</attachment>\n";
}

void write_preface(Expansion& expansion, const List& list, const std::filesystem::path& directory) {
  constexpr std::size_t room_for_the_end = 256;
  std::string& preface = expansion.preface = preface_start;
  std::vector<int> dropped;
  for (const int number : expansion.named) {
    const std::string block =
        block_for(*std::ranges::find(list, number, &Attachment::number), directory);
    const std::size_t total = expansion.text.size() + preface.size() + block.size();
    if (dropped.empty() && total + room_for_the_end <= max_expanded_bytes) {
      preface += block;
    } else {
      dropped.push_back(number);
    }
  }
  if (!dropped.empty()) {
    expansion.left_out = message(
        "attachments_dropped", "Dropped from the prompt, which would be over the limit of {}: {}.",
        text::size_of(max_expanded_bytes), mention(dropped));
    preface += expansion.left_out.english() + '\n';
  }
  preface += preface_end;
}

bool is_same(const Attachment& a, const Attachment& b) {
  return a.kind == b.kind && a.name == b.name && a.copy == b.copy && a.text == b.text;
}

}  // namespace

Expansion expand(std::string_view prompt, const List& list,
                 const std::filesystem::path& directory) {
  Expansion expansion;
  expansion.text = replace_markers(prompt, [&](const Marker& marker) {
    if (marker.is_escaped) {
      return std::string(marker.typed);
    }
    const std::vector<int> numbers = numbers_in(marker, list);
    if (numbers.empty() && expansion.problem.empty()) {
      expansion.problem = problem_with(marker, list);
    }
    for (const int number : numbers) {
      if (std::ranges::count(expansion.named, number) == 0) {
        expansion.named.push_back(number);
      }
    }
    return "(" + mention(numbers).english() + ")";
  });
  if (!expansion.named.empty()) {
    write_preface(expansion, list, directory);
  }
  return expansion;
}

std::string with_markers_escaped(std::string_view text) {
  return replace_markers(text, [](const Marker& marker) {
    return (marker.is_escaped ? "\\\\" : "\\") + std::string(marker.typed);
  });
}

std::string_view without_preface(std::string_view message) {
  for (const auto& [start, end] :
       {std::pair(preface_start, preface_end), {leavings_start, leavings_end}}) {
    if (const auto at = message.starts_with(start) ? message.find(end) : std::string_view::npos;
        at != std::string_view::npos) {
      message.remove_prefix(at + end.size());
    }
  }
  return message;
}

void carry(Task& task, const List& from, List& to, bool everything) {
  const std::vector<int> named =
      expand(task.prompt + '\n' + task.follow_up.value_or(""), from, {}).named;
  const bool keeps_numbers = to.empty();
  std::map<int, int> new_numbers;
  for (const Attachment& each : from) {
    if (!everything && each.task != task.id && std::ranges::count(named, each.number) == 0) {
      continue;
    }
    const auto twin = std::ranges::find_if(to, std::bind_front(is_same, std::cref(each)));
    if (keeps_numbers) {
      to.push_back(each);
    } else {
      new_numbers[each.number] = twin == to.end() ? add(to, each) : twin->number;
    }
  }
  const auto renumbered = [&](const Marker& marker) {
    std::vector<int> numbers = numbers_written_in(marker);
    if (marker.is_escaped || !marker.numbers || numbers.empty() || keeps_numbers) {
      return (marker.is_escaped ? "\\" : "") + std::string(marker.typed);
    }
    std::ranges::transform(numbers, numbers.begin(), [&](int old) {
      return new_numbers.contains(old) ? new_numbers.at(old) : old;
    });
    return "[" + marker.word + ":" + listed(numbers, ",") + "]";
  };
  task.prompt = replace_markers(task.prompt, renumbered);
  if (task.follow_up) {
    task.follow_up = replace_markers(*task.follow_up, renumbered);
  }
}

}  // namespace cmdq::attachments
