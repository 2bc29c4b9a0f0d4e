#include "core/attachments/copies.hpp"

#include <cstdlib>
#include <set>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/os/lock.hpp"
#include "core/text/text.hpp"

namespace cmdq::attachments {
namespace {

namespace fs = std::filesystem;

std::string read_ordinary_file(const std::string& typed, std::int64_t max_mb) {
  const os::Path file = typed;
  const auto refuse = [&](const Message& cause) {
    throw BadInput(message("cannot_attach", "cannot attach {}: {}.", typed, cause));
  };
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error) {
    refuse(verbatim(error.message()));
  }
  if (fs::is_directory(status)) {
    refuse(message("is_a_directory",
                   "it is a directory. Attach the files in it, or an archive of them"));
  }
  if (!fs::is_regular_file(status)) {
    refuse(
        message("is_a_device", "it is a device, a pipe or a socket. Save what it gives in a file"));
  }
  const std::size_t max_bytes = static_cast<std::size_t>(max_mb) << 20U;
  std::optional<std::string> bytes;
  try {
    bytes = fs::file_size(file) > max_bytes ? std::nullopt : os::read_file(file, max_bytes + 1);
  } catch (const std::system_error& unreadable) {
    refuse(verbatim(unreadable.code().message()));
  }
  if (!bytes || bytes->size() > max_bytes) {
    refuse(message("file_too_large", "it is over the limit of {} (attachments.max_file_mb)",
                   text::size_of(max_bytes)));
  }
  return std::move(bytes).value_or("");
}

}  // namespace

Copies::Copies(const os::Paths& paths) : directory_(paths.attachments()) {
  paths.create_state_directories();
  lock_ = os::lock_file(paths.attachments_lock());
  os::make_private_directory(directory_);
}

Attachment Copies::add(const std::string& typed, std::int64_t max_mb) const {
  const std::string bytes = read_ordinary_file(typed, max_mb);
  const std::string name = text::composed(text::one_line(os::Path(typed).filename().native()));
  std::string folder = directory_ / "XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    os::fail("create", folder);
  }
  const os::Path copy = os::Path(folder).filename() / safe_name(name);
  os::replace_file(directory_ / copy, bytes, os::Survive::power_cut);
  fs::permissions(directory_ / copy, fs::perms::owner_read);
  os::sync_directory(directory_);
  return {.kind = Kind::file, .name = name, .copy = copy};
}

void Copies::keep_only(const std::vector<std::string>& copies) const {
  std::set<os::Path> folders;
  for (const std::string& copy : copies) {
    folders.insert(os::Path(copy).parent_path());
  }
  for (const auto& entry : fs::directory_iterator(directory_)) {
    if (std::error_code ignored; !folders.contains(entry.path().filename())) {
      fs::remove_all(entry, ignored);
    }
  }
}

std::string safe_name(std::string_view name) {
  const os::Path plain = text::plain_word(name);
  // The extension tells a client how to read the file, so it survives the cut.
  std::string safe = std::string(text::first_bytes(plain.stem().native(), 100))
                         .append(text::first_bytes(plain.extension().native(), 16));
  safe = text::replace_all(text::replace_all(safe, "...", "___"), "..", "_.");
  return safe.empty() || safe.starts_with('.') || safe.starts_with('-') ? "_" + safe : safe;
}

std::vector<os::Path> directories_of(const List& list, const os::Paths& paths) {
  std::vector<os::Path> directories;
  for (const Attachment& each : list) {
    if (each.kind == Kind::file) {
      directories.push_back(os::one_spelling(paths.attachments() / each.copy).parent_path());
    }
  }
  return directories;
}

std::optional<std::size_t> size_of(const Attachment& attachment, const os::Paths& paths) {
  if (attachment.kind != Kind::file) {
    return attachment.text.empty() ? std::nullopt : std::optional(attachment.text.size());
  }
  std::error_code gone;
  const std::size_t size = fs::file_size(paths.attachments() / attachment.copy, gone);
  return gone ? std::nullopt : std::optional(size);
}

}  // namespace cmdq::attachments
