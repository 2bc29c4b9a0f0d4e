#include "core/text/text.hpp"
#include "tests/e2e/fixture.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

class Housekeeping : public WithFakeClient {
 protected:
  os::Path aged_log(const std::string& reply, int days) {
    const auto id = add("shop", "finish " + reply);
    settled(id);
    os::Path log = home.paths().run(std::stoi(id)).log;
    fs::last_write_time(log, fs::file_time_type::clock::now() - std::chrono::days(days));
    return log;
  }
};

TEST_F(Housekeeping, OldLogsAreCompressedAndStillReadAndOlderOnesDeleted) {
  const os::Path recent = aged_log("recent", 29);
  const os::Path old = aged_log("old", 31);
  const os::Path ancient = aged_log("ancient", 91);
  const std::string readable = succeed({"logs", "2"});
  const std::string raw = contents(old);
  succeed({"restart"});
  eventually("the logs to be tidied", [&] { return !fs::exists(old) && !fs::exists(ancient); });

  EXPECT_TRUE(fs::exists(recent));
  EXPECT_EQ(succeed({"logs", "2"}), readable);
  EXPECT_EQ(succeed({"logs", "2", "--raw"}), raw);
  EXPECT_EQ(succeed({"result", "2"}), "old\n");
  EXPECT_THAT(cmdq({"logs", "3"}).err, HasSubstr("logs.delete_after_days"));
  EXPECT_EQ(succeed({"result", "3"}), "ancient\n");

  set("logs.delete_after_days", "30");
  eventually("the compressed log to go", [&] { return !fs::exists(old.string() + ".gz"); });
}

TEST_F(Housekeeping, TheBrokersLogRotates) {
  succeed({"start"});
  os::write_file(home.paths().broker_log(), std::string(1'100'000, 'x') + "\nearlier\n");
  succeed({"start"});
  settled(add("shop", "finish"));
  succeed({"stop"});
  EXPECT_LT(fs::file_size(home.paths().broker_log()), 1000);
  const json lines = query({"logs", "broker"});
  EXPECT_EQ(lines.at(1), "earlier");
  EXPECT_THAT(lines.back().dump(), HasSubstr("left"));
}

TEST_F(Housekeeping, CleanRemovesWhatIsFinishedWithItsLogs) {
  const os::Path log = aged_log("done", 0);
  settled(add("blog", "fail broken"));
  add("shop", "later", {"--todo"});
  EXPECT_EQ(query({"clean", "-C", gate("shop")})["removed"], json::array({1}));
  EXPECT_FALSE(fs::exists(log));
  EXPECT_EQ(query({"clean"})["removed"], json::array({2}));
  EXPECT_EQ(query({"list", "--all"}).size(), 1);
}

}  // namespace
}  // namespace cmdq::test
