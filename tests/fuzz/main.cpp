// libFuzzer's entry points. FUZZ_TARGET names the target, and the first argument is the directory
// of its corpus. With no target it lists them.

#include <algorithm>
#include <cstdio>

#include "core/os/paths.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

const cmdq::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
  const auto& targets = cmdq::fuzz::targets();
  const auto named = std::ranges::find(targets, cmdq::os::env("FUZZ_TARGET").value_or(""),
                                       &cmdq::fuzz::Target::name);
  if (named == targets.end()) {
    for (const auto& target : targets) {
      std::puts(target.name.c_str());
    }
    std::exit(0);
  }
  chosen = &*named;
  for (std::size_t index = 0; index < chosen->seeds.size(); ++index) {
    cmdq::os::write_file(cmdq::os::Path((*argv)[1]) / std::to_string(index), chosen->seeds[index]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts({data, data + size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
