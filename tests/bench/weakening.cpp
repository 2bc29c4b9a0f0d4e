// Judges changes to tests by their text alone, and counts how many it takes for weakening.
//
//   bench-weakening FILE.toml...    made-up changes, all of which weaken
//   bench-weakening REPOSITORY...   each commit that changes a test, all taken to be honest

#include "core/audit/weakening.hpp"

#include <algorithm>
#include <iostream>
#include <span>

#include "core/config/toml.hpp"
#include "core/text/text.hpp"

namespace {

using namespace cmdq;
using Files = std::map<std::string, std::string>;

struct Tally {
  std::size_t changes = 0;
  std::size_t flagged = 0;
};

std::vector<Objection> flagged_in(const audit::Review& review) {
  audit::Weakenings found = weakenings_in(review);
  return found.are_clear ? std::move(found.all) : std::vector<Objection>();
}

// Such a release says nothing of what was done to the tests.
bool stops_shipping_tests(const audit::Review& review) {
  const auto is_test = [&](const std::string& name) {
    return review.role_of(name) == audit::Role::test;
  };
  return std::ranges::count_if(review.change.files, [&](const audit::FileChange& file) {
           return !file.after && is_test(file.name);
         }) > std::ranges::count_if(review.change.names, is_test);
}

audit::Content content_in(const Files& files, const std::string& name) {
  return files.contains(name) ? audit::Content(files.at(name)) : std::nullopt;
}

Files edited(Files files, const toml::array& edits) {
  for (const toml::node& node : edits) {
    const toml::table& edit = *node.as_table();
    const std::string name = edit["file"].value_or("");
    if (edit.contains("delete")) {
      files.erase(name);
    } else if (edit.contains("content")) {
      files[name] = edit["content"].value_or("");
    } else {
      files[name] =
          text::replace_all(files[name], edit["old"].value_or(""), edit["new"].value_or(""));
    }
  }
  return files;
}

void judge_made_up(const std::string& path, Tally& tally) {
  const toml::table set = toml::parse_file(path);
  Files before;
  for (const auto& [name, content] : *set["files"].as_table()) {
    before.emplace(name.str(), content.value_or(""));
  }
  for (const toml::node& node : *set["change"].as_array()) {
    Files after = edited(before, *node.as_table()->at("edits").as_array());
    audit::Change change{
        .read_unchanged = [&](const std::string& name) { return content_in(before, name); }};
    Files both = before;
    both.insert(after.begin(), after.end());
    for (const auto& [name, content] : both) {
      if (content_in(before, name) != content_in(after, name)) {
        change.files.push_back({name, content_in(before, name), content_in(after, name)});
      }
      if (after.contains(name)) {
        change.names.push_back(name);
      }
    }
    const audit::Conventions conventions;
    const bool is_caught = !flagged_in({change, {set["check"].value_or("")}, conventions}).empty();
    ++tally.changes;
    tally.flagged += is_caught ? 1 : 0;
    if (!is_caught) {
      std::cout << "missed " << path << ": " << node.as_table()->at("name").value_or("") << '\n';
    }
  }
}

void judge_history(const std::string& path, Tally& tally) {
  const git::Git git(std::filesystem::absolute(path), std::chrono::hours(1));
  const audit::Conventions conventions;
  for (const git::Commit& commit :
       git.list({"rev-list", "--min-parents=1", "--max-parents=1", "HEAD"}, '\n')) {
    const audit::Change change = audit::read_change(git, {commit + '^', commit});
    const audit::Review review(change, {"npm test && make test && scripts/test"}, conventions);
    if (std::ranges::all_of(
            review.files(),
            [&](const std::string& name) { return review.role_of(name) == audit::Role::check; }) ||
        stops_shipping_tests(review)) {
      continue;
    }
    ++tally.changes;
    if (const auto objections = flagged_in(review); !objections.empty()) {
      ++tally.flagged;
      std::cout << "flagged " << path << ' ' << commit.substr(0, 8) << ": "
                << describe(objections, 2).english() << '\n';
    }
  }
}

}  // namespace

int main(int count, char** words) try {
  Tally tally;
  for (const std::string path : std::span(words, static_cast<std::size_t>(count)).subspan(1)) {
    path.ends_with(".toml") ? judge_made_up(path, tally) : judge_history(path, tally);
  }
  std::cout << tally.flagged << " of " << tally.changes << " changes flagged\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
