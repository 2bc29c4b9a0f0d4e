#include <csignal>

#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

class Notifications : public WithFakeClient {
 protected:
  Words titles() {
    Words found;
    for (const json& event : query({"notifications"})) {
      found.push_back(event["title"]);
    }
    return found;
  }

  std::string await_line(const std::string& name) {
    eventually(name, [&] { return contents(gate(name)).ends_with('\n'); });
    return contents(gate(name));
  }
};

TEST_F(Notifications, NameTheTaskAndAreMarkedReadByListing) {
  succeed({"pause"});  // So that they are one batch.
  add("shop", "finish");
  add("shop", "begin; say hm; fail broken");
  add("shop", R"(begin; echo '{"type":"result","is_error":false,"num_turns":0}')");
  const auto killed = add("shop", "begin; kill -9 $$");
  succeed({"unpause"});
  await_status(killed, "interrupted");
  succeed({"cancel", killed});
  eventually("the digest of the batch", [&] { return query({"status"})["unread"] == 5; });
  EXPECT_EQ(titles(), (Words{"#1 Done", "#2 Failed", "#3 Needs you", "#4 Interrupted",
                             "Digest: 2 for you, 1 Done"}));
  EXPECT_EQ(query({"status"})["unread"], 0);
  EXPECT_EQ(query({"notifications"}).at(0)["read"], true);
}

TEST_F(Notifications, AHoldHasOneHoweverManyTasksAndProbesMeetIt) {
  const std::string no_login =
      R"(await go; begin; echo '{"type":"result","is_error":true,"api_error":"no_credential"}'; exit 1)";
  for (const char* project : {"shop", "blog", "wiki"}) {
    await_status(add(project, no_login), "running");
  }
  open_gate("go");
  cmdq({"wait"});
  succeed({"probe"});
  cmdq({"wait"});
  EXPECT_THAT(titles(), ::testing::ElementsAre(HasSubstr("waits: login needed")));
}

TEST_F(Notifications, GoToTheDesktopAsTextAndToTheCommandAsJsonForThePickedKinds) {
  os::write_file(gate("bin/notify-send"), "#!/bin/sh\necho \"$*\" >> ~/desktop\n");
  std::filesystem::permissions(gate("bin/notify-send"), std::filesystem::perms::owner_all);
  set("notify.command", "cat >> ~/phone");
  set("notify.events", "Done");
  add("shop", "fail ignored");
  add("shop", "finish # <b>$(touch ~/pwned)</b>");

  const json sent = json::parse(await_line("phone"));
  EXPECT_EQ(sent["kind"], "done");
  EXPECT_EQ(sent["task"], 2);
  EXPECT_EQ(await_line("desktop"),
            "--app-name=cmdq -- cmdq: #2 Done finish # &lt;b&gt;$(touch ~/pwned)&lt;/b&gt;\n");
  EXPECT_FALSE(std::filesystem::exists(gate("pwned")));
}

TEST_F(Notifications, ANotifierThatHangsDelaysNothingAndIsEnded) {
  set("notify.command", "echo $$ > ~/notifier; exec sleep 300");
  settled(add("shop", "finish"));
  const pid_t notifier = await_pid("notifier");
  set("notify.command", "no-such-program");
  EXPECT_EQ(settled(add("shop", "finish"))["status"], "done");
  EXPECT_TRUE(is_alive(notifier));
  eventually("the notifier to be ended", [&] { return !is_alive(notifier); });
}

}  // namespace
}  // namespace cmdq::test
