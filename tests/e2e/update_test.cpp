// tests/e2e/packages installs an update for real.

#include "core/store/store.hpp"
#include "tests/e2e/screen.hpp"

namespace cmdq::test {
namespace {

class Update : public OnScreen {
 protected:
  // As if installed from a repository whose installer builds nothing.
  Update() {
    install_copies();
    os::write_file(home.make_project("prefix/share/cmdq") / "source", gate("origin") + '\n');
    os::write_file(home.make_project("origin/scripts") / "install", R"sh(#!/bin/sh
echo "$1 $(git describe --tags)" > ~/installed
[ ! -e new-cmdq ] || mv new-cmdq "$1/bin/cmdq"
)sh");
    in_origin("chmod +x scripts/install; git init -q; git add .");
  }

  void in_origin(const std::string& script) {
    EXPECT_EQ(os::run({.argv = {"/bin/sh", "-ec", script},
                       .environment = home.environment(),
                       .directory = gate("origin")})
                  .code,
              0);
  }
  void release(const std::string& tag) {
    in_origin(
        "git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m release; "
        "git tag " +
        tag);
  }
};

TEST_F(Update, FindsTheNewestReleaseAndAsksBeforeInstallingIt) {
  release("v0.0.9");
  release("v99.0.0-rc1");
  EXPECT_THAT(succeed({"update"}), HasSubstr("is current"));
  in_origin("printf '#!/bin/sh\\necho cmdq 20.10.0' >new-cmdq; chmod +x new-cmdq; git add .");
  release("v20.10.0");
  release("v20.9.0");
  release("2024.01.15");
  in_origin("git branch v20.10.0");
  const json found = query({"update", "--check"});
  EXPECT_EQ(found["status"], "available");
  EXPECT_EQ(found["newest"], "20.10.0");

  expect_refusal({"update"}, 1, "--yes");
  EXPECT_EQ(on_terminal({"update"}, "n\n").code, 1);
  EXPECT_EQ(contents(gate("installed")), "");
  EXPECT_EQ(on_terminal({"update"}, "y\n").code, 0);
  EXPECT_EQ(contents(gate("installed")), gate("prefix") + " v20.10.0\n");
}

TEST_F(Update, ATagThatHoldsAnotherVersionIsNoSuccess) {
  release("v20.0.0");
  expect_refusal({"update", "--yes"}, 1, "the tag v20.0.0 has installed cmdq 0.");
}

TEST_F(Update, SaysWhenItsSourceIsGoneOrItCameFromAPackage) {
  std::filesystem::remove_all(gate("origin"));
  expect_refusal({"update"}, 1, "cannot read the releases");
  std::filesystem::remove(gate("prefix/share/cmdq/source"));
  EXPECT_THAT(succeed({"update"}), HasSubstr("package manager"));
}

TEST_F(Update, TheScreenOffersAVersionOnceAndOnlyWhenAskedTo) {
  store::Store store(home.paths());
  release("v20.0.0");
  start();
  add("shop", "a sign that it has drawn again", {"--todo"});
  see("a sign that");
  EXPECT_EQ(store.screen_state("update_looked_at"), "");
  set("update.check", "true");
  start();
  see("cmdq 20.0.0 is out");
  press("Enter");
  stop_seeing("is out");

  // Six hours on, twice: the same version again, and then a newer one.
  store.save_screen_state("update_looked_at", "");
  start();
  eventually("another look", [&] { return !store.screen_state("update_looked_at").empty(); });
  release("v20.1.0");
  store.save_screen_state("update_looked_at", "");
  see("cmdq 20.1.0 is out");
  EXPECT_EQ(contents(gate("installed")), "");
}

}  // namespace
}  // namespace cmdq::test
