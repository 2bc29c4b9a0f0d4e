#include "broker/keeper/keeper.hpp"
#include "core/os/process.hpp"

namespace cmdq::keeper {

void become_terminal(const os::Path& launch_file) {
  std::string content = os::read_file(launch_file, std::string::npos).value_or("");
  std::filesystem::remove(launch_file);
  std::vector<std::string> words;
  for (std::size_t start = 0; start < content.size(); start += words.back().size() + 1) {
    words.emplace_back(&content[start]);
  }
  if (::chdir(words.at(0).c_str()) != 0) {
    os::fail("enter", words.at(0));
  }
  ::setenv("PWD", words.at(0).c_str(), 1);
  os::become(words.at(1), {words.begin() + 1, words.end()});
  os::fail("run", words.at(1));
}

}  // namespace cmdq::keeper
