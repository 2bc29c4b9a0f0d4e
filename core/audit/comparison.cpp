#include "core/audit/comparison.hpp"

#include <algorithm>
#include <numeric>

#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

using Words = std::vector<std::string>;

// A test counts as rewritten or moved if this share of its telling words turns up in new text.
constexpr double share_that_lives_on = 0.6;

}  // namespace

WordSet words_of(const Statements& statements, std::string Statement::* part) {
  WordSet words;
  for (const Statement& statement : statements) {
    std::ranges::move(words_in(statement.*part), std::inserter(words, words.end()));
  }
  return words;
}

CodeWords::CodeWords(const Review& review) {
  WordSet before;
  WordSet after;
  for (const FileChange& file : review.change.files) {
    const Role role = review.role_of(file.name);
    const Language language = language_of(file.name);
    if (role == Role::test || (language == Language::other && role != Role::check)) {
      continue;
    }
    for (const auto& [content, words] : {std::pair(&file.before, &before), {&file.after, &after}}) {
      const std::string code =
          language == Language::rust ? halves_of(*content).code : content->value_or("");
      words->merge(words_of(read_source(code, language).statements));
      if (*content) {
        words->insert(os::Path(file.name).stem());
      }
    }
  }
  std::ranges::set_difference(before, after, std::inserter(gone, gone.end()));
  std::ranges::set_difference(after, before, std::inserter(fresh, fresh.end()));
}

Suite::Suite(const Review& review, Content FileChange::* side) {
  for (const FileChange& file : review.change.files) {
    if (const auto source = tests_in(review, file, side)) {
      comments[file.name] = source->comments;
      std::ranges::move(test_cases_in(file.name, *source, review.conventions),
                        std::back_inserter(cases));
    }
  }
  for (const TestCase& each : cases) {
    for (const std::string& word : words_of(each.statements)) {
      ++cases_with[word];
    }
  }
}

Comparison::Comparison(const Review& review)
    : code_(review), before_(review, &FileChange::before), after_(review, &FileChange::after) {
  pair_up();
  find_new_text();
}

const TestCase* Comparison::heir_of(const TestCase& old) const {
  const auto found = heirs_.find(&old);
  return found == heirs_.end() ? nullptr : found->second;
}

std::string Comparison::key_of(const Statement& statement) const {
  std::string key;
  for (const std::string& word : words_in(statement.text)) {
    key += (code_.gone.contains(word) || code_.fresh.contains(word) ? "_" : word) + ' ';
  }
  return key;
}

std::string Comparison::key_of(const TestCase& test) const {
  std::string key;
  for (const Statement& statement : test.statements) {
    key += key_of(statement);
  }
  return key;
}

Statements Comparison::only_in(const Statements& these, const Statements& those) const {
  std::map<std::string, int> counts;
  for (const Statement& statement : those) {
    ++counts[key_of(statement)];
  }
  Statements rest;
  std::ranges::copy_if(these, std::back_inserter(rest),
                       [&](const Statement& each) { return --counts[key_of(each)] < 0; });
  return rest;
}

Statements Comparison::without_twins(const Statements& all, const Statements& others) const {
  Statements rest = only_in(all, others);
  for (const Statement& other : only_in(others, all)) {
    const Words theirs = words_in(key_of(other));
    std::erase_if(rest, [&](const Statement& each) {
      const Words own = words_in(key_of(each));
      return own.size() == theirs.size() && own.size() > 3 &&
             std::inner_product(own.begin(), own.end(), theirs.begin(), 0, std::plus(),
                                std::not_equal_to()) == 1;
    });
  }
  return rest;
}

template <class Key>
void Comparison::pair_by(const Key& key) {
  std::multimap<std::string, const TestCase*> free;
  for (const TestCase& fresh : after_.cases) {
    if (!taken_.contains(&fresh)) {
      free.emplace(key(fresh), &fresh);
    }
  }
  for (const TestCase& old : before_.cases) {
    const std::string wanted = heirs_.contains(&old) ? "" : key(old);
    if (const auto found = free.lower_bound(wanted);
        !wanted.empty() && found != free.end() && found->first == wanted) {
      heirs_.emplace(&old, found->second);
      taken_.insert(found->second);
      free.erase(found);
    }
  }
}

void Comparison::pair_up() {
  pair_by([&](const TestCase& test) { return test.file + '\n' + test.name + '\n' + key_of(test); });
  pair_by([&](const TestCase& test) { return test.name.empty() ? "" : key_of(test); });
  pair_by([](const TestCase& test) { return test.file + '\n' + test.name; });
  pair_by([](const TestCase& test) { return test.name; });
  pair_by([&](const TestCase& test) {
    std::string name = test.name;
    for (const WordSet* words : {&code_.gone, &code_.fresh}) {
      for (const std::string& word : *words) {
        name = word.size() > 2 && text::contains(name, word) ? text::replace_all(name, word, "_")
                                                             : name;
      }
    }
    return name == test.name ? "" : test.file + '\n' + name;
  });
  // A test of something new is no heir, even if it ends as the old one did.
  pair_by([&](const TestCase& test) {
    const auto is_changed = [&](const std::string& word) {
      return code_.gone.contains(word) || code_.fresh.contains(word);
    };
    const std::string key = key_of(TestCase{.statements = test.assertions});
    return !key.empty() && std::ranges::any_of(words_of(test.statements), is_changed) ? '_' + key
                                                                                      : key;
  });
}

// Also finds the names that tests still use in another spelling, which are therefore not gone.
void Comparison::find_new_text() {
  removed_ = code_.gone;
  std::erase_if(removed_,
                [&](const std::string& word) { return after_.cases_with.contains(word); });
  for (const auto& [old, heir] : heirs_) {
    new_text_[heir] = words_of(only_in(heir->statements, old->statements));
    const Statements lost = only_in(old->statements, heir->statements);
    for (const std::string& word : words_of(only_in(old->statements, lost))) {
      removed_.erase(word);
    }
  }
  for (const TestCase& fresh : after_.cases) {
    if (!taken_.contains(&fresh)) {
      new_text_[&fresh] = words_of(fresh.statements);
    }
  }
  for (const auto& [test, words] : new_text_) {
    for (const std::string& word : test->is_skipped ? WordSet() : words) {
      ++newly_with_[word];
    }
  }
}

bool Comparison::went_with_its_code(const Statements& lost) const {
  return std::ranges::any_of(words_of(lost),
                             [&](const std::string& word) { return removed_.contains(word); });
}

bool Comparison::lives_on(const Statements& lost, const TestCase* apart_from) const {
  double whole = 0;
  double found = 0;
  for (const std::string& word : words_of(lost)) {
    const auto later = after_.cases_with.find(word);
    const double weight =
        1 / static_cast<double>(std::max(before_.cases_with.at(word),
                                         later == after_.cases_with.end() ? 0 : later->second));
    const auto count = newly_with_.find(word);
    const bool is_own = apart_from != nullptr && new_text_.at(apart_from).contains(word);
    whole += weight;
    found += count != newly_with_.end() && count->second > (is_own ? 1 : 0) ? weight : 0;
  }
  return found >= share_that_lives_on * whole;
}

}  // namespace cmdq::audit
