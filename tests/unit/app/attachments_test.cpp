#include <sys/stat.h>

#include "core/text/text.hpp"
#include "tests/unit/app/operations.hpp"

namespace cmdq::test {
namespace {

class AttachmentOperations : public Operations {
 protected:
  Json list(int id) { return call("attachment.list", {{"session", id}}); }

  std::ptrdiff_t copies() const {
    std::error_code missing;
    return std::distance(std::filesystem::directory_iterator(paths().attachments(), missing), {});
  }
};

TEST_F(AttachmentOperations, BadOnesAreRefusedAndLeaveNothing) {
  set("attachments.max_file_mb", "1");
  const std::string good = make_file("good", std::string(1U << 20U, 'x'));
  ::mkfifo(path("pipe").c_str(), 0600);
  const std::map<std::string, const char*> bad_files{
      {path("bin"), "is_a_directory"},
      {"/dev/zero", "is_a_device"},
      {path("pipe"), "is_a_device"},
      {path("missing"), "cannot_attach"},
      {make_file("big", std::string((1U << 20U) + 1, 'x')), "file_too_large"}};
  for (const auto& [file, code] : bad_files) {
    expect_bad_input("add", {{"prompt", "x"}, {"attach", {good, file}}}, code);
  }
  expect_bad_input("add", {{"prompt", "x"}, {"link", "ftp://example.com"}}, "link_scheme");
  const std::string half(33'000, 'm');
  expect_bad_input("add", {{"prompt", "x"}, {"memo", {half, half}}}, "too_many_memos");
  EXPECT_EQ(copies(), 0);

  add("shop", "x", {{"todo", true}});
  call("attachment.add", {{"session", 1}, {"attach", std::vector(10, good)}});
  expect_bad_input("attachment.add", {{"session", 1}, {"attach", good}}, "too_many_attachments");
  expect_bad_input("add", {{"prompt", "x"}, {"under", 1}, {"memo", "more"}},
                   "too_many_attachments");
  EXPECT_EQ(copies(), 10);

  caller.role = app::Role::run;
  expect_refusal("add", {{"prompt", "x"}, {"todo", true}, {"attach", good}}, "inside_a_run");
  expect_refusal("attachment.rm", {{"session", 1}, {"attachment", 1}}, "inside_a_run");
}

TEST_F(AttachmentOperations, OddNamesAreCopiedApartUnderSafeOnes) {
  add("shop", "x", {{"todo", true}});
  for (const std::string name :
       {"a/보고서 최종.md", "b/보고서 최종.md", "b/../..secret", "$(touch x) #1\n.txt"}) {
    call("attachment.add", {{"session", 1}, {"attach", make_file(name, name)}});
    const os::Path copy = list(1).back()["path"].get<std::string>();
    EXPECT_EQ(os::read_file(copy, 100), name);
    EXPECT_EQ(copy.parent_path().parent_path(), paths().attachments());
    EXPECT_EQ(copy.filename(), text::plain_word(copy.filename().native()));
    EXPECT_EQ(std::filesystem::status(copy).permissions(), std::filesystem::perms::owner_read);
  }
  expect_bad_input("attachment.show", {{"session", 1}, {"attachment", "보고서 최종.md"}},
                   "ambiguous_attachment");
}

TEST_F(AttachmentOperations, FollowATaskIntoAChainAndOutAgain) {
  add("shop", "Parent [attach:1]", {{"todo", true}, {"memo", "PARENT'S"}});
  add("shop", "Child [attach:1]", {{"todo", true}, {"attach", make_file("a.txt", "a")}});
  EXPECT_EQ(call("chain", {{"id", 2}, {"under", 1}})["prompt"], "Child [attach:2]");
  EXPECT_EQ(list(1).at(1)["name"], "a.txt");
  call("detach", {{"id", 2}});
  call("rm", {{"id", 1}});
  EXPECT_EQ(call("attachment.show", {{"session", 2}, {"attachment", 2}})["text"], "a");
  call("rm", {{"id", 2}});
  EXPECT_TRUE(was_told("attachments_deleted"));
  EXPECT_EQ(copies(), 0);
}

}  // namespace
}  // namespace cmdq::test
