#include "app/sessions/attachments.hpp"
#include "app/web/web.hpp"
#include "core/agents/image.hpp"
#include "core/language/refusal.hpp"
#include "core/text/base64.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {

Upload save_upload(Context& context, const std::string& name, const std::string& base64) {
  const auto bytes = text::from_base64(base64);
  const std::string own_name = os::Path(text::one_line(name)).filename();
  if (!bytes || own_name.find_first_not_of('.') == std::string::npos || own_name.size() > 200) {
    throw BadInput(message(
        "bad_upload", "an upload needs a file's name of up to 200 bytes, and its data in base64."));
  }
  const os::Path uploads = context.paths().uploads();
  os::make_private_directory(uploads);
  for (const auto& earlier : std::filesystem::directory_iterator(uploads)) {
    if (std::error_code gone;
        earlier.last_write_time(gone) <
        std::filesystem::file_time_type::clock::now() - std::chrono::days(1)) {
      std::filesystem::remove_all(earlier, gone);
    }
  }
  std::string folder = uploads / "XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    os::fail("create", folder);
  }
  os::write_file(os::Path(folder) / own_name, *bytes);
  return {os::Path(folder) / own_name};
}

// By what is in it, since its name may lie.
Download as_download(const os::Path& file, const std::string& name) {
  Download download{name, "application/octet-stream",
                    os::read_file(file, std::string::npos).value_or("")};
  if (const auto format = agents::image_format(download.bytes)) {
    download.type = "image/" + std::string(*format);
  } else if (download.bytes.starts_with("%PDF-")) {
    download.type = "application/pdf";
  }
  return download;
}

Download download_attachment(Context& context, const std::string& session,
                             const std::string& which) {
  const AttachmentView view = read_attachment(context, session, which).view;
  if (!view.file) {
    throw BadInput(message("not_a_file", "that attachment is no file."));
  }
  return as_download(*view.file, view.attachment.name);
}

}  // namespace cmdq::app
