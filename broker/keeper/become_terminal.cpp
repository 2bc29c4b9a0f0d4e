#include "broker/keeper/keeper.hpp"
#include "core/os/process.hpp"
#include "core/text/text.hpp"

namespace cmdq::keeper {

void become_terminal(const os::Path& launch_file) {
  const auto words = text::split(os::read_file(launch_file, std::string::npos).value_or(""), '\0');
  std::filesystem::remove(launch_file);
  if (::chdir(words.at(0).c_str()) != 0) {
    os::fail("enter", words.at(0));
  }
  ::setenv("PWD", words.at(0).c_str(), 1);
  os::become(words.at(1), {words.begin() + 1, words.end()});
  os::fail("run", words.at(1));
}

}  // namespace cmdq::keeper
