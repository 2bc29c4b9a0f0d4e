#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/config/shortcuts.hpp"
#include "core/os/temporary_directory.hpp"
#include "core/text/text.hpp"
#include "tui/draft.hpp"
#include "tui/markdown_lines.hpp"

namespace cmdq::tui {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Words texts_of(const Lines& lines) {
  Words texts;
  for (const Line& line : lines) {
    std::string whole;
    for (const Span& span : line) {
      whole += span.text;
    }
    texts.push_back(whole.erase(whole.find_last_not_of(' ') + 1));
  }
  return texts;
}

TEST(Decoder, GivesTheSameWhereverTheBytesAreDivided) {
  const std::string bytes =
      "a한\x1b\r\x12\x1bOP\x1b[<0;5;3M\x1b[?1;2c\x1b[200~q\r\n\x1b[Ax\x1b[201~\x1b\x1b[A\xffz";
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    Decoder decoder;
    Words seen;
    for (const std::string& part : {bytes.substr(0, cut), bytes.substr(cut)}) {
      for (const Input& input : decoder.feed(part)) {
        if (const auto* mouse = std::get_if<Mouse>(&input)) {
          seen.push_back(std::to_string(mouse->x) + ',' + std::to_string(mouse->y));
        } else {
          seen.push_back(std::holds_alternative<Key>(input) ? std::get<Key>(input).name
                                                            : std::get<Paste>(input).text);
        }
      }
    }
    EXPECT_THAT(seen, ElementsAre("a", "한", "alt+enter", "ctrl+r", "f1", "4,2", "q\n\x1b[Ax",
                                  "esc", "up", "z"))
        << cut;
  }
}

TEST(Decoder, APauseEndsAPasteThatBrokeOff) {
  Decoder decoder;
  EXPECT_TRUE(decoder.feed("\x1b[200~abc").empty());
  EXPECT_TRUE(decoder.pause_that_decides());
  EXPECT_EQ(std::get<Paste>(decoder.after_pause().at(0)).text, "abc");
  EXPECT_EQ(std::get<Key>(decoder.feed("q").at(0)).name, "q");
}

TEST(Lines, NeverExceedTheirWidthNorHoldAnEscapeWhateverTheText) {
  const Words pieces{"word",    " ",  "\n", "한글", "👍🏽", "👨‍👩‍👧", "❤️",
                     "\x1b[2J", "\t", "é",  "\xff", "**",   "| a | b |\n|-|-|\n", "- "};
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (int count = 0; count < 40; ++count) {
      text += pieces[random() % pieces.size()];
    }
    const int width = 4 + static_cast<int>(random() % 40);
    for (const Line& line : wrapped({text}, width)) {
      EXPECT_LE(cells(line), width) << seed;
      EXPECT_EQ(cells(spread(line, {"끝"}, width - 1)), width - 1) << seed;
    }
    EXPECT_THAT(text::join(texts_of(markdown_lines(text, 60)), ""),
                ::testing::Not(HasSubstr("\x1b")))
        << seed;
  }
}

TEST(Lines, MarkdownIsLaidOut) {
  EXPECT_THAT(
      texts_of(markdown_lines(
          "# Title\n1. **one** two three four\n2. 둘\n\n| 이름 | n |\n|-|-:|\n| a | 100 |", 18)),
      ElementsAre("Title", "", "1. one two three", "   four", "2. 둘", "", "이름 │   n",
                  "─────┼────", "a    │ 100"));
}

TEST(TextEditor, MovesByCharactersAndLines) {
  TextEditor editor("가나다\nab cd");
  for (const char* key : {"ctrl+w", "backspace", "up", "x", "delete", "end", "left", "backspace"}) {
    EXPECT_TRUE(editor.take({key}));
  }
  EXPECT_EQ(editor.text(), "가다\nab");
  EXPECT_FALSE(editor.take({"enter"}));
}

TEST(Draft, TakesDropsAsTerminalsWriteThemAndKeepsMarkersInStep) {
  const os::TemporaryDirectory directory;
  const std::string folder = directory.path();
  os::write_file(folder + "/a b.png", "\x89PNG\r\n\x1a\n");
  os::write_file(folder + "/한.txt", "text");
  Draft draft;
  for (const std::string& other :
       Words{"/no/such/file", "see https://example.com", folder, "word"}) {
    EXPECT_FALSE(draft.take_drop(other)) << other;
  }
  EXPECT_TRUE(draft.take_drop("https://example.com/a\n"));
  EXPECT_TRUE(draft.take_drop("file://" + folder + "/%ED%95%9C.txt " + folder + "/a\\ b.png"));
  EXPECT_TRUE(draft.take_drop("'" + folder + "/a b.png' "));
  EXPECT_EQ(draft.prompt(), "[attach:1][attach:2][IMAGE][IMAGE]");

  draft.editor.take({"backspace"});
  draft.remove(draft.attachments().front().token);
  draft.numbers_taken = 4;
  EXPECT_EQ(draft.prompt(), "[attach:5][IMAGE]");
  EXPECT_EQ(draft.as_plain_text(), folder + "/한.txt" + folder + "/a b.png");
  EXPECT_THAT(draft.spec().images, ElementsAre(folder + "/a b.png"));
  EXPECT_THAT(draft.spec().attachments,
              ElementsAre(app::NewAttachment{attachments::Kind::file, folder + "/한.txt"}));
}

TEST(Shortcuts, AreReadAsPeopleWriteThemAndTheDefaultsDoNotClash) {
  using config::Action;
  for (const char* typed : {"Ctrl-X", "C-x", "^X", " ctrl+x "}) {
    EXPECT_EQ(parse_key(Action::run, typed), "ctrl+x");
  }
  EXPECT_EQ(parse_key(Action::run, "None"), "");
  EXPECT_EQ(parse_key(Action::run, "default"), "r");
  for (const char* refused : {"Enter", "ctrl+r", "f13", "xy", "한"}) {
    EXPECT_THROW(parse_key(Action::run, refused), std::invalid_argument) << refused;
  }
  EXPECT_THROW(parse_key(Action::attach, "x"), std::invalid_argument);
  config::Keys keys;
  for (const config::Shortcut& shortcut : config::shortcuts) {
    keys.at(static_cast<std::size_t>(shortcut.action)) =
        parse_key(shortcut.action, shortcut.default_key);
    EXPECT_NO_THROW(check_no_clash(keys, shortcut.action));
  }
}

}  // namespace
}  // namespace cmdq::tui
