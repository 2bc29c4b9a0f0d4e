#pragma once

#include <stdexcept>

#include "core/git/git.hpp"

// Making and combining commits. None of this touches a ref, an index or a working tree. Wherever a
// tree is asked for, a commit will do.
namespace cmdq::git {

Tree tree_of(const Git& git, const std::string& commit);
Words parents_of(const Git& git, const Commit& commit);
// Unset if they have no history in common.
std::optional<Commit> merge_base(const Git& git, const Commit& one, const Commit& other);
// Those in the history of `tip` and of none of `known`, each after its parents.
Words commits_up_to(const Git& git, const Commit& tip, const Words& known);

// It is not signed, and is in cmdq's name if git does not know the person's.
Commit make_commit(const Git& git, const Tree& tree, const Words& parents,
                   const std::string& message);
// Whether the person has set git to sign their commits.
bool is_set_to_sign(const Git& git);
// Makes the history of `tip` again with signatures, as far back as `known`, and returns the new
// tip. Nothing can ask on a terminal, and each signature has a time limit.
Commit sign_commits(const Git& git, const Commit& tip, const Commit& known);
// With the message, the names and the dates of the original, so the same call gives the same id.
Commit remake_commit(const Git& git, const Commit& original, const Tree& tree,
                     const Words& parents);

struct Conflict : std::runtime_error {
  explicit Conflict(Words names, Tree marked_up, std::string index_info);

  Words files;         // Its text lists them.
  Tree tree;           // With conflict markers, in which `onto` comes first.
  std::string stages;  // Their three versions, as `update-index -z --index-info` reads them.
};

// The tree `onto` with the change from `before` to `after` made to it. Throws Conflict.
Tree apply_change(const Git& git, const Tree& before, const Tree& after, const Tree& onto);
// The same, but unset if there is a conflict.
std::optional<Tree> try_change(const Git& git, const Tree& before, const Tree& after,
                               const Tree& onto);

// Makes the change from `before` to `after` on top of `onto`, and returns the new tip. That is done
// commit by commit where possible, and otherwise in one with the message. Throws Conflict.
Commit replay(const Git& git, const std::string& before, const Commit& after, const Commit& onto,
              const std::string& message);

// Whether making the change to `onto` would leave that as it is.
bool has_change(const Git& git, const Tree& onto, const Tree& before, const Tree& after);

// The latest commit that has brought that whole change into the history of `tip`, as a squash or a
// rebase does: it has the change, and its parent has not. The history of `known` is not looked at.
std::optional<Commit> commit_that_made(const Git& git, const Commit& tip, const Words& known,
                                       const Tree& before, const Tree& after);

// Either of those: later commits may have changed the same lines again.
bool has_taken_in(const Git& git, const Commit& tip, const Words& known, const Tree& before,
                  const Tree& after);

}  // namespace cmdq::git
