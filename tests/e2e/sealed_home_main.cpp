// A throwaway home for the tests that are not in C++. It prints the home's environment as a line
// of JSON, and clears up when its standard input ends.

#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "standin/sealed_home.hpp"

int main() {
  using namespace cmdq;
  try {
    standin::SealedHome home(CMDQ_BUILD_DIR "/bin/cmdq", CMDQ_BUILD_DIR "/clients/claude");
    std::cout << nlohmann::json(home.environment()).dump() << '\n' << std::flush;
    os::read_up_to(STDIN_FILENO, 1);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
