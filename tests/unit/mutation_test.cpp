// A quick, seeded share of what scripts/fuzz does.

#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/targets.hpp"

namespace cmdq::fuzz {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  const std::vector<std::string> oddities{
      "99999999999999999999", "2147483647", "-1", "1e308", "\r\n", "\xff", "\\", "한", ""};
  for (auto changes = 1 + (random() % 3); changes > 0; --changes) {
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t length = random() % 4;
    const bool repeats_a_part = random() % 2 == 0;
    text.replace(at, length,
                 repeats_a_part ? text.substr(random() % (text.size() + 1), 5)
                                : oddities[random() % oddities.size()]);
  }
  return text;
}

TEST(Parsers, TakeTheirSeedsAndAtWorstRefuseMutationsOfThem) {
  std::mt19937 random(1);
  for (const Target& target : targets()) {
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.accepts(seed)) << target.name << ": " << seed;
      for (int round = 0; round < 500; ++round) {
        const std::string input = mutated(seed, random);
        ASSERT_NO_THROW(target.accepts(input)) << target.name << ": " << input;
      }
    }
  }
}

}  // namespace
}  // namespace cmdq::fuzz
