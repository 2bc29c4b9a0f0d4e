#include <random>

#include "app/tasks/preparing.hpp"
#include "core/agents/image.hpp"
#include "core/language/refusal.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_in(const Caller& caller, const std::vector<std::string>& words) {
  std::vector<std::string> files;
  for (const std::string& word : words) {
    std::error_code missing;
    if (fs::exists(caller.path_to(word), missing)) {
      files.push_back(word);  // Its own name may have a comma.
      continue;
    }
    for (const std::string& part : text::split(word, ',')) {
      files.emplace_back(text::trim(part));
    }
  }
  std::erase(files, "");
  return files;
}

std::string read_image(const Caller& caller, const std::string& name, std::int64_t max_mb) {
  const os::Path file = caller.path_to(name);
  const std::size_t max_bytes = static_cast<std::size_t>(max_mb) << 20U;
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) {
    throw BadInput(
        message("no_such_image", "there is no image file {}. Check the name after -i.", name));
  }
  if (fs::file_size(file) > max_bytes) {
    throw BadInput(message("image_too_large",
                           "{} is over the limit of {} MiB (attachments.max_file_mb).", name,
                           max_mb));
  }
  try {
    return os::read_file(file, max_bytes).value_or("");
  } catch (const std::system_error& error) {
    throw BadInput(message("cannot_read", "cannot read {}: {}.", name, error.code().message()));
  }
}

}  // namespace

ImageCopies::ImageCopies(Context& context, const std::vector<std::string>& words)
    : ImageCopies(context.paths()) {
  for (const std::string& file : files_in(context.caller, words)) {
    const std::string bytes = read_image(context.caller, file, context.settings().max_file_mb);
    const auto format = agents::image_format(bytes);
    if (!format) {
      throw BadInput(message("not_an_image",
                             "{} is not a PNG, JPEG, GIF or WebP image. Convert it to one.", file));
    }
    if (agents::is_cut_short(bytes)) {
      throw BadInput(message("image_cut_short", "{} is cut short. Save the image again.", file));
    }
    std::random_device random;
    names_.push_back(std::to_string(random()) + '-' + std::to_string(random()) + '.' +
                     std::string(*format));
    paths_.create_state_directories();
    os::make_private_directory(paths_.images());
    os::replace_file(paths_.images() / names_.back(), bytes, os::Survive::power_cut);
  }
}

ImageCopies::~ImageCopies() {
  remove_images(paths_, names_);
}

void remove_images(const os::Paths& paths, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    std::error_code ignored;
    fs::remove(paths.images() / name, ignored);
  }
}

}  // namespace cmdq::app
