#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Export : public EndToEnd {
 protected:
  std::string session_with(const std::string& reply) {
    script(json{{"점검", {{{"text", reply}}, {{"text", "Kept back"}}}}}.dump());
    return session_of("shop", "결제 모듈을 점검해 줘");
  }

  std::string text_of_pdf(const std::string& name) {
    return os::run({.argv = {"/usr/bin/pdftotext", "-layout", gate(name), "-"}}).out;
  }

  // From its header.
  unsigned height_of_png(const std::string& name) {
    const std::string bytes = contents(gate(name));
    EXPECT_TRUE(bytes.starts_with("\x89PNG"));
    return (static_cast<unsigned char>(bytes.at(22)) * 256U) +
           static_cast<unsigned char>(bytes.at(23));
  }

  const std::string sample = contents(CMDQ_TESTS_DIR "/fixtures/reply.md");
};

TEST_F(Export, ReplacingAFileKeepsItsModeAndAReplyThatWasCutOffEndsItsCodeBlock) {
  os::write_file(gate("chat.md"), "private");
  os::write_file(gate("chat.page-2.md"), "");
  const auto exported = cmdq(
      {"history", session_with("```\nclosed\n```\n````py\n```\ncut o"), "--export", "chat.md"});
  EXPECT_THAT(contents(gate("chat.md")), ::testing::EndsWith("cut o\n````\n"));
  EXPECT_EQ(std::filesystem::status(gate("chat.md")).permissions(), std::filesystem::perms(0600));
  EXPECT_THAT(exported.err, HasSubstr("from an earlier export"));
}

TEST_F(Export, APersonIsAskedBeforeAFileIsReplaced) {
  os::write_file(gate("notes.md"), "mine");
  const Words words{"history", session_with("Theirs"), "--export", "notes.md"};
  EXPECT_THAT(on_terminal(words, "n\n").out, HasSubstr("replaces"));
  EXPECT_EQ(contents(gate("notes.md")), "mine");
  on_terminal(words, "y\n");
  EXPECT_THAT(contents(gate("notes.md")), HasSubstr("Theirs"));
}

TEST_F(Export, APdfHasTheKoreanTheCodeAndTheTableAsTextWithNoMarkupLeft) {
  const os::Finished exported = cmdq({"history", session_with(sample), "--export", "노트.PDF"});
  EXPECT_EQ(exported.err, "");
  const std::string page = text::one_line(text_of_pdf("노트.PDF"));
  for (const char* expected :
       {"결제 모듈을 점검해 줘", "중복 결제(치명적)가", "1~3일, 길면 5~7일", "vector<int>",
        "2. 실패한 요청은", "def charge(order: Order) -> Receipt:", "timeout=30)",
        "항목 Before After 비고", "p99 latency 840 ms 310 ms",
        "https://example.com/docs/retries"}) {
    EXPECT_THAT(page, HasSubstr(expected));
  }
  for (const char* markup : {"**", "```", "##", "|", "~~"}) {
    EXPECT_THAT(page, Not(HasSubstr(markup)));
  }
  // What ran off the page would be missing.
  EXPECT_THAT(text::replace_all(page, " ", ""), HasSubstr("넘어가야하므로여기에서확인합니다"));
}

TEST_F(Export, ALongReplyLosesNothingAtPageBreaks) {
  std::string table = "| Heading |\n|-|\n";
  std::string code = "```\n";
  for (int number = 0; number < 200; ++number) {
    table += "| row-" + std::to_string(number) + "; |\n";
    code += "line-" + std::to_string(number) + ";\n";
  }
  const std::string id = session_with(table + "\n" + code + "```\n" + std::string(20'000, 'Z') +
                                      "\n\n" + std::string(5000, '>') + " deep");
  succeed({"history", id, "--export", "long.pdf"});
  const std::string pages = text_of_pdf("long.pdf");
  for (int number = 0; number < 200; ++number) {
    ASSERT_THAT(pages, HasSubstr("row-" + std::to_string(number) + ";"));
    ASSERT_THAT(pages, HasSubstr("line-" + std::to_string(number) + ";"));
  }
  EXPECT_EQ(std::ranges::count(pages, 'Z'), 20'000);
  EXPECT_THAT(pages, HasSubstr("deep"));
  EXPECT_THAT(text::split(pages, '\f').at(1), HasSubstr("Heading"));

  EXPECT_EQ(query({"history", id, "--export", "long.png"})["files"],
            json({"long.png", "long.page-2.png"}));
  EXPECT_LE(height_of_png("long.png"), 16'000);
  EXPECT_GT(height_of_png("long.page-2.png"), 1000);
}

TEST_F(Export, MarkdownHasOnlyTheChosenQuestions) {
  const std::string id = session_with(sample);
  succeed({"reply", "1", "Something private"});
  settled("1");
  succeed({"history", id, "--export", "notes.md"});
  EXPECT_THAT(contents(gate("notes.md")), HasSubstr("> Something private\n\nKept back\n"));
  EXPECT_EQ(query({"history", id, "--export", "notes.md", "--questions", "1"})["questions"], 1);
  const std::string chosen = contents(gate("notes.md"));
  EXPECT_THAT(chosen, HasSubstr("> 결제 모듈을 점검해 줘\n\n" + std::string(text::trim(sample))));
  EXPECT_THAT(chosen, Not(HasSubstr("private")));

  expect_refusal({"history", id, "--export", "notes.md", "--questions", "3"}, 2, "no question 3");
  expect_refusal({"history", id, "--export", "notes.txt"}, 2, ".md, .pdf or .png");
  expect_refusal({"history", id, "--export", "nowhere/notes.pdf"}, 2, "no directory");
  EXPECT_EQ(contents(gate("notes.md")), chosen);
}

TEST_F(Export, WarnsWhenNoFontCoversTheText) {
  const std::string id = session_with("Plain");
  os::write_file(gate("fonts.conf"),
                 "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir>"
                 "<cachedir>" +
                     gate("tmp") + "</cachedir></fontconfig>");
  home.environment()["FONTCONFIG_FILE"] = gate("fonts.conf");
  const os::Finished exported = cmdq({"history", id, "--export", "boxes.png"});
  EXPECT_EQ(exported.code, 0);
  EXPECT_THAT(exported.err, HasSubstr("no installed font covers 9 characters"));
  EXPECT_THAT(exported.err, HasSubstr("fonts-nanum"));
  EXPECT_GT(height_of_png("boxes.png"), 200);
}

}  // namespace
}  // namespace cmdq::test
