#include "core/landing/toolchains.hpp"

#include <gtest/gtest.h>

#include <map>

#include "core/agents/adapter.hpp"
#include "core/audit/failures.hpp"
#include "core/os/temporary_directory.hpp"

namespace cmdq::landing {
namespace {

// "SET-UP | CHECK".
std::string proposal_for(const std::map<std::string, std::string>& files) {
  const os::TemporaryDirectory project;
  for (const auto& [name, content] : files) {
    std::filesystem::create_directories((project.path() / name).parent_path());
    os::write_file(project.path() / name, content);
  }
  const Recipe recipe = recipe_for(project.path());
  EXPECT_EQ(agents::checked_rules(recipe.allow), recipe.allow);
  return recipe.set_up + " | " + recipe.check;
}

TEST(Toolchains, TheLockFileNamesTheManagerAndTheScriptsMakeTheCheck) {
  const std::string package =
      "\xEF\xBB\xBF{\r\n\"scripts\": {\"test\": \"jest\", \"lint\": \"eslint\"}}";
  EXPECT_EQ(proposal_for({{"package.json", package}, {"package-lock.json", ""}}),
            "npm ci | npm run lint && npm test");
  EXPECT_EQ(proposal_for({{"package.json", package}, {"pnpm-lock.yaml", ""}}),
            "pnpm install --frozen-lockfile | pnpm run lint && pnpm test");
  EXPECT_EQ(proposal_for({{"package.json", "{}"}, {"yarn.lock", ""}}),
            "yarn install --frozen-lockfile | ");
  EXPECT_EQ(proposal_for({{"package.json", "{}"}, {"yarn.lock", "__metadata:"}}),
            "yarn install --immutable | ");
  EXPECT_EQ(
      proposal_for({{"package.json",
                     R"({"dependencies": {}, "scripts": {"test": "echo no test specified"}})"}}),
      "npm install --no-package-lock | ");
  EXPECT_EQ(proposal_for({{"package.json", "{broken"}}), " | ");
}

TEST(Toolchains, PythonGetsAnEnvironmentOfItsOwnAndNoCheckWithoutTests) {
  EXPECT_EQ(proposal_for({{"uv.lock", ""}, {"pyproject.toml", "dev = ['pytest']"}}),
            "uv sync --locked --all-extras | uv run python -m pytest");
  EXPECT_EQ(proposal_for({{"requirements.txt", ""}, {"tests/test_a.py", "class A(TestCase)"}}),
            "python3 -m venv .venv && .venv/bin/pip install --quiet -r requirements.txt | "
            ".venv/bin/python -m unittest discover -s tests");
  EXPECT_EQ(proposal_for({{"uv.lock", ""}, {"tests/test_a.py", "def test_a(): pass"}}),
            "uv sync --locked --all-extras | uv run --with pytest python -m pytest");
  EXPECT_EQ(proposal_for({{"pyproject.toml", "[project]"}}),
            "python3 -m venv .venv && .venv/bin/pip install --quiet -e . | ");
}

TEST(Toolchains, CompiledProjectsUseTheirWrappersAndMakeComesLast) {
  EXPECT_EQ(proposal_for({{"Cargo.toml", ""}, {"Cargo.lock", ""}, {"Makefile", "test:"}}),
            "cargo fetch --locked | cargo test");
  EXPECT_EQ(proposal_for({{"go.mod", ""}}), "go mod download | go vet ./... && go test ./...");
  EXPECT_EQ(proposal_for({{"pom.xml", ""}, {"mvnw", ""}}), " | ./mvnw -B test");
  EXPECT_EQ(proposal_for({{"build.gradle.kts", ""}}), " | gradle check --no-daemon");
  EXPECT_EQ(proposal_for({{"CMakeLists.txt", ""}}),
            "cmake -S . -B build && echo '*' >build/.gitignore | cmake --build build && ctest "
            "--test-dir build --output-on-failure");
  EXPECT_EQ(proposal_for({{"Makefile", "all:\r\ncheck: all\r\n"}}), " | make check");
}

TEST(SameFailure, TimesAndNumberingDoNotCountButAnotherTestDoes) {
  using audit::has_no_other_failure;
  EXPECT_TRUE(
      has_no_other_failure("ok 1 - new\nnot ok 2 - adds (3.1ms)", "not ok 1 - adds (12.5ms)"));
  EXPECT_FALSE(has_no_other_failure("not ok 1 - adds\nnot ok 2 - splits", "not ok 1 - adds"));
  EXPECT_FALSE(has_no_other_failure("FAIL: test_1", "FAIL: test_2"));
  EXPECT_FALSE(has_no_other_failure("", "FAIL: test_2"));
  EXPECT_TRUE(has_no_other_failure("", ""));
}

}  // namespace
}  // namespace cmdq::landing
