#include "core/agents/report.hpp"

#include "core/agents/json_fields.hpp"
#include "core/queue/names.hpp"
#include "core/text/text.hpp"

namespace cmdq::agents {
namespace {

constexpr std::size_t longest_line = 300;

std::string as_line(std::string_view words) {
  return text::fit(text::one_line(text::first_bytes(words, 8 * longest_line)), longest_line);
}

bool asks(std::string_view words) {
  return text::contains(words, "?") || text::contains(words, "？");
}

// A long reply mostly tells what was done, and asks at the end.
std::string cause_in(const std::string& reply, const std::string& summary, Claim claim) {
  const bool is_question = claim == Claim::question;
  const bool is_short =
      !text::is_blank(reply) && text::width(text::harmless(reply)) <= longest_line;
  if (is_short && (!is_question || asks(reply) || !asks(summary))) {
    return as_line(reply);
  }
  std::string cause = text::is_blank(summary) ? reply : summary;
  for (const std::string& line : text::split(reply, '\n')) {
    cause = is_question && asks(line) && !asks(summary) ? line : cause;
  }
  return text::is_blank(cause) ? "it does not say what it needs" : as_line(cause);
}

}  // namespace

std::string report_schema(const RunInput& input) {
  const std::string& check = input.check;
  std::string situation =
      "This run was started from a queue, and nobody is watching it. Decide small things "
      "yourself, and say in the reply what you chose. If you need an answer, or cannot finish, "
      "say so in this report, with which you end your turn. A person reads it later.";
  if (!check.empty()) {
    situation +=
        " When you finish, your work is checked with this command, which you may run yourself "
        "exactly as written: " +
        check;
  }
  using Json = nlohmann::ordered_json;
  const auto string = [](const char* description) {
    return Json{{"type", "string"}, {"description", description}};
  };
  Json outcome = string(
      input.is_review
          ? "done: you have no objection. blocked: something must change before this is merged; "
            "say what in the reply, with files and lines."
          : "done: all that was asked is finished. question: you cannot go on without an answer. "
            "blocked: you could not finish, or have given up.");
  outcome["enum"] = names_of(Claim{});
  return Json{{"type", "object"},
              {"description", situation},
              {"properties",
               {{"outcome", outcome},
                {"reply", string("Your whole answer to the person, in prose, as you would "
                                 "otherwise have written it. They may see nothing else.")},
                {"summary", string("One line: what you did, or else the question itself or what "
                                   "stands in the way.")}}},
              {"required", {"outcome", "reply", "summary"}},
              {"additionalProperties", false}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Answer read_answer(std::string_view text) {
  const nlohmann::json value = text::trim(text).starts_with('{') ? parse_json(text) : nullptr;
  if (!value.contains("outcome")) {
    return {.reply = std::string(text)};
  }
  const std::string reply = text_field(value, "reply");
  const std::string summary = text_field(value, "summary");
  const bool is_whole = field(value, "reply").is_string() && field(value, "summary").is_string();
  Answer answer{.reply = text::is_blank(reply) ? summary : reply};
  if (!is_whole && answer.reply.empty()) {
    answer.reply = text;
  }
  const auto claim = from_name<Claim>(text::lower(text_field(value, "outcome")));
  if (claim && (is_whole || claim != Claim::done)) {
    answer.report = {.claim = *claim,
                     .summary = as_line(summary),
                     .cause = claim == Claim::done ? "" : cause_in(reply, summary, *claim)};
  }
  return answer;
}

}  // namespace cmdq::agents
