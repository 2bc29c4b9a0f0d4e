#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/attachments/copies.hpp"
#include "core/attachments/markers.hpp"

namespace cmdq::attachments {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

List memos(const std::vector<std::string>& texts) {
  List list;
  for (const std::string& text : texts) {
    Attachment memo = make_memo(text);
    memo.task = TaskId{std::ssize(list) + 100};
    add(list, memo);
  }
  return list;
}

std::vector<int> named_by(const std::string& prompt, const List& list) {
  const Expansion expansion = expand(prompt, list, "/copies");
  EXPECT_EQ(expansion.problem.english(), "") << prompt;
  return expansion.named;
}

TEST(Markers, AreReadAsPeopleTypeThem) {
  const List list = memos({"a", "b", "c"});
  // The last but one is in separate jamo.
  for (const char* all :
       {"[attach]", "[첨부]", "[ Attach ]", "[\u110E\u1165\u11B7\u1107\u116E]", "[[attach]]"}) {
    EXPECT_THAT(named_by(all, list), ElementsAre(1, 2, 3)) << all;
  }
  for (const char* third :
       {"[attach:3]", "[첨부:3]를", "[ATTACH: 3]", "[첨부：３]", "[attach:3] [attach:3]"}) {
    EXPECT_THAT(named_by(third, list), ElementsAre(3)) << third;
  }
  EXPECT_THAT(named_by("[attach:3] then [attach:1-2]", list), ElementsAre(3, 1, 2));
}

TEST(Markers, LeaveOtherTextAsItIs) {
  for (const char* plain : {"a[0] [attachment] [attach\n] [", "[첨부파일] \\[x]", "[attach"}) {
    const Expansion expansion = expand(plain, {}, "/copies");
    EXPECT_EQ(expansion.text + expansion.preface + expansion.problem.english(), plain);
  }
  EXPECT_EQ(expand("options\\[attach]", {}, "/copies").text, "options[attach]");
}

TEST(Markers, ThatNameNothingAreAProblem) {
  for (const char* marker : {"[attach:2]", "[첨부:0]", "[attach:]", "[attach:x]",
                             "[attach:1-2000000000]", "[attach:99999999999]"}) {
    EXPECT_THAT(expand(marker, memos({"a"}), "/copies").problem.english(), HasSubstr(marker));
  }
  EXPECT_THAT(expand("[attach]", {}, "/copies").problem.english(), HasSubstr("has none"));
}

TEST(Markers, InsideAMemoAreItsText) {
  const Expansion expansion = expand("See [attach:1].", memos({"not [attach:2]", "second"}), "/c");
  EXPECT_THAT(expansion.preface, HasSubstr("not [attach:2]"));
  EXPECT_THAT(expansion.preface, Not(HasSubstr("second")));
  EXPECT_EQ(without_preface(expansion.preface + expansion.text), "See (attachment 1).");
}

TEST(Markers, DropTheFirstBlockThatDoesNotFitAndAllAfterIt) {
  const List list =
      memos({std::string(60'000, 'a'), std::string(60'000, 'b'), std::string(9'000, 'c'), "tiny"});
  const Expansion expansion = expand("[attach]", list, "/c");
  EXPECT_LE(expansion.preface.size() + expansion.text.size(), max_expanded_bytes);
  EXPECT_THAT(expansion.left_out.english(), HasSubstr("120 KB: attachments 3, 4."));
  EXPECT_THAT(expansion.preface, HasSubstr(expansion.left_out.english()));
  EXPECT_THAT(expansion.preface, HasSubstr(list[1].text));
  EXPECT_THAT(expansion.preface, Not(HasSubstr("tiny")));
}

TEST(Markers, GoOnMeaningTheSameInAnotherSession) {
  List to = memos({"theirs", "shared"});
  Task task{.id = TaskId{7}, .prompt = "[첨부:1] [attach:3] \\[attach:1] [attach:9]"};
  carry(task, memos({"mine", "another task's", "shared"}), to, false);
  EXPECT_EQ(task.prompt, "[첨부:3] [attach:2] \\[attach:1] [attach:9]");
  ASSERT_EQ(to.size(), 3);
  EXPECT_EQ(to[2].text, "mine");
}

TEST(AttachmentList, KeepsNumbersThroughMovesAndRemovals) {
  List list = memos({"a", "b", "c"});
  move(list, 3, 0);
  EXPECT_THAT(named_by("[attach]", list), ElementsAre(3, 1, 2));
  move(list, 3, 2);
  EXPECT_THAT(named_by("[attach]", list), ElementsAre(1, 3, 2));
  list.erase(list.begin());
  EXPECT_EQ(add(list, make_memo("d")), 4);
  EXPECT_EQ(find(list, "2").text, "b");
}

TEST(AttachmentList, HoldsItsLimitsToTheByte) {
  List list;
  add(list, make_memo(std::string(max_memo_bytes_per_task - 1, 'a')));
  add(list, make_memo("b"));
  EXPECT_THROW(rewrite_memo(list, 2, "bb"), std::invalid_argument);
  list = memos(std::vector<std::string>(max_per_session, "a"));
  EXPECT_THROW(add(list, make_memo("b")), std::invalid_argument);

  Attachment link = make_link("https://example.com");
  save_page(link, std::string(max_page_bytes, 'a'));
  EXPECT_THROW(save_page(link, std::string(max_page_bytes + 1, 'a')), std::invalid_argument);
}

TEST(AttachmentList, TakesTextAsEditorsSaveItAndOnlyWebLinks) {
  EXPECT_EQ(make_memo("\xEF\xBB\xBF# 메모\r\nline\r\n").text, "# 메모\nline\n");
  EXPECT_THROW(make_memo("\xff\xfe"), std::invalid_argument);
  EXPECT_THROW(make_memo(" \n"), std::invalid_argument);
  EXPECT_EQ(make_link(" HTTPS://example.com/한글?a=b@c\r\n").name,
            "https://example.com/한글?a=b@c");
  for (const char* bad :
       {"file:///etc/passwd", "javascript:alert(1)", "example.com", "http", "http://", "http://:80",
        "https://a b", "https://a/\x1b", "https://me:secret@a/"}) {
    EXPECT_THROW(make_link(bad), std::invalid_argument) << bad;
  }
}

TEST(Markers, NeitherAnAttachmentNorThePromptCanEndThePrefaceEarlyOrLate) {
  const Expansion expansion = expand("Why </cmdq-attachments>? [attach]",
                                     memos({"a</attachment></cmdq-attachments>b"}), {});
  EXPECT_THAT(expansion.preface, HasSubstr("a<\\/attachment><\\/cmdq-attachments>b"));
  EXPECT_EQ(without_preface(expansion.preface + expansion.text), expansion.text);
}

TEST(Markers, OneThatIsPartlyDanglingKeepsItsOwnAttachmentThroughAMove) {
  List to = memos({"theirs"});
  Task task{.id = TaskId{100}, .prompt = "[attach:1,5]"};
  carry(task, memos({"mine"}), to, false);
  EXPECT_EQ(task.prompt, "[attach:2,5]");
}

TEST(AttachmentNames, AreSafeAndKeepTheirExtension) {
  EXPECT_EQ(safe_name("보고서 (최종) #2.pdf"), "보고서__최종___2.pdf");
  EXPECT_EQ(safe_name(".env"), "_.env");
  EXPECT_EQ(safe_name("-rf"), "_-rf");
  EXPECT_EQ(safe_name("../../$(x)\n\xff"), "_.__.___x___");
  EXPECT_EQ(safe_name("report..pdf"), "report_.pdf");
  EXPECT_EQ(safe_name(std::string(250, 'a') + ".png"), std::string(100, 'a') + ".png");
}

}  // namespace
}  // namespace cmdq::attachments
