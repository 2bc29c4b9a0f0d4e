#include "tests/simulation/people.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/text/text.hpp"
#include "core/text/time_patterns.hpp"

namespace cmdq::simulation {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr WallTime first_monday{days(4 + (7 * 2900))};

class Diary {
 public:
  Diary(Life& life, unsigned seed) : life_(life), dice_(seed) {}

  void add_day(Kind kind, WallTime midnight) {
    const bool is_weekend = (midnight - first_monday) % days(7) >= days(5);
    midnight_ = midnight;
    intensity_ = dice_.between(0.5, 1.5) * (kind == Kind::heavy ? 2.4 : 1);
    if (kind == Kind::irregular) {
      for (int sittings = dice_.from(0, 3); sittings > 0; --sittings) {
        const Millis start = dice_.within(7h, 23h);
        work(start, start + dice_.within(30min, 4h));
      }
    } else if (kind == Kind::evenings && is_weekend) {
      const Millis start = dice_.within(9h + 30min, 11h + 30min);
      work(start, start + dice_.within(4h, 8h));
    } else if (kind == Kind::evenings && dice_.chance(0.8)) {
      const Millis start = dice_.within(19h, 20h + 30min);
      work(start, start + dice_.within(90min, 210min));
    } else if (kind != Kind::evenings && !is_weekend) {
      work(dice_.within(8h + 45min, 9h + 30min), 12h);
      work(13h, dice_.within(17h, 19h));
    }
  }

 private:
  void work(Millis from, Millis to) {
    for (Millis at = from; at < to; at += dice_.within(1min, 11min)) {
      life_.prompts.push_back({midnight_ + at, intensity_ * dice_.between(0.4, 1.6)});
    }
  }

  Life& life_;
  Dice dice_;
  WallTime midnight_;
  double intensity_ = 1;
};

// The time is the one on the person's own clock.
std::optional<Prompt> prompt_in(std::string_view line) {
  const std::vector<std::string> fields = text::split(text::replace_all(line, "\"", ""), ',');
  if (fields.size() != 2) {
    return std::nullopt;
  }
  std::string stamp(text::trim(fields[0]));
  if (stamp.size() > 10 && (stamp[10] == ' ' || stamp[10] == 't')) {
    stamp[10] = 'T';
  }
  const auto percent = text::parse_decimal(text::trim(text::replace_all(fields[1], "%", "")));
  const auto on_the_wall =
      text::parse_rfc3339(stamp) ? text::parse_rfc3339(stamp.substr(0, 19) + 'Z') : std::nullopt;
  if (!percent || *percent < 0 || *percent > 100 || !on_the_wall) {
    return std::nullopt;
  }
  return Prompt{std::chrono::floor<Millis>(*on_the_wall), *percent};
}

}  // namespace

Life life_of(Kind kind, int weeks, unsigned seed) {
  Life life{.begins = first_monday,
            .ends = first_monday + days(7 * weeks),
            .week_resets_after = std::chrono::hours(Dice(seed + 3).from(0, 167))};
  Diary diary(life, seed);
  for (int day = 0; day < 7 * weeks; ++day) {
    const Kind by_halves = 2 * day < 7 * weeks ? Kind::evenings : Kind::office;
    diary.add_day(kind == Kind::changing ? by_halves : kind, first_monday + days(day));
  }
  std::ranges::stable_sort(life.prompts, {}, &Prompt::at);
  return life;
}

Life life_in_trace(std::string_view text) {
  constexpr days longest{3 * 366};
  Life life;
  int number = 0;
  for (const std::string& line : text::split(
           text::replace_all(text::replace_all(text, "\xEF\xBB\xBF", ""), "\r\n", "\n"), '\n')) {
    ++number;
    const bool is_heading =
        life.prompts.empty() && line.find_first_of("0123456789") == std::string::npos;
    if (const auto prompt = prompt_in(line)) {
      life.prompts.push_back(*prompt);
    } else if (!text::is_blank(line) && !is_heading) {
      throw std::invalid_argument("line " + std::to_string(number) +
                                  " is not like 2026-03-02T09:15:00+01:00,1.5: a time, a comma, "
                                  "and a percent from 0 to 100");
    }
  }
  if (life.prompts.empty()) {
    throw std::invalid_argument("it has no prompts");
  }
  std::ranges::stable_sort(life.prompts, {}, &Prompt::at);
  life.begins = std::chrono::floor<days>(life.prompts.front().at);
  life.ends = life.begins +
              std::chrono::ceil<std::chrono::weeks>(life.prompts.back().at - life.begins + 1ms);
  if (life.ends - life.begins <= days(14) || life.ends - life.begins > longest) {
    throw std::invalid_argument(
        "it must span more than the two weeks of history, and at most three years");
  }
  return life;
}

}  // namespace cmdq::simulation
