// Each view's cells are compared with those in tests/fixtures/screens. After a change that is
// meant, CMDQ_REDRAW=1 stores the new ones.

#include "core/queue/settle.hpp"
#include "core/store/store.hpp"
#include "tests/e2e/screen.hpp"
#include "tests/git_project.hpp"

namespace cmdq::test {
namespace {

using namespace std::chrono_literals;
using Look = std::tuple<std::string, int, int>;

class Pictures : public OnScreen, public ::testing::WithParamInterface<Look> {
 protected:
  static constexpr WallTime morning{Seconds(1'926'234'000)};  // 2031-01-15 09:00 UTC.

  // One real night, whose times are then made the same for every run of this test.
  void have_a_night() {
    const os::Path shop = make_repository(gate("shop"));
    os::write_file(shop / "cart.js",
                   "// The cart.\nfunction total(items) {\n  return items.reduce(add);\n}\n");
    shell(shop, "git add .; git commit -qm cart");
    const auto runs = [](const char* line) {
      return json{{"tool", "Bash"}, {"input", {{"command", line}}}};
    };
    script(json{{"Handle an empty",
                 {runs("sed -i 's/(add)/(add, 0)/' cart.js; echo 'Empty carts cost 0.' >NOTES.md"),
                  {{"text", "An empty cart now costs 0."}}}},
                {"Choose a database",
                 {{{"text", "Should it be **SQLite** or PostgreSQL?"}, {"outcome", "question"}}}}}
               .dump());
    settled(
        add("shop", "Handle an empty cart", {"--worktree", "--allow", "Bash", "--check", "true"}));
    settled(add("shop", "Choose a database"));
    succeed({"stop"});
    home.environment().insert({{"LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1"},
                               {"FAKETIME", "2031-01-15 09:00:00"},
                               {"TZ", "UTC"},
                               {"FAKETIME_DONT_FAKE_MONOTONIC", "1"},
                               {"NO_FAKE_STAT", "1"}});
    store::Database(home.paths().store())
        .execute(
            "UPDATE tasks SET created_at = ?1, started_at = ?1, finished_at = iif(finished_at IS "
            "NULL, NULL, ?1)",
            morning - 1h);
    store::Database(home.paths().store())
        .execute("UPDATE runs SET started_at = ?1, ended_at = ?1", morning - 1h);
    store::Database(home.paths().store())
        .execute("UPDATE ledger SET started_at = ?, ended_at = ?, five_hour = 4, seven_day = 1",
                 morning - 1h, morning - 55min);
    add("shop", "Add coupons", {"--worktree"});
    add("shop", "Show the discount on the receipt", {"--after", "3", "--merge"});
    add("shop", "장바구니 문서 고치기", {"--at", "23:30"});
    add("shop", "Try the new linter", {"--todo"});
    succeed({"add", "Update the lockfile", "-C", shop, "--every", "weekdays 02:00"});
    begin_a_run(TaskId{3});
  }

  void begin_a_run(TaskId id) {
    store::Store store(home.paths());
    auto transaction = store.write();
    Task task = store.task(id);
    begin_run(task, Stage::agent, morning - 185s);
    store.save(task);
    cmdq::Run run{.task = id,
                  .conversation = task.conversation.id,
                  .account = "claude",
                  .path = task.conversation.path,
                  .started_at = morning - 185s};
    store.insert(run);
    store.save(Switches{});
    store.save_screen_state("toured", "yes");
    transaction.commit();
    std::string log;
    for (const json& block : json::parse(R"([
        {"type": "text", "text": "I will add the **coupon** model first."},
        {"type": "tool_use", "name": "TodoWrite", "input": {"todos": [{"status": "completed"}, {"status": "pending"}]}},
        {"type": "tool_use", "name": "Bash", "input": {"command": "ls src"}},
        {"type": "tool_result", "content": "cart.js\ncoupon.js\norder.js"},
        {"type": "tool_use", "name": "Bash", "input": {"command": "npm test"}}])")) {
      log += json{{"type", "assistant"}, {"message", {{"content", json::array({block})}}}}.dump() +
             '\n';
    }
    os::write_file(home.paths().run(number(run.id)).log, log);
  }

  void expect_picture(const std::string& view) {
    const auto& [language, width, height] = GetParam();
    const os::Path file = os::Path(CMDQ_TESTS_DIR "/fixtures/screens") /
                          (view + '-' + std::to_string(width) + '-' + language + ".txt");
    // The mark of a run pulses.
    const auto cells = [&] { return text::replace_all(screen(), "○", "●"); };
    if (os::env("CMDQ_REDRAW")) {
      os::poll_until(1500ms, [] { return false; });
      os::write_file(file, cells());
    }
    eventually("the picture in " + file.string(), [&] { return cells() == contents(file); });
  }
};

TEST_P(Pictures, EachViewLooksAsItWasStored) {
  const auto& [language, width, height] = GetParam();
  have_a_night();
  set("ui.language", language);
  size = {width, height};
  start();
  press("j");
  expect_picture("main");
  for (const auto& [view, opening] :
       std::vector<std::pair<std::string, Words>>{{"log", {"l"}},
                                                  {"diff", {"End", "=", "Tab"}},
                                                  {"digest", {"D", "j"}},
                                                  {"plan", {"F"}},
                                                  {"inbox", {"i"}},
                                                  {"routines", {"W"}},
                                                  {"palette", {":"}},
                                                  {"help", {"F1"}},
                                                  {"settings", {","}}}) {
    keys(opening);
    expect_picture(view);
    press("C-c");
  }
}

INSTANTIATE_TEST_SUITE_P(Looks, Pictures,
                         ::testing::Values(Look{"en", 80, 24}, Look{"en", 160, 48},
                                           Look{"ko", 80, 24}, Look{"ko", 160, 48}));

}  // namespace
}  // namespace cmdq::test
