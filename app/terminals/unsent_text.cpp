#include "app/terminals/unsent_text.hpp"

#include "app/outbox/delivery.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

namespace fs = std::filesystem;

os::Path box_file(const os::Paths& paths, const Terminal& terminal) {
  return paths.terminals() / ("box-" + label(terminal.id));
}

os::Path unsent_file(const os::Paths& paths, const std::string& session_id) {
  return paths.terminals() / ("unsent-" + text::plain_word(session_id));
}

std::optional<std::string> take_file(const os::Path& file) {
  auto content = os::read_file(file, std::string::npos);
  if (content) {
    fs::remove(file);
  }
  return content;
}

}  // namespace

void note_prompt_box(const os::Paths& paths, const Terminal& terminal, const std::string& box) {
  if (terminal.must_close && !terminal.is_adopted) {
    os::replace_file(box_file(paths, terminal), box, os::Survive::crash);
  } else {
    fs::remove(box_file(paths, terminal));
  }
}

std::string ask_for_prompt_box(const os::Paths& paths, const Terminal& terminal) {
  const std::string noted = take_file(box_file(paths, terminal)).value_or("");
  ring_plugins(paths);
  std::optional<std::string> answer;
  os::poll_until(Seconds(5), [&] {
    answer = take_file(box_file(paths, terminal));
    return answer.has_value();
  });
  return answer.value_or(noted);
}

void keep_unsent_text(const os::Paths& paths, const std::string& session_id,
                      const std::string& box) {
  if (!text::is_blank(box)) {
    const auto earlier = unsent_text(paths, session_id);
    os::replace_file(unsent_file(paths, session_id), earlier ? *earlier + '\n' + box : box,
                     os::Survive::power_cut);
  }
}

std::optional<std::string> unsent_text(const os::Paths& paths, const std::string& session_id) {
  return os::read_file(unsent_file(paths, session_id), std::string::npos);
}

void forget_unsent_text(const os::Paths& paths, const std::string& session_id) {
  fs::remove(unsent_file(paths, session_id));
}

}  // namespace cmdq::app
