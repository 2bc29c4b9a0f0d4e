// simulate [--tune]            Prints the table in docs/reference/figures.md, or the same for the
// tuning seeds. simulate --trace FILE [--json]   Replays one person's prompts under each policy.

#include <cstdio>
#include <future>
#include <nlohmann/json.hpp>

#include "core/os/files.hpp"
#include "tests/simulation/world.hpp"

namespace cmdq::simulation {
namespace {

struct Named {
  Policy policy;
  const char* key;
  const char* title;
};
constexpr std::array policies{
    Named{Policy::whenever, "whenever", "Whenever possible"},
    Named{Policy::fixed_cap, "fixed_cap", "Fixed 75% cap"},
    Named{Policy::budgets, "budgets", "Budgets"},
    Named{Policy::half_in_reserve, "half_in_reserve", "Budgets, 50% reserve"},
    Named{Policy::learnt, "auto", "**Learnt**"},
    Named{Policy::oracle, "oracle", "Oracle"}};

// The constants of habits.cpp, learning.cpp and budget.cpp were chosen on the first of these, and
// never on the second.
constexpr std::array tuning_seeds{10U, 20U, 30U, 40U};
constexpr std::array reported_seeds{1010U, 1020U, 1030U, 1040U};

struct Mean {
  Weekly week;
  int planned = 0;
  int done_as_planned = 0;
};

Mean mean_of(Kind kind, Policy policy, const std::array<unsigned, 4>& seeds) {
  std::vector<std::future<std::pair<Weekly, Score>>> years;
  years.reserve(seeds.size());
  for (const unsigned seed : seeds) {
    years.push_back(std::async(std::launch::async, [=] {
      const Life life = life_of(kind, 28, seed);
      const Score score =
          play(life, {.policy = policy, .seed = seed, .plans = policy == Policy::learnt});
      return std::pair(weekly(life, score, play(life, {.policy = Policy::no_queue})), score);
    }));
  }
  const auto count = static_cast<double>(seeds.size());
  Mean mean;
  for (auto& year : years) {
    const auto [week, score] = year.get();
    mean.week.locked_out_minutes += week.locked_out_minutes / count;
    mean.week.tasks_finished += week.tasks_finished / count;
    mean.week.lapsed_percent += week.lapsed_percent / count;
    mean.week.done_overnight += week.done_overnight / count;
    mean.planned += score.planned;
    mean.done_as_planned += score.done_as_planned;
  }
  return mean;
}

void print_table(const std::array<unsigned, 4>& seeds) {
  std::puts(
      "| Person | Policy | Locked out, minutes | Tasks finished | Of \"whenever\" | Within 12 "
      "hours | Quota lapsed | Within the plan's range |\n|---|---|---|---|---|---|---|---|");
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    double most = 0;
    for (const Named& each : policies) {
      const Mean mean = mean_of(static_cast<Kind>(kind), each.policy, seeds);
      const bool is_first = each.policy == Policy::whenever;
      most = is_first ? mean.week.tasks_finished : most;
      const std::string as_planned =
          mean.planned > 0 ? std::to_string(100 * mean.done_as_planned / mean.planned) + '%' : "";
      std::printf("| %s | %s | %.1f | %.1f | %.0f%% | %.1f | %.1f%% | %s |\n",
                  is_first ? std::string(kind_names.at(kind)).c_str() : "", each.title,
                  mean.week.locked_out_minutes, mean.week.tasks_finished,
                  100 * mean.week.tasks_finished / most, mean.week.done_overnight,
                  mean.week.lapsed_percent, as_planned.c_str());
      std::fflush(stdout);
    }
  }
}

void replay(const std::string& file, bool as_json) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20U;
  const auto text = os::read_file(file, max_bytes);
  if (!text || text->size() == max_bytes) {
    throw std::invalid_argument(text ? "it is over 64 MiB" : "there is no such file");
  }
  const Life life = life_in_trace(*text);
  const Score alone = play(life, {.policy = Policy::no_queue});
  auto rows = nlohmann::ordered_json::array();
  for (const Named& each : policies) {
    const Weekly week = weekly(life, play(life, {.policy = each.policy}), alone);
    rows.push_back({{"policy", each.key},
                    {"locked_out_minutes", week.locked_out_minutes},
                    {"tasks_finished", week.tasks_finished},
                    {"lapsed_percent", week.lapsed_percent}});
    if (!as_json) {
      std::printf(
          "%-16s %6.1f minutes locked out, %5.1f tasks finished and %4.1f%% lapsed in a week\n",
          each.key, week.locked_out_minutes, week.tasks_finished, week.lapsed_percent);
    }
  }
  if (as_json) {
    std::puts(rows.dump().c_str());
  }
}

int run(std::vector<std::string> words) {
  const bool as_json = std::erase(words, "--json") > 0;
  if (words.size() == 2 && words[0] == "--trace") {
    try {
      replay(words[1], as_json);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "simulate: %s: %s\n", words[1].c_str(), error.what());
      return 2;
    }
  } else if (!as_json && (words.empty() || words == std::vector<std::string>{"--tune"})) {
    print_table(words.empty() ? reported_seeds : tuning_seeds);
  } else {
    std::fputs("usage: simulate [--tune], or simulate --trace FILE [--json]\n", stderr);
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace cmdq::simulation

int main(int argc, char** argv) {
  try {
    return cmdq::simulation::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simulate: %s\n", error.what());
    return 1;
  }
}
