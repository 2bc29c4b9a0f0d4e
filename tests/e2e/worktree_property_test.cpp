// A stand-in agent does random things with git and files, and the person merges, repairs, discards,
// undoes, restores, deletes and kills.

#include <csignal>
#include <random>

#include "core/os/paths.hpp"
#include "tests/e2e/worktrees.hpp"

namespace cmdq::test {
namespace {

namespace fs = std::filesystem;

int number_in(const char* variable, int by_default) {
  return text::parse_number<int>(os::env(variable).value_or("")).value_or(by_default);
}

// In each, @ becomes a word that is used nowhere else, so every file and commit can be traced.
const Words agents_moves{
    "echo @ >@.txt",
    "echo @ >@.txt; git add -A; git commit -qm @",
    "mkdir -p out; echo @ >out/@.md",
    "mkdir -p deep/er; echo @ >deep/er/@.txt; git add deep",
    "echo @ >>a.txt",
    "echo @ >@.txt; git add -A; git commit -q --amend -m @",
    "echo @ >@.txt; git stash -qu",
    "git switch -qc @; echo @ >@.txt; git add -A; git commit -qm @",
    "git checkout -q --detach; echo @ >@.txt; git add -A; git commit -qm @",
    "git checkout -q HEAD~1",
    "git switch -q release",
    "git merge -q release",
    "git add -A; git commit -qm @; git merge -q main",
    "git add -A; git commit -qm @; git rebase -q main",
    "rm -rf shape; mkdir shape; echo @ >shape/@.txt",
    "rm -rf shape; echo @ >shape",
    "git init -q @; (cd @; echo @ >file.txt; git add .; git commit -qm @)",
    "git clone -q ~/shop @; (cd @; echo @ >file.txt; git add .; git commit -qm @)",
    "echo @ >>.env; git add -A; git commit -qm @",
    "git update-index --assume-unchanged a.txt; echo @ >>a.txt"};

class RandomWork : public ScriptedWorktrees, public ::testing::WithParamInterface<int> {
 protected:
  RandomWork() : random_(static_cast<unsigned>(GetParam())) {
    ignore("out/\n");
    shell(shop,
          "git switch -qc release; echo foreign | tee foreign.txt >>a.txt; git add .; "
          "git commit -qm foreign; git switch -q main");
    set("run.worktree_setup", "echo secret >.env");
    set("run.check_rounds", "1");
    // ~/fuse counts down the gits that change something. The last kills its caller, either before
    // or after it does its work.
    wrap_git(R"(if [ -e ~/fuse ] && read -r left <~/fuse; then
      case "$*" in *update-ref*|*read-tree*|*worktree*|*bundle*)
        echo $((left - 2)) >~/fuse
        [ "$left" != 1 ] || /usr/bin/git "$@"
        [ "$left" -gt 1 ] || { kill -KILL $PPID; exit; }
      esac
    fi)");
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string fresh(const std::string& move) {
    return text::replace_all(move, "@", "w" + std::to_string(++words_) + 'x');
  }

  void run_an_agent() {
    std::string script = "{ ";
    for (std::size_t count = 1 + below(3); count > 0; --count) {
      script += fresh(agents_moves[below(below(2) == 0 ? 5 : agents_moves.size())]) + "; ";
    }
    script += below(6) == 0 ? "} >&2; begin; say x; fail broke" : "} >&2";
    const json tasks = query({"list", "--all"});
    const json other = tasks.empty() ? json() : tasks[below(tasks.size())];
    std::string id;
    if (other.is_null() || other["session_id"].is_null() || below(2) == 0) {
      id = add("shop", then_obeying(script) + "; finish", {"--worktree"});
    } else if (below(2) == 0) {
      id = add("shop", script, {"--under", other["id"].dump()});
    } else {
      id = other["id"].dump();
      cmdq({"reply", id, script});
    }
    log_ += '#' + id + ": " + script + '\n';
    if (settled(id)["status"] == "queued") {
      cmdq({"cancel", id});  // It is behind a step that is not Done.
    }
  }

  // Runs it, perhaps kills it, and then lets the next command clear up.
  os::Finished perhaps_killed(const Words& words) {
    if (below(3) == 0) {
      os::write_file(gate("fuse"), std::to_string(below(24)) + '\n');
    }
    os::Finished finished = cmdq(words);
    fs::remove(gate("fuse"));
    log_ +=
        text::join(words, " ") + " -> " + std::to_string(finished.code) + ' ' + finished.err + '\n';
    if (finished.code == 128 + SIGKILL) {
      finished.err +=
          cmdq({words.front() == "rm" || words.front() == "clean" ? "clean" : "list"}).err;
    }
    return finished;
  }

  // Each line that is added or removed, with its file.
  static std::multiset<std::string> lines_of(const std::string& patch) {
    std::multiset<std::string> lines;
    std::string file;
    for (const std::string& line : text::split(patch, '\n')) {
      if (line.starts_with("diff --git ")) {
        lines.insert(file = line);
      } else if (line.starts_with('+') || line.starts_with('-')) {
        lines.insert(file + line);
      }
    }
    return lines;
  }

  void merge_one(const json& task) {
    const std::string id = task["id"].dump();
    const std::string before(text::trim(shell(shop, "git rev-parse main")));
    const os::Finished shown = cmdq({"diff", id});
    const bool was_merged = text::contains(shown.err, "has all of this already");
    set("merge.style", std::array{"merge", "squash", "rebase"}.at(below(3)));
    const os::Finished finished = perhaps_killed(
        task["status"] == "done" ? Words{"merge", id} : Words{"merge", id, "--force"});
    const std::string gained = shell(shop, "git diff " + before + " main");
    if (finished.code == 0 || !gained.empty()) {
      EXPECT_EQ(lines_of(gained), lines_of(was_merged ? "" : shown.out));
      merges_ += gained.empty() ? 0 : 1;
    }
    EXPECT_TRUE(finished.code != 1 || gained.empty());
    EXPECT_EQ(shell(shop, "git merge-base --is-ancestor " + before + " main; git status --short"),
              "");
    has_foreign_work_ =
        has_foreign_work_ || (task["status"] != "done" && text::contains(gained, "foreign"));
  }

  // The words in the worktrees' files and in the subjects of their commits, nested ones too.
  static std::string traces_under(const os::Path& folder) {
    return "find " + folder.string() +
           " -name .git -prune -o -type f ! -name '*.bundle*' ! -name 'shop-task-*' -print | "
           "xargs -r cat | sed s/$/:file/; find " +
           folder.string() +
           " -name .git | while read -r g; do git -C \"${g%/.git}\" log --format=%s:commit; done";
  }
  std::set<std::string> traces(const std::string& listing) {
    const Words lines = text::split(
        shell(shop, "set +e; { " + listing +
                        "; } 2>/dev/null | grep -oE 'w[0-9]+x:(file|commit)' | sort -u"),
        '\n');
    return {lines.begin(), lines.end()};
  }

  // Whatever the worktrees held before it is still somewhere afterwards.
  void losing_nothing(const std::function<void()>& action, bool must_be_named) {
    const auto before = traces(traces_under(home.paths().worktrees()));
    action();
    std::string listing = traces_under(home.paths().worktrees()) + "; refs=";
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(home.paths().trash(), none)) {
      if (!must_be_named || text::contains(said_, entry.path().string() + " for 14 days")) {
        listing +=
            "; " + traces_under(entry) + "; for b in " + entry.path().string() +
            "/commits.bundle*; do refs=\"$refs $(git bundle unbundle $b | cut -d' ' -f1)\"; done";
      }
    }
    // Until its worktree is removed, a commit that has been remade is still in the reflog.
    listing += must_be_named ? "" : "; refs=\"$refs --reflog\"";
    listing +=
        "; git log --format=%s:commit --branches $refs; "
        "git log -p -m --format= --branches $refs | sed -n 's/^+\\(w.*\\)/\\1:file/p'";
    const auto after = traces(listing);
    for (const std::string& trace : before) {
      EXPECT_TRUE(after.contains(trace)) << trace << " is gone unnamed";
    }
  }

  void delete_some(const Words& words) {
    losing_nothing([&] { said_ += perhaps_killed(words).err; }, true);
  }

  // Its agent takes the request for a script, and so repairs nothing.
  void run_a_train() {
    const std::string said = cmdq({"merge", "--all", "--fix"}).out;
    log_ += "merge --all --fix -> " + said;
    merges_ += text::contains(said, "Merged ") ? 1 : 0;
    cmdq({"wait", "--timeout", "90"});
    EXPECT_EQ(shell(shop, "git status --short; git grep -l '^<<<<<<<' main -- || true"), "");
  }

  // Discarding leaves the target alone, and undoing takes just that task's lines out of it.
  void say_no_to(const json& task) {
    const std::string id = task["id"].dump();
    const std::string before(text::trim(shell(shop, "git rev-parse main")));
    const json shown = json::parse(cmdq({"diff", id, "--json"}).out, nullptr, false);
    const bool undoes = task["merged"] == true;
    const bool restores = task["work"] == "discarded" || task["work"] == "undone";
    const os::Finished finished = perhaps_killed({restores ? "restore"
                                                  : undoes ? "undo"
                                                           : "discard",
                                                  id, "--yes"});
    const Words gone =
        text::split(shell(shop, "git diff --no-renames --name-only " + before + " main"), '\n');
    EXPECT_TRUE(gone.empty() || (undoes && finished.code != 1));
    for (const std::string& name : gone) {
      EXPECT_THAT(shown.dump(), HasSubstr(name));
      std::erase(landed_, name);
    }
    EXPECT_EQ(shell(shop, "git merge-base --is-ancestor " + before + " main; git status --short"),
              "");
  }

  void take_a_turn() {
    const json tasks = query({"list", "--all"});
    const std::size_t choice = tasks.empty() ? 0 : below(14);
    const json task = tasks.empty()
                          ? json()
                          : tasks[tasks.size() - 1 - below(std::min<std::size_t>(tasks.size(), 3))];
    if (choice < 4) {
      run_an_agent();
    } else if (choice < 7) {
      losing_nothing([&] { merge_one(task); }, false);
    } else if (choice == 10) {
      losing_nothing([&] { run_a_train(); }, false);
    } else if (choice > 10) {
      losing_nothing([&] { say_no_to(task); }, false);
    } else if (choice == 7) {
      log_ += "the person commits\n";
      shell(shop, fresh("echo @ >@.txt; git add .; git commit -qm @"));
    } else {
      Words words = choice == 8 ? Words{"rm", task["id"].dump()} : Words{"clean"};
      if (below(2) == 0) {
        words.emplace_back("--force");
      }
      delete_some(words);
    }
  }

  void check_the_target() {
    EXPECT_THAT(history_of(), Not(HasSubstr(".env")));
    EXPECT_TRUE(has_foreign_work_ || !text::contains(history_of(), "foreign.txt"));
    // No agent deletes such a file, so one that has landed must stay.
    const Words now =
        text::split(shell(shop, "git ls-files | grep 'w[0-9]*x' | grep -v ^shape || true"), '\n');
    EXPECT_THAT(now, ::testing::IsSupersetOf(landed_));
    landed_ = now;
  }

  std::string log_;
  int merges_ = 0;

 private:
  std::mt19937 random_;
  int words_ = 0;
  std::string said_;
  Words landed_;
  bool has_foreign_work_ = false;
};

TEST_P(RandomWork, NothingIsLostUnnamedAndTheTargetGainsJustWhatTheDiffShowed) {
  for (int turn = number_in("CMDQ_TURNS", 40); turn > 0 && !HasFailure(); --turn) {
    take_a_turn();
    check_the_target();
  }
  delete_some({"clean", "--force"});
  for (json left; !(left = query({"list", "--all"})).empty() && !HasFailure();) {
    delete_some({"rm", left[0]["id"].dump(), "--force"});
  }
  EXPECT_EQ(shell(shop, "git branch --list 'cmdq/*'; git worktree list | wc -l"), "1\n");
  EXPECT_GT(merges_, 0);
  EXPECT_FALSE(HasFailure()) << log_;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomWork,
                         ::testing::Range(number_in("CMDQ_SEED", 1),
                                          number_in("CMDQ_SEED", 1) + 2));

}  // namespace
}  // namespace cmdq::test
