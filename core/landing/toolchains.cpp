#include "core/landing/toolchains.hpp"

#include <algorithm>

#include "core/agents/json_fields.hpp"
#include "core/text/text.hpp"

namespace cmdq::landing {
namespace {

using Commands = std::vector<std::string>;

class Project {
 public:
  explicit Project(os::Path root) : root_(std::move(root)) {}

  Recipe recipe() && {
    add_node();
    add_python();
    add_compiled();
    add_make();
    return std::move(recipe_);
  }

 private:
  bool has(const std::string& name) const { return std::filesystem::exists(root_ / name); }

  std::string read(const std::string& name) const {
    constexpr std::size_t max_bytes = std::size_t{16} << 20U;
    return std::filesystem::is_regular_file(root_ / name)
               ? std::string(text::without_bom(os::read_file(root_ / name, max_bytes).value_or("")))
               : "";
  }

  // An agent may run each of `allowed` with any arguments.
  void add(const std::string& toolchain, const Commands& set_up, const Commands& check,
           const Commands& allowed) {
    const auto append = [](std::string& line, const Commands& commands) {
      for (const std::string& command : commands) {
        line += (line.empty() ? "" : " && ") + command;
      }
    };
    recipe_.toolchains.push_back(toolchain);
    append(recipe_.set_up, set_up);
    append(recipe_.check, check);
    for (const std::string& command : allowed) {
      recipe_.allow.push_back("Bash(" + command + ":*)");
    }
  }

  // With no lock file, it makes none.
  std::pair<std::string, Commands> node_manager(const nlohmann::json& package) const {
    const std::string named = agents::text_field(package, "packageManager");
    if (has("pnpm-lock.yaml") || named.starts_with("pnpm")) {
      return {"pnpm",
              {has("pnpm-lock.yaml") ? "pnpm install --frozen-lockfile"
                                     : "pnpm install --no-lockfile"}};
    }
    if (has("yarn.lock")) {
      return {
          "yarn",
          {text::contains(read("yarn.lock"), "__metadata:") ? "yarn install --immutable"
                                                            : "yarn install --frozen-lockfile"}};
    }
    if (has("package-lock.json") || has("npm-shrinkwrap.json")) {
      return {"npm", {"npm ci"}};
    }
    const bool needs_any = package.contains("dependencies") ||
                           package.contains("devDependencies") || package.contains("workspaces");
    return {"npm", needs_any ? Commands{"npm install --no-package-lock"} : Commands()};
  }

  void add_node() {
    if (!has("package.json")) {
      return;
    }
    const nlohmann::json package = agents::parse_json(read("package.json"));
    if (!package.is_object()) {
      recipe_.broken_manifest = "package.json";
      return;
    }
    const auto [manager, install] = node_manager(package);
    const auto script = [&](const char* name) {
      return agents::text_field(agents::field(package, "scripts"), name);
    };
    Commands check;
    for (const char* name : {"lint", "typecheck"}) {
      if (!script(name).empty()) {
        check.push_back(manager + " run " + name);
      }
    }
    // `npm init` writes one that only fails.
    if (!script("test").empty() && !text::contains(script("test"), "no test specified")) {
      check.push_back(manager + " test");
    }
    Commands allowed = check;
    if (!script("build").empty()) {
      allowed.push_back(manager + " run build");
    }
    add(manager, install, check, allowed);
  }

  // Empty if there are no tests, on which unittest would pass.
  std::string python_tests(const std::string& manifests) const {
    if (text::contains(manifests, "pytest") || has("pytest.ini") || has("conftest.py")) {
      return "pytest";
    }
    std::string runner;
    for (const std::string folder : {"tests", "test", "."}) {
      std::error_code none;
      for (const auto& file : std::filesystem::directory_iterator(root_ / folder, none)) {
        if (const std::string name = file.path().filename();
            name.starts_with("test") && name.ends_with(".py")) {
          const std::string unittest =
              folder == "." ? "unittest" : "unittest discover -s " + folder;
          // It would pass without running tests that are plain functions.
          const std::string source = read(os::Path(folder) / name);
          if (!text::contains(source, "TestCase") || text::contains(source, "\ndef test")) {
            return "pytest";
          }
          runner = runner.empty() ? unittest : runner;
        }
      }
    }
    return runner;
  }

  void add_python() {
    std::string manifests = read("pyproject.toml") + read("setup.py") + read("setup.cfg");
    std::string wanted;
    for (const std::string name :
         {"requirements.txt", "requirements-dev.txt", "requirements-test.txt"}) {
      wanted += has(name) ? " -r " + name : "";
      manifests += read(name);
    }
    if (has("setup.py") || text::contains(read("pyproject.toml"), "[project]")) {
      wanted += " -e .";
    }
    if (wanted.empty() && !has("uv.lock")) {
      return;
    }
    const std::string tests = python_tests(manifests);
    const std::string uv = tests == "pytest" && !text::contains(manifests, "pytest")
                               ? "uv run --with pytest"
                               : "uv run";
    const std::string runner =
        (has("uv.lock") ? uv + " python -m " : ".venv/bin/python -m ") + tests;
    const Commands check = tests.empty() ? Commands() : Commands{runner};
    if (has("uv.lock")) {
      add("uv", {"uv sync --locked --all-extras"}, check, check);
    } else {
      add("pip",
          {"python3 -m venv .venv",
           ".venv/bin/pip install --quiet" + wanted + (tests == "pytest" ? " pytest" : "")},
          check, check);
    }
  }

  void add_compiled() {
    if (has("Cargo.toml")) {
      add("cargo", {has("Cargo.lock") ? "cargo fetch --locked" : "cargo fetch"}, {"cargo test"},
          {"cargo test", "cargo build", "cargo check", "cargo clippy", "cargo fmt"});
    }
    if (has("go.mod")) {
      add("go", {"go mod download"}, {"go vet ./...", "go test ./..."},
          {"go test", "go build", "go vet", "go fmt"});
    }
    if (const std::string maven = has("mvnw") ? "./mvnw" : "mvn"; has("pom.xml")) {
      add("Maven", {}, {maven + " -B test"},
          {maven + " -B test", maven + " test", maven + " compile"});
    }
    if (const std::string gradle = has("gradlew") ? "./gradlew" : "gradle";
        has("build.gradle") || has("build.gradle.kts") || has("settings.gradle") ||
        has("settings.gradle.kts")) {
      add("Gradle", {}, {gradle + " check --no-daemon"},
          {gradle + " check", gradle + " test", gradle + " build"});
    }
    if (has("CMakeLists.txt") && recipe_.check.empty()) {
      // Or what the check builds would be committed.
      add("CMake", {"cmake -S . -B build", "echo '*' >build/.gitignore"},
          {"cmake --build build", "ctest --test-dir build --output-on-failure"},
          {"cmake --build build", "ctest"});
    }
  }

  // Beside another toolchain, a Makefile mostly just calls that.
  void add_make() {
    const std::string rules =
        '\n' + read("GNUmakefile") + '\n' + read("Makefile") + '\n' + read("makefile");
    if (text::is_blank(rules) || !recipe_.check.empty()) {
      return;
    }
    std::string command = "make";
    for (const std::string target : {"check", "test"}) {
      if (text::contains(rules, '\n' + target + ':') ||
          text::contains(rules, '\n' + target + " :")) {
        command = "make " + target;
      }
    }
    // A rule for `make` with any arguments would allow `make deploy` too.
    add("make", {}, {command}, command == "make" ? Commands() : Commands{command});
  }

  os::Path root_;
  Recipe recipe_;
};

}  // namespace

Recipe recipe_for(const os::Path& project) {
  return Project(project).recipe();
}

}  // namespace cmdq::landing
