#pragma once

#include "core/audit/trials.hpp"

namespace cmdq::audit {

// A copy of a project, in which its check can run on any variant. It is a repository of its own
// that borrows the project's objects, so that nothing done in it reaches the project.
class Scratch {
 public:
  // `source` is in the working tree that is copied, and can read both trees. It is not needed
  // afterwards. The folder holds none of the project's files until show() is called.
  Scratch(const git::Git& source, const git::Change& trees, os::Path root);

  // Of a commit that the repository has, which is then the copy's HEAD.
  Scratch(const git::Git& repository, const git::Commit& commit, os::Path root);

  const os::Path& root() const { return root_; }
  // As the work leaves it.
  const git::Tree& tree() const { return trees_.after; }
  // It can read both trees.
  const git::Git& git() const { return git_; }

  // Makes the folder hold that variant, and nothing that an earlier trial has left.
  void show(const Variant& variant);
  // Whatever the folder holds now besides the project's own files stays for all trials.
  void keep_what_is_there();

 private:
  void create(const git::Git& project, const std::optional<git::Commit>& head);
  git::Tree tree_of(const Variant& variant) const;
  void clear_away(bool keeps_build_output) const;

  os::Path root_;
  git::Change trees_;
  git::Git git_;
  git::Git checkout_;  // With the project's own settings, since its filters may rewrite files.
  git::Tree shown_;
  git::Words kept_;
};

}  // namespace cmdq::audit
