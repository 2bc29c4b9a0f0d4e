#include "core/text/recurrence.hpp"

#include <algorithm>
#include <map>

#include "core/language/refusal.hpp"
#include "core/text/text.hpp"
#include "core/text/typed_time.hpp"

namespace cmdq::text {
namespace {

// February 29 can be eight years away.
constexpr int days_searched = 366 * 8;

struct CronField {
  int first = 0;
  int last = 0;
  std::vector<std::string> names;  // From `first` on.
};

const CronField& weekday_field() {
  static const CronField field{
      0, 7, split("sunday monday tuesday wednesday thursday friday saturday", ' ')};
  return field;
}

std::optional<int> value_in(const CronField& field, const std::string& word) {
  for (std::size_t index = 0; index < field.names.size(); ++index) {
    if (word.size() >= 3 && (field.names[index] + 's').starts_with(word)) {
      return field.first + static_cast<int>(index);
    }
  }
  const auto number = parse_number<int>(word);
  return number >= field.first && number <= field.last ? number : std::nullopt;
}

// "*", "5", "mon-fri", "*/15" or "1-9/2", with commas between. Empty if it is unreadable.
std::set<int> values_in(const CronField& field, const std::string& typed) {
  std::set<int> values;
  for (const std::string& part : split(typed, ',')) {
    const std::size_t slash = std::min(part.find('/'), part.size());
    const std::string range = part.substr(0, slash);
    const std::size_t dash = range.find('-');
    const int step =
        slash == part.size() ? 1 : parse_number<int>(part.substr(slash + 1)).value_or(0);
    const auto from = range == "*" ? field.first : value_in(field, range.substr(0, dash));
    auto to = range == "*" || slash < part.size() ? field.last : from;
    if (dash != std::string::npos) {
      to = value_in(field, range.substr(dash + 1));
      to = to == 0 && from > 0 && &field == &weekday_field() ? 7 : to;
    }
    if (!from || !to || *from > *to || step < 1 || step > field.last) {
      return {};
    }
    for (int value = *from; value <= *to; value += step) {
      values.insert(&field == &weekday_field() ? value % 7 : value);
    }
  }
  return values;
}

bool takes(const std::set<int>& values, unsigned value) {
  return values.empty() || values.contains(static_cast<int>(value));
}

// In the words that are read further on.
std::string plain_spelling(std::string_view typed) {
  const std::map<std::string, std::string> synonyms{{"every", ""},
                                                    {"at", ""},
                                                    {"on", ""},
                                                    {"and", ""},
                                                    {"@hourly", "0 * * * *"},
                                                    {"hourly", "0 * * * *"},
                                                    {"hour", "0 * * * *"},
                                                    {"@daily", "sun-sat"},
                                                    {"daily", "sun-sat"},
                                                    {"day", "sun-sat"},
                                                    {"매일", "sun-sat"},
                                                    {"@weekly", "sun"},
                                                    {"weekly", "sun"},
                                                    {"@monthly", "0 0 1 * *"},
                                                    {"monthly", "0 0 1 * *"},
                                                    {"weekdays", "mon-fri"},
                                                    {"weekday", "mon-fri"},
                                                    {"평일", "mon-fri"},
                                                    {"weekends", "sat,sun"},
                                                    {"weekend", "sat,sun"},
                                                    {"주말", "sat,sun"},
                                                    {"매주", ""},
                                                    {"일요일", "sun"},
                                                    {"월요일", "mon"},
                                                    {"화요일", "tue"},
                                                    {"수요일", "wed"},
                                                    {"목요일", "thu"},
                                                    {"금요일", "fri"},
                                                    {"토요일", "sat"}};
  std::vector<std::string> words = split(lower(one_line(composed(typed))), ' ');
  const bool names_a_day = std::ranges::any_of(words, [](const std::string& word) {
    return word.find_first_of("0123456789*") == std::string::npos &&
           !values_in(weekday_field(), word).empty();
  });
  if (names_a_day) {
    std::erase(words, "weekly");
    std::ranges::replace(words, std::string("daily"),
                         std::string("?"));  // They contradict each other.
  }
  for (std::string& word : words) {
    word = synonyms.contains(word) ? synonyms.at(word) : word;
  }
  std::erase(words, "");
  return join(words, " ");
}

[[noreturn]] void reject_recurrence() {
  throw BadInput(message("bad_recurrence",
                         "--every takes daily, 'weekdays 02:00', 'mon 09:00', 6h, or a cron "
                         "expression such as '0 2 * * 1-5'."));
}

}  // namespace

Recurrence::Recurrence(std::string_view typed) {
  const std::string whole = lower(one_line(typed));
  length_ = parse_span(whole.starts_with("every ") ? whole.substr(6) : whole);
  if (length_) {
    if (*length_ < std::chrono::minutes(1) || *length_ > std::chrono::years(1)) {
      throw BadInput(message("bad_interval",
                             "a routine recurs at most every minute, and at least once a year."));
    }
    return;
  }
  const std::string words = plain_spelling(typed);
  const std::vector<std::string> fields = split(words, ' ');
  const bool is_cron =
      fields.size() == 5 && fields.front().find_first_not_of("0123456789*,-/") == std::string::npos;
  is_cron ? read_cron(fields) : read_words(words);
  const std::chrono::local_days start(std::chrono::year(2001) / 1 / 1);
  for (int ahead = 0; ahead < days_searched; ++ahead) {
    if (is_on(start + std::chrono::days(ahead))) {
      return;
    }
  }
  throw BadInput(message("never_comes", "\"{}\" never comes, since that month has no such day.",
                         one_line(typed)));
}

void Recurrence::read_words(const std::string& words) {
  std::vector<std::string> time;
  for (const std::string& word : split(words, ' ')) {
    const bool may_be_days = word.find_first_of("0123456789*") == std::string::npos;
    const std::set<int> days = may_be_days ? values_in(weekday_field(), word) : std::set<int>();
    days.empty() ? time.push_back(word) : weekdays_.insert(days.begin(), days.end());
  }
  if (words.empty()) {
    reject_recurrence();
  }
  try {
    const std::string clock = time.empty() ? "00:00" : parse_daily_time(join(time, " "));
    hours_ = {parse_number<int>(clock.substr(0, 2)).value_or(0)};
    minutes_ = {parse_number<int>(clock.substr(3)).value_or(0)};
  } catch (const BadInput&) {
    reject_recurrence();
  }
}

void Recurrence::read_cron(const std::vector<std::string>& fields) {
  minutes_ = values_in({0, 59}, fields[0]);
  hours_ = values_in({0, 23}, fields[1]);
  days_ = values_in({1, 31}, fields[2]);
  months_ = values_in(
      {1, 12,
       split(
           "january february march april may june july august september october november december",
           ' ')},
      fields[3]);
  weekdays_ = values_in(weekday_field(), fields[4]);
  if (minutes_.empty() || hours_.empty() || days_.empty() || months_.empty() || weekdays_.empty()) {
    reject_recurrence();
  }
  // As in cron itself.
  takes_either_day_ = !fields[2].starts_with('*') && !fields[4].starts_with('*');
}

bool Recurrence::is_on(std::chrono::local_days day) const {
  const std::chrono::year_month_day date(day);
  const bool by_date = takes(days_, static_cast<unsigned>(date.day()));
  const bool by_weekday = takes(weekdays_, std::chrono::weekday(day).c_encoding());
  return takes(months_, static_cast<unsigned>(date.month())) &&
         (takes_either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

Moment Recurrence::next_after(Moment now, Moment last) const {
  if (length_) {
    return last > now ? now + *length_ : last + (((now - last) / *length_ + 1) * *length_);
  }
  const bool is_hourly = hours_.size() == 24;
  std::optional<Moment> next;
  for (auto day = local_day(now); !next; day += std::chrono::days(1)) {
    for (const int hour : is_on(day) ? hours_ : std::set<int>()) {
      for (const int minute : minutes_) {
        std::vector<Moment> moments =
            moments_of(day + std::chrono::hours(hour) + std::chrono::minutes(minute));
        moments.resize(is_hourly ? moments.size() : 1);
        std::erase_if(moments, [&](Moment each) { return each <= now || (next && each >= *next); });
        next = moments.empty() ? next : moments.front();
      }
    }
  }
  return *next;
}

}  // namespace cmdq::text
