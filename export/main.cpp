// Lays out a session as a PDF or a picture. protocol.hpp says how it is called.

#include <algorithm>
#include <array>
#include <iostream>

#include "core/language/message.hpp"
#include "core/text/text.hpp"
#include "export/typesetter.hpp"

namespace cmdq::exporting {
namespace {

std::string warning_about(const std::set<char32_t>& missing) {
  constexpr std::size_t shown = 5;
  std::vector<std::string> examples;
  for (auto code = missing.begin(); code != missing.end() && examples.size() < shown; ++code) {
    std::array<char, 8> bytes{};
    g_unichar_to_utf8(*code, bytes.data());
    examples.emplace_back(bytes.data());
  }
  const bool lacks_korean = std::ranges::any_of(
      missing, [](char32_t code) { return g_unichar_get_script(code) == G_UNICODE_SCRIPT_HANGUL; });
  return "no installed font covers " + counted(missing.size(), "character").english() + " (" +
         text::join(examples, " ") + (missing.size() > shown ? " …" : "") +
         "), so the export has boxes for them. Install one, such as " +
         (lacks_korean ? "fonts-nanum for Korean"
                       : "fonts-noto or, for emoji, fonts-noto-color-emoji") +
         ", and export again.";
}

void run(Format format, const std::filesystem::path& directory) {
  Typesetter typesetter(format, directory);
  for (std::string part; std::getline(std::cin, part, '\0');) {
    typesetter.add(static_cast<Part>(part.at(0)), part.substr(1));
  }
  typesetter.finish();
  if (!typesetter.missing().empty()) {
    std::cout << warning_about(typesetter.missing()) << '\n';
  }
}

}  // namespace
}  // namespace cmdq::exporting

int main(int argc, char** argv) {
  using cmdq::exporting::Format;
  const std::string_view format = argc == 3 ? argv[1] : "";
  if (format != "pdf" && format != "png") {
    std::cerr << "usage: cmdq-export pdf|png DIRECTORY (started by `cmdq history --export`)\n";
    return 2;
  }
  try {
    cmdq::exporting::run(format == "pdf" ? Format::pdf : Format::png, argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}
