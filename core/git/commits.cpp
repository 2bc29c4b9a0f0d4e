#include "core/git/commits.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "core/git/index.hpp"
#include "core/git/version.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::git {
namespace {

Commit write_commit(const Git& git, const Tree& tree, const Words& parents,
                    const std::string& rest) {
  std::string object = "tree " + tree + '\n';
  for (const Commit& parent : parents) {
    object += "parent " + parent + '\n';
  }
  return git.run({"hash-object", "-t", "commit", "-w", "--stdin"}, object + rest);
}

Commit commit_tree(const Git& git, const Tree& tree, const Words& parents,
                   const std::string& message, const char* signing) {
  Git committer = git;
  for (const std::string role : {"GIT_AUTHOR", "GIT_COMMITTER"}) {
    if (git.attempt({"var", role + "_IDENT"}).code != 0) {
      committer.set(role + "_NAME", "cmdq");
      committer.set(role + "_EMAIL", "cmdq@localhost");
    }
  }
  Words words{"commit-tree", signing, tree_of(git, tree)};
  for (const Commit& parent : parents) {
    words.insert(words.end(), {"-p", parent});
  }
  return committer.run(words, message.ends_with('\n') ? message : message + '\n');
}

// Of what `merge-tree -z` prints: the tree, and then "MODE ID STAGE\tNAME" for each version.
Conflict conflict_in(const Words& lines) {
  Words names;
  std::string stages;
  for (const std::string& line : lines | std::views::drop(1)) {
    const std::size_t tab = line.find('\t');
    if (names.empty() || names.back() != line.substr(tab + 1)) {
      names.push_back(line.substr(tab + 1));
      stages += "0 " + std::string(lines.front().size(), '0') + line.substr(tab) + '\0';
    }
    stages += line + '\0';
  }
  return Conflict(std::move(names), lines.front(), std::move(stages));
}

// Before 2.40 git merges only commits, and finds their base itself.
Commit scaffold(const Git& git, const Tree& tree, const Words& parents) {
  return write_commit(git, tree, parents,
                      "author cmdq <cmdq@localhost> 0 +0000\n"
                      "committer cmdq <cmdq@localhost> 0 +0000\n\nscaffold\n");
}

std::optional<Commit> replay_one_by_one(const Git& git, const std::string& before,
                                        const Commit& after, Commit onto) {
  if (git.run({"cat-file", "-t", before}) != "commit") {
    return std::nullopt;
  }
  Commit previous = before;
  for (const Commit& commit : commits_up_to(git, after, {before})) {
    const auto tree = parents_of(git, commit) == Words{previous}
                          ? try_change(git, previous, commit, onto)
                          : std::nullopt;
    if (!tree) {
      return std::nullopt;
    }
    onto = *tree == tree_of(git, onto) ? onto : remake_commit(git, commit, *tree, {onto});
    previous = commit;
  }
  return onto;
}

// Those that touch one of the changed files, once all of those files have been touched.
Words commits_that_complete(const Git& git, const Words& commits,
                            const std::vector<EntryChange>& changes) {
  std::set<std::string> files;
  for (const EntryChange& change : changes) {
    files.insert(change.name);
  }
  std::set<std::string> untouched = files;
  // Each commit's id is followed by a line of modes and a name for each file.
  const Words parts = commits.empty()
                          ? Words()
                          : git.list({"diff-tree", "--stdin", "-r", "-z", "--no-renames"}, '\0',
                                     text::join(commits, "\n") + '\n');
  Words found;
  for (std::size_t at = 0; at < parts.size();) {
    const Commit& commit = parts[at++];
    bool is_relevant = false;
    for (; at + 1 < parts.size() && parts[at].starts_with(':'); at += 2) {
      is_relevant = is_relevant || files.contains(parts[at + 1]);
      untouched.erase(parts[at + 1]);
    }
    if (is_relevant && untouched.empty()) {
      found.push_back(commit);
    }
  }
  return found;
}

}  // namespace

Tree tree_of(const Git& git, const std::string& commit) {
  return git.run({"rev-parse", "--verify", commit + "^{tree}"});
}

Words parents_of(const Git& git, const Commit& commit) {
  return git.list({"rev-parse", commit + "^@"}, '\n');
}

std::optional<Commit> merge_base(const Git& git, const Commit& one, const Commit& other) {
  return git.ask({"merge-base", one, other});
}

Words commits_up_to(const Git& git, const Commit& tip, const Words& known) {
  std::string revisions = tip + '\n';
  for (const Commit& commit : known) {
    revisions += '^' + commit + '\n';
  }
  return git.list({"rev-list", "--reverse", "--topo-order", "--stdin", "--"}, '\n', revisions);
}

Commit make_commit(const Git& git, const Tree& tree, const Words& parents,
                   const std::string& message) {
  return commit_tree(git, tree, parents, message, "--no-gpg-sign");
}

bool is_set_to_sign(const Git& git) {
  return git.ask({"config", "--type=bool", "commit.gpgsign"}) == "true";
}

Commit sign_commits(const Git& git, const Commit& tip, const Commit& known) {
  constexpr std::chrono::seconds time_to_sign{30};
  std::map<Commit, Commit> remade;
  const auto now = [&](const Commit& old) { return remade.contains(old) ? remade.at(old) : old; };
  for (const Commit& commit : commits_up_to(git, tip, {known})) {
    const std::string object = git.run({"cat-file", "commit", commit});
    const std::size_t header_end = object.find("\n\n");
    const Words old_parents = parents_of(git, commit);
    Words parents;
    std::ranges::transform(old_parents, std::back_inserter(parents), now);
    if (parents == old_parents && object.find("\ngpgsig") < header_end) {
      continue;
    }
    const Words author = git.list({"rev-list", "--max-count=1", "--no-commit-header", "--date=raw",
                                   "--format=%an%n%ae%n%ad", commit},
                                  '\n');
    Git signer(git.directory(), time_to_sign);
    signer.set("GIT_AUTHOR_NAME", author.at(0));
    signer.set("GIT_AUTHOR_EMAIL", author.at(1));
    signer.set("GIT_AUTHOR_DATE", '@' + author.at(2));
    signer.set("GPG_TTY", "");
    signer.set("SSH_ASKPASS_REQUIRE", "never");
    try {
      remade[commit] =
          commit_tree(signer, commit, parents,
                      object.substr(std::min(header_end, object.size() - 2) + 2), "--gpg-sign");
    } catch (const Refusal& failure) {
      throw Refusal(message("cannot_sign",
                            "git is set to sign commits, and could not without asking you: {}",
                            failure.why()));
    }
  }
  return now(tip);
}

Commit remake_commit(const Git& git, const Commit& original, const Tree& tree,
                     const Words& parents) {
  const std::string object = git.run({"cat-file", "commit", original}) + '\n';
  const std::size_t header_end = object.find("\n\n");
  // A signature would no longer be true, so it goes with the other headers.
  std::string rest;
  for (const std::string& line : text::split(object.substr(0, header_end), '\n')) {
    if (line.starts_with("author ") || line.starts_with("committer ") ||
        line.starts_with("encoding ")) {
      rest += line + '\n';
    }
  }
  return write_commit(git, tree_of(git, tree), parents, rest + object.substr(header_end + 1));
}

Conflict::Conflict(Words names, Tree marked_up, std::string index_info)
    : runtime_error(text::one_line(first_few(names).english())),
      files(std::move(names)),
      tree(std::move(marked_up)),
      stages(std::move(index_info)) {}

Tree apply_change(const Git& git, const Tree& before, const Tree& after, const Tree& onto) {
  const Words trees =
      git.list({"rev-parse", before + "^{tree}", after + "^{tree}", onto + "^{tree}"}, '\n');
  const Tree& base = trees.at(0);
  const Tree& theirs = trees.at(1);
  const Tree& ours = trees.at(2);
  if (base == ours || base == theirs || ours == theirs) {
    return base == ours ? theirs : ours;
  }
  const Commit root = scaffold(git, base, {});
  const os::Finished merged =
      git.attempt({"merge-tree", "--write-tree", "-z", "--no-messages", scaffold(git, ours, {root}),
                   scaffold(git, theirs, {root})});
  const Words lines = text::split(merged.out, '\0');
  if (merged.code == 1 && !lines.empty()) {
    throw conflict_in(lines);
  }
  if (const std::string found = merged.code == 0 ? "" : version();
      merged.code != 0 && !has_merge_tree(found)) {
    throw Refusal(message("git_too_old_to_merge",
                          "merging needs git 2.38 or later, and this is {}. Install a newer git, "
                          "or merge the branch yourself.",
                          found));
  }
  if (merged.code != 0) {
    throw Refusal(message("git_failed", "git failed: {}",
                          text::one_line(text::first_bytes(merged.err, 300))));
  }
  return lines.at(0);
}

std::optional<Tree> try_change(const Git& git, const Tree& before, const Tree& after,
                               const Tree& onto) {
  try {
    return apply_change(git, before, after, onto);
  } catch (const Conflict&) {
    return std::nullopt;
  }
}

Commit replay(const Git& git, const std::string& before, const Commit& after, const Commit& onto,
              const std::string& message) {
  const Tree result = apply_change(git, before, after, onto);
  if (result == tree_of(git, onto)) {
    return onto;
  }
  const auto tip = replay_one_by_one(git, before, after, onto);
  return tip && tree_of(git, *tip) == result ? *tip : make_commit(git, result, {onto}, message);
}

bool has_change(const Git& git, const Tree& onto, const Tree& before, const Tree& after) {
  return try_change(git, before, after, onto) == tree_of(git, onto);
}

std::optional<Commit> commit_that_made(const Git& git, const Commit& tip, const Words& known,
                                       const Tree& before, const Tree& after) {
  constexpr std::size_t most_commits_tried = 50;
  Words candidates = commits_that_complete(git, commits_up_to(git, tip, known),
                                           changes_between(git, before, after));
  candidates.resize(std::min(candidates.size(), most_commits_tried));
  for (const Commit& commit : std::views::reverse(candidates)) {
    const Words parents = parents_of(git, commit);
    if (has_change(git, commit, before, after) &&
        (parents.empty() || !has_change(git, parents.front(), before, after))) {
      return commit;
    }
  }
  return std::nullopt;
}

bool has_taken_in(const Git& git, const Commit& tip, const Words& known, const Tree& before,
                  const Tree& after) {
  return has_change(git, tip, before, after) || commit_that_made(git, tip, known, before, after);
}

}  // namespace cmdq::git
