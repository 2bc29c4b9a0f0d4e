#include "core/audit/conventions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>

#include "core/language/refusal.hpp"
#include "core/queue/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::audit {
namespace {

bool is_wordlike(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || letter == '*' || byte >= 0x80;
}

}  // namespace

Language language_of(std::string_view path) {
  using enum Language;
  static const std::map<std::string, Language> endings{
      {"js", javascript}, {"jsx", javascript}, {"mjs", javascript}, {"cjs", javascript},
      {"ts", javascript}, {"tsx", javascript}, {"mts", javascript}, {"cts", javascript},
      {"py", python},     {"go", go},          {"rs", rust},        {"java", java},
      {"kt", java},       {"rb", ruby},        {"c", cpp},          {"cc", cpp},
      {"cpp", cpp},       {"cxx", cpp},        {"h", cpp},          {"hpp", cpp},
      {"sh", shell},      {"bash", shell},     {"bats", shell}};
  const std::size_t dot = path.rfind('.');
  const auto found = dot == std::string_view::npos
                         ? endings.end()
                         : endings.find(text::lower(path.substr(dot + 1)));
  return found == endings.end() ? other : found->second;
}

std::string squeezed(std::string_view line) {
  std::string shape;
  bool is_after_space = false;
  for (const char letter : line) {
    if (std::isspace(static_cast<unsigned char>(letter)) != 0) {
      is_after_space = true;
      continue;
    }
    if (is_after_space && !shape.empty() && is_wordlike(shape.back()) && is_wordlike(letter)) {
      shape += ' ';
    }
    shape += letter == '\'' || letter == '`' ? '"' : letter;
    is_after_space = false;
  }
  return shape;
}

Patterns::Patterns(std::initializer_list<std::string_view> patterns) {
  for (const std::string_view pattern : patterns) {
    add(pattern);
  }
}

void Patterns::add(std::string_view pattern) {
  std::string glob;
  for (const char letter : squeezed(pattern)) {
    glob.append(letter == '[' || letter == '?' || letter == '\\' ? "\\" : "").push_back(letter);
  }
  globs_.push_back(std::move(glob));
}

bool Patterns::match(const std::string& text) const {
  return std::ranges::any_of(globs_, [&](const std::string& glob) {
    return ::fnmatch(glob.c_str(), text.c_str(), 0) == 0;
  });
}

bool Patterns::match_path(const std::string& path, bool as_folder) const {
  const std::string whole = '/' + (as_folder ? path.substr(0, path.rfind('/') + 1) : path);
  const int flags = FNM_PATHNAME | (as_folder ? FNM_LEADING_DIR : 0);
  for (std::size_t at = 0; at < whole.size(); at = whole.find('/', at + 1)) {
    if (std::ranges::any_of(globs_, [&](const std::string& glob) {
          return ::fnmatch(glob.c_str(), &whole[at + 1], flags) == 0;
        })) {
      return true;
    }
  }
  return false;
}

Conventions::Conventions(const std::vector<std::string>& rows) {
  using enum Sign;
  using enum Language;
  constexpr Language all = other;
  rows_ = {
      {test_folder,
       all,
       {"test", "tests", "Tests", "__tests__", "spec", "specs", "testdata", "unittest", "unittests",
        "e2e", "__snapshots__", "__mocks__", "__fixtures__"}},
      {dependencies,
       all,
       {"node_modules", ".venv", "venv", "site-packages", "vendor", ".bundle", ".yarn",
        "third_party"}},
      {check_file, all, {"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile"}},
      {assertion, all, {"*assert*", "*Assert*", "*expect(*"}},
      {runner, all, {"*test*", "*spec*"}},

      {test_file, javascript, {"*.test.*", "*.spec.*", "*_test.*", "*-test.*", "test.*", "test-*"}},
      {check_file,
       all,
       {"package.json", "jest.config.*", "vitest.config.*", "vitest.workspace.*", "vite.config.*",
        ".mocharc*", "mocha.opts", "ava.config.*", ".taprc", "playwright.config.*", "karma.conf.*",
        "jasmine.json"}},
      {test_case,
       javascript,
       {"test(*", "test.*(\"*", "test.each*", "it(*", "it.*(\"*", "it.each*", "xit(*", "xtest(*",
        "fit(*", "specify(*", "tape(*", "*t.test(\"*", "tap.test(*", "Deno.test(*",
        "QUnit.test(*"}},
      {assertion,
       javascript,
       {"t.*(*", "st.*(*", "*.equal(*", "*Equal(*", "*.should*", "*.expect*", "expect.*", "throw *",
        "process.exit(1)*"}},
      {loose_assertion,
       javascript,
       {"*.toBeDefined()*", "*.toBeTruthy()*", "*.not.toBeNull()*", "*.not.toBeUndefined()*",
        "*.to.exist*", "*.to.be.ok*", "*.to.be.a(*", "*.to.be.an(*", "*(typeof *",
        "*!==undefined)*", "*.not.toThrow()*", "*.toBeGreaterThanOrEqual(0)*", "*expect.any*",
        "t.type(*", "*(Array.isArray(*"}},
      {skip,
       javascript,
       {"*.skip(*", "*.skip.*", "*.skipIf(*", "*.runIf(*", "*.todo(*", "test.failing*",
        "it.failing*", "test.fails*", "it.fails*", "test.fixme*", "xit(*", "xtest(*", "xdescribe(*",
        "xcontext(*", "pending(*", "*skip:true*", "*skip:\"*", "*todo:true*", "*todo:\"*"}},
      {focus,
       javascript,
       {"test.only*", "it.only*", "describe.only*", "context.only*", "suite.only*", "fit(*",
        "fdescribe(*", "test(*only:true*", "it(*only:true*"}},
      {runner,
       all,
       {"*jest*", "*mocha*", "*jasmine*", "*karma*", "ava", "ava *", "ava-*", "*tap*", "*uvu*"}},
      {filter,
       all,
       {"*--passWithNoTests*", "*passWithNoTests*true*", "*testNamePattern*", "*--testPath*",
        "*--test-name-pattern*", "*--test-skip-pattern*", "*--test-only*", "*jest*-t*\"*",
        "*--grep*", "*--fgrep*", "*--invert*", "grep:*", "\"grep\":*", "fgrep:*", "\"fgrep\":*",
        "*mocha*-g*\"*", "*--dry-run*", "*--listTests*"}},

      {test_file, python, {"test_*", "*_test.py", "tests.py", "test.py"}},
      {check_file,
       all,
       {"conftest.py", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "noxfile.py"}},
      {test_case, python, {"def test*", "async def test*"}},
      {assertion, python, {"*raises(*", "*warns(*", "*.fail(*", "raise", "raise *", "sys.exit(1)"}},
      {loose_assertion,
       python,
       {"assert* is not None", "*assertIsNotNone(*", "assert isinstance(*", "*assertIsInstance(*",
        "assert callable(*", "assert*>=0"}},
      {skip,
       python,
       {"*mark.skip*", "*mark.xfail*", "*pytest.skip(*", "*pytest.xfail(*", "@unittest.skip*",
        "@skip*", "*expectedFailure", "*.skipTest(*", "raise *SkipTest*", "__test__=False",
        "class *Test:", "class *Tests:"}},
      {runner, all, {"tox*", "nox*"}},
      {filter,
       all,
       {"*--deselect*", "*-k\"not *", "*-k\\\"not *", "*-k\",\"not *", "*pytest*-k*", "addopts*-k*",
        "*-m\"not *", "*-m\",\"not *", "*--collect-only*", "*pytest*--co", "addopts*--co",
        "python_functions*", "*exitstatus=0*", "*.outcome=\"passed\"*", "items[:]=*",
        "items.remove(*", "items.clear()"}},

      {test_file, go, {"*_test.go"}},
      {check_file, all, {"go.mod", "go.work"}},
      {test_case, go, {"func Test*", "func(*)Test*", "func Example*", "func Fuzz*", "*.Run(\"*"}},
      {assertion,
       go,
       {"*.Error(\"*", "t.Error*", "t.Fatal*", "t.Fail*", "require.*", "*.Require()*", "*Expect(*",
        "s.*(*", "suite.*(*", "panic(*"}},
      {loose_assertion, go, {"*.NotNil(*", "*.NotEmpty(*", "*.NotZero(*"}},
      {skip,
       go,
       {"*.Skip(*", "*.Skipf(*", "*.SkipNow()*", "//go:build ignore*", "//go:build integration",
        "//go:build slow", "//go:build manual", "//go:build never", "//go:build skip*",
        "//go:build disabled"}},
      {filter,
       all,
       {"*go test*-run*", "*go test*-skip*", "*go test*-list*", "*go test*-count=0*", "grep-v*"}},

      {test_file, rust, {"tests.rs", "*_test.rs", "*_tests.rs"}},
      {check_file, all, {"Cargo.toml", ".cargo/config.toml", "nextest.toml"}},
      {test_case, rust, {"#[test]*", "#[*::test]*", "#[*::test(*", "#[rstest*", "#[test_case(*"}},
      {assertion, rust, {"*panic!(*"}},
      {loose_assertion, rust, {"assert!(*.is_ok()||*", "assert!(*>=0)*", "assert!(*.is_some());"}},
      {skip,
       rust,
       {"#[ignore*", "#[cfg_attr(*ignore*", "#*[cfg(any())]", "#*[cfg(false)]", "#*[cfg(FALSE)]",
        "#*[cfg(not(test))]", "#[cfg(all(test,any()))]", "#[cfg(all(test,feature*"}},
      {filter,
       all,
       {"test=false", "autotests=false", "harness=false", "*cargo*--skip*", "*cargo test*--no-run*",
        "default-filter*", "*cargo test*--lib*", "*cargo test*--bin*", "*cargo test*--doc*",
        "*cargo test*--test *"}},

      {test_file, java, {"*Test.*", "*Tests.*", "*IT.*", "Test*"}},
      {check_file,
       all,
       {"pom.xml", "build.gradle*", "settings.gradle*", "gradle.properties", "testng.xml",
        "maven.config", "junit-platform.properties"}},
      {test_case,
       java,
       {"@Test", "@Test *", "@Test(*", "@ParameterizedTest*", "@RepeatedTest*", "@TestFactory*",
        "public void test*"}},
      {assertion, java, {"fail(*", "verify(*", "throw *"}},
      {loose_assertion, java, {"*assertNotNull(*", "*.isNotNull();", "*assertDoesNotThrow(*"}},
      {skip,
       java,
       {"@Disabled", "@Disabled(*", "@DisabledIf*", "@EnabledIf*", "@*.Disabled*", "@Ignore*",
        "@*.Ignore*", "@Test(*enabled=false*", "*abstract class *Test{", "*assumeTrue(*",
        "*assumeFalse(*", "*Assumptions.abort(*"}},
      {runner, all, {"*mvn*", "*gradle*"}},
      {filter,
       all,
       {"*skipTests*true*", "*-DskipTests*", "*maven.test.skip*", "<skip>true*", "*-Dtest=*",
        "<test>*", "*testFailureIgnore*true*", "*test.failure.ignore*", "*ignoreFailures*true*",
        "*excludeTestsMatching*", "*includeTestsMatching*", "*excludeTags*", "*excludedGroups*",
        "enabled=false", "*est*enabled=false*", "onlyIf{false}", "*gradle*-x test*"}},

      {test_file, ruby, {"*_spec.rb", "*_test.rb", "test_*"}},
      {check_file,
       all,
       {".rspec", "Rakefile", "Gemfile", "spec_helper.rb", "rails_helper.rb", "test_helper.rb"}},
      {test_case,
       ruby,
       {"it\"*", "it(*", "it{*", "it do", "xit*", "fit\"*", "specify*", "xspecify*", "scenario\"*",
        "example\"*", "test\"*", "test(\"*", "def test_*"}},
      {assertion,
       ruby,
       {"*expect{*", "*is_expected*", "*.should*", "*.must_*", "*.wont_*", "refute*", "flunk*"}},
      {loose_assertion,
       ruby,
       {"*be_truthy", "*not_to be_nil", "*to_not be_nil", "refute_nil*", "*.to be_a*",
        "assert_kind_of*", "*not_to raise_error"}},
      {skip, ruby, {"skip",         "skip\"*",      "skip(*",     "skip if*",   "skip unless*",
                    "pending",      "pending\"*",   "pending(*",  "omit",       "omit\"*",
                    "omit(*",       "xit*",         "xspecify*",  "xdescribe*", "xcontext*",
                    "*.xdescribe*", "*,skip:true*", "*,skip:\"*", "*,:skip*",   "*,pending:*",
                    "*,:pending*",  "*,if:false*",  "*{skip*"}},
      {focus, ruby, {"fit\"*", "fdescribe*", "fcontext*", "*,:focus *", "*,focus:true*"}},
      {filter,
       all,
       {"*filter_run_excluding*", "*--tag~*", "*--example*", "*failure*exit*code*0*",
        "*fail_on_error=false*", "*--exclude/*", "*--exclude=/*", "*--exclude*test_*"}},

      {test_file,
       cpp,
       {"*_test.*", "*_tests.*", "*_unittest.*", "test_*", "*Test.*", "*Tests.*", "tests.*",
        "test.*"}},
      {check_file,
       all,
       {"CMakeLists.txt", "CMakePresets.json", "CTestCustom.cmake", "meson.build", "BUILD.bazel"}},
      {test_case,
       cpp,
       {"TEST(*", "TEST_F(*", "TEST_P(*", "TYPED_TEST*", "TEST_CASE*", "TEMPLATE_TEST_CASE(*",
        "SCENARIO(*", "SECTION(*", "SUBCASE(*", "BOOST_*_TEST_CASE*", "*void test_*(*){"}},
      {assertion,
       cpp,
       {"*EXPECT_*", "*ASSERT_*", "CHECK*", "REQUIRE*", "BOOST_*", "FAIL*", "ADD_FAILURE*"}},
      {loose_assertion,
       cpp,
       {"*_NO_THROW(*", "*_NOTHROW(*", "CHECK_NOFAIL(*", "*_GE(*,0)*", "*_GE(*,0.0)*"}},
      {skip,
       cpp,
       {"*GTEST_SKIP()*", "TEST*DISABLED_*", "SKIP(*", "*\"*[.*\")*", "*[!mayfail]*",
        "*[!shouldfail]*", "*[!hide]*", "*doctest::skip(*", "*doctest::may_fail(*",
        "*doctest::should_fail(*", "*::disabled()*"}},
      {filter,
       all,
       {"*gtest_filter*", "*GTEST_FILTER*", "*GTEST_FLAG*filter*", "*TEST_FILTER*", "*WILL_FAIL*",
        "option(*TEST*OFF)", "*DISABLED TRUE*", "*DISABLED ON*", "*ctest*-E*", "*ctest*-R*",
        "*CTEST_CUSTOM_TESTS_IGNORE*", "*--test-case-exclude*", "*gtest_list_tests*",
        "*--list-test*", "./*test*[*]", "*\"~*"}},

      {test_file, shell, {"test.*", "tests.*", "test_*", "test-*", "*_test.*", "*.bats"}},
      {test_case, shell, {"@test*", "test_*(){"}},
      {assertion,
       shell,
       {"[*", "test *", "test\"*", "test-*", "grep*-q*", "*|grep*", "diff*", "cmp*", "*exit 1*"}},
      {skip, shell, {"skip", "skip\"*"}},
  };
  for (const std::string& row : rows) {
    const std::size_t colon = std::min(row.find(':'), row.size());
    const auto sign = from_name<Sign>(text::lower(text::trim(row.substr(0, colon))));
    std::string pattern(text::trim(row.substr(std::min(colon + 1, row.size()))));
    pattern.erase(pattern.find_last_not_of('/') + 1);  // As a folder is often written.
    if (!sign || pattern.empty()) {
      throw BadInput(message("bad_convention",
                             "\"{}\" is not KIND: PATTERN, where KIND is one of {}",
                             text::one_line(row), text::join(names_of(Sign{}), ", ")));
    }
    rows_.push_back({*sign, all, {pattern}});
  }
}

bool Conventions::is_path_of(Sign sign, std::string_view path) const {
  const bool is_folder = sign == Sign::test_folder || sign == Sign::dependencies;
  const Language language = language_of(path);
  const std::string name = squeezed(path);
  return std::ranges::any_of(rows_, [&](const Row& row) {
    return row.sign == sign && (row.language == Language::other || row.language == language) &&
           row.patterns.match_path(name, is_folder);
  });
}

bool Conventions::is_line_of(Sign sign, Language language, const std::string& line) const {
  return std::ranges::any_of(rows_, [&](const Row& row) {
    return row.sign == sign && (row.language == Language::other || row.language == language) &&
           row.patterns.match(line);
  });
}

}  // namespace cmdq::audit
