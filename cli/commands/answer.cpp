#include "cli/commands/commands.hpp"

namespace cmdq::cli {

int answer_command(Invocation& in) {
  std::string typed;
  app::Response response;
  const auto as_reply = [&](bool is_choice) {
    return [&response, is_choice](const std::string& words) {
      response.replies.push_back({words, is_choice});
    };
  };
  in.required("CARD", typed, card_help);
  in.flag("--allow", response.allows, "Allow, approve, send or retry");
  in.flag("--always", response.is_for_always, "Allow it in this project from now on");
  in.flag("--deny", response.denies, "Refuse, drop or dismiss; for a review, send its comments");
  in.each("--choose", "LABEL", as_reply(true), "An option, by its label or number");
  in.each("--text", "TEXT", as_reply(false), "Your own words, or the reason for a refusal");
  in.parse();
  const inbox::CardId id = app::parse_card_id(typed);
  if (response.replies.size() == 1 && !response.replies.front().is_choice &&
      in.call(app::find_card, id).kind == inbox::Kind::quiz) {
    std::vector<std::string> words{in.program.command_line.front(), "quiz",
                                   std::to_string(number(id)), "--", response.replies.front().text};
    words.insert(words.begin() + 2, in.json ? 1 : 0, "--json");
    Invocation::hand_over(std::move(words));
  }
  const app::Answered answered = in.call(app::answer_card, id, response);
  return in.show(answered, [&] { in.out.say(answered.outcome); });
}

}  // namespace cmdq::cli
