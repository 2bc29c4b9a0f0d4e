#include "app/inbox/inbox.hpp"
#include "app/outbox/delivery.hpp"
#include "app/sessions/attaching.hpp"
#include "app/tasks/preparing.hpp"
#include "app/tasks/tasks.hpp"
#include "core/inbox/review.hpp"
#include "core/queue/edits.hpp"
#include "core/store/store.hpp"
#include "core/text/text.hpp"

namespace cmdq::app {
namespace {

using inbox::Kind;

class Answerer {
 public:
  Answerer(Context& context, const inbox::Card& card, const Response& response)
      : context_(context), card_(card), response_(response) {
    for (const inbox::Reply& reply : response.replies) {
      std::string& into = reply.is_choice ? choice_ : text_;
      into.append(into.empty() ? "" : "\n").append(reply.text);
    }
  }

  Message prompt() {
    expect(choice_.empty() && (!response_.allows || text_.empty()));
    return tell_hook({.allows = response_.allows, .message = text_});
  }

  Message allow_always() {
    expect(response_.allows && response_.replies.empty());
    if (card_.kind == Kind::task) {
      const TaskId id = card_.task.value_or(TaskId{});
      return joined(
          {verbatim(label(id)), retry_task(context_, id, {.allow_denied = true}, true).headline()},
          " ");
    }
    const auto rules = card_.kind == Kind::permission
                           ? std::get<inbox::Text>(context_.store().content_of(card_)).rules
                           : std::vector<std::string>();
    if (rules.empty()) {
      throw Refusal(message("no_rule_for_card", "no rule can allow that for good. Allow it once."));
    }
    tell_hook({.allows = true, .rules = rules});
    if (card_.task) {
      config::Editor editor(context_.paths());
      add_project_rules(editor, context_.paths().config_file(), project_of(context_, card_.path),
                        rules);
      editor.save();
    }
    return message("allowed_always", "Allowed from now on in this project: {}",
                   text::join(rules, ", "));
  }

  Message question() {
    expect(!response_.allows);
    if (response_.denies) {
      return prompt();
    }
    return tell_hook(
        {.allows = true,
         .answers = match_replies(std::get<inbox::Questions>(context_.store().content_of(card_)),
                                  response_.replies)});
  }

  Message review() {
    expect(choice_.empty() && (!response_.allows || text_.empty()));
    const auto changes = std::get<inbox::Changes>(context_.store().content_of(card_));
    if (response_.allows) {
      if (!changes.comments.empty()) {
        context_.caller.require_consent(
            message("drops_comments", "Approving drops {}.",
                    counted(changes.comments.size(), "unsent comment")));
      }
      return just_close(phrase("it was approved"), phrase("Approved."));
    }
    if (changes.comments.empty() && text_.empty()) {
      throw BadInput(message("no_comment", "there is no comment to send."));
    }
    const std::string message = review_message(changes, text_, card_.path);
    const Message why = phrase("its comments were sent");
    return card_.task ? close_and_change_task(why, [&](Task& task) { reply(task, message); })
                      : send(session_of(context_, card_), message,
                             [&](store::Store& store) { close(store, why); });
  }

  Message quiz() {
    expect(response_.replies.empty());
    if (chosen_mode(context_, card_.path) == modes::Mode::quiz) {
      throw Refusal(
          message("quiz_needs_answers",
                  "in quiz mode only answers close a quiz. Choose another mode to drop it."));
    }
    return just_close(phrase("it was dropped"), phrase("Dropped."));
  }

  Message tell() {
    expect(choice_.empty() && (!response_.denies || text_.empty()));
    const auto proposals = context_.store().proposals();
    const auto found = std::ranges::find(proposals, card_.proposal, &outbox::Proposal::id);
    require_open(context_.store(), card_.id);
    const outbox::Proposal& proposal =
        proposals.at(static_cast<std::size_t>(found - proposals.begin()));
    const auto take = [&](store::Store& store) {
      close(store, response_.denies ? phrase("it was dropped") : phrase("it was sent"));
      store.erase(proposal);
    };
    if (response_.denies) {
      context_.edit_quietly(take);
      return phrase("Dropped.");
    }
    return send(engine::target_of(context_.store(), proposal.conversation),
                text_.empty() ? proposal.text : text_, take);
  }

  Message task() {
    expect(response_.replies.size() + (response_.allows || response_.denies ? 1U : 0U) == 1);
    const std::string choice = text::lower(text::trim(choice_));
    if (response_.denies) {
      return just_close(phrase("it was dismissed"), phrase("Dismissed. The task stays as it is."));
    }
    if (!text_.empty()) {
      return close_and_change_task(phrase("it was replied to"), [&](Task& task) {
        reply(task, text_);
        check_markers(context_, task);
      });
    }
    if (choice == "accept") {
      return close_and_change_task(phrase("it was accepted"),
                                   [](Task& task) { accept(task, now()); });
    }
    expect(response_.allows || choice == "retry" || choice == "fresh");
    return close_and_change_task(phrase("it was retried"), [&](Task& task) {
      const bool has_rules = has_grantable_denial(task);
      for (const std::string& rule : retry(
               task, {.fresh = choice == "fresh", .allow_denied = response_.allows && has_rules})) {
        context_.notice(message("allowed_for_task", "allowed for this task: {}", rule));
      }
    });
  }

 private:
  void expect(bool fits) const {
    if (!fits) {
      throw BadInput(message("wrong_answer", "that does not answer {}. {}", label(card_.id),
                             how_to_answer(card_)));
    }
  }

  void close(store::Store& store, const Message& why,
             const std::optional<inbox::Verdict>& verdict = {}) const {
    require_open(store, card_.id);
    if (const auto current = store.find_card(card_.id); current && current->is_left_to_dialog()) {
      throw Refusal(how_to_answer(*current));
    }
    store.close(card_.id, why, verdict);
  }

  Message just_close(const Message& why, const Message& outcome,
                     const std::optional<inbox::Verdict>& verdict = {}) {
    context_.edit_quietly([&](store::Store& store) { close(store, why, verdict); });
    return outcome;
  }

  Message tell_hook(const inbox::Verdict& verdict) {
    if (!verdict.allows) {
      return just_close(phrase("it was refused"), phrase("Refused."), verdict);
    }
    return verdict.answers.empty()
               ? just_close(phrase("it was allowed"), phrase("Allowed."), verdict)
               : just_close(phrase("it was answered"), phrase("Answered."), verdict);
  }

  Message send(const engine::Target& target, const std::string& words,
               const std::function<void(store::Store&)>& also) {
    return send_to(context_, target, {.text = words, .source = outbox::Source::told}, also)
        .outcome();
  }

  Message close_and_change_task(const Message& why, const std::function<void(Task&)>& change) {
    const TaskId id = card_.task.value_or(TaskId{});
    change_task(context_, id, [&](Task& task) {
      close(context_.store(), why);
      change(task);
    });
    return joined({verbatim(label(id)), view_of(context_, id).headline()}, " ");
  }

  Context& context_;
  const inbox::Card& card_;
  const Response& response_;
  std::string choice_;
  std::string text_;
};

Message act_on(Context& context, const inbox::Card& card, const Response& response) {
  require_open(context.store(), card.id);
  Answerer answerer(context, card, response);
  if (response.is_for_always) {
    return answerer.allow_always();
  }
  switch (card.kind) {
    case Kind::question:
      return answerer.question();
    case Kind::review:
      return answerer.review();
    case Kind::quiz:
      return answerer.quiz();
    case Kind::tell:
      return answerer.tell();
    case Kind::task:
      return answerer.task();
    default:
      return answerer.prompt();
  }
}

}  // namespace

Answered answer_card(Context& context, inbox::CardId id, Response response) {
  context.caller.require_person();
  response.allows = response.allows || response.is_for_always;
  std::erase_if(response.replies,
                [](const inbox::Reply& reply) { return text::is_blank(reply.text); });
  if (!std::ranges::all_of(response.replies, text::is_utf8, &inbox::Reply::text)) {
    throw BadInput(message("answer_not_utf8", "the answer is not UTF-8 text."));
  }
  const inbox::Card card = find_card(context, id);
  if (response.allows == response.denies && (response.allows || response.replies.empty())) {
    throw BadInput(message("one_answer", "give one answer. {}", how_to_answer(card)));
  }
  return {card, act_on(context, card, response)};
}

Message how_to_answer(const inbox::Card& card) {
  const std::string id = label(card.id);
  if (card.is_left_to_dialog()) {
    return message("answer_in_dialog",
                   "Claude lets only its own dialog answer a background agent. `cmdq term jump {}` "
                   "goes there.",
                   card.session_id.value_or(""));
  }
  switch (card.kind) {
    case Kind::question:
      return message("answer_question",
                     "`cmdq answer {} --choose LABEL` or --text TEXT answers each in turn, and "
                     "--deny declines.",
                     id);
    case Kind::review:
      return message("answer_review",
                     "`cmdq answer {} --allow` approves. `cmdq review comment {} FILE:LINES TEXT` "
                     "adds a comment, and `cmdq answer {} --deny` or --text REMARK sends them all.",
                     id, id, id);
    case Kind::quiz:
      return message("answer_quiz",
                     "`cmdq quiz {}` shows the question, and `cmdq answer {} --text ANSWER` has "
                     "your answer graded.",
                     id, id);
    case Kind::tell:
      return message(
          "answer_proposal",
          "`cmdq answer {} --allow` sends it, --text TEXT sends that instead, and --deny drops it.",
          id);
    case Kind::task:
      return message(
          "answer_task",
          "`cmdq answer {} --allow` retries with what it was denied, --text TEXT replies, --choose "
          "takes retry, fresh or accept, and --deny dismisses the card.",
          id);
    default:
      return message("answer_permission",
                     "`cmdq answer {} --allow` allows it, --always does so for the project from "
                     "now on, and --deny [--text REASON] refuses.",
                     id);
    case Kind::edit:
    case Kind::plan:
      return message("answer_edit_or_plan",
                     "`cmdq answer {} --allow` allows it, and --deny [--text REASON] refuses.", id);
  }
}

}  // namespace cmdq::app
