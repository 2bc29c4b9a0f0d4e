#include "core/store/findings.hpp"

#include <nlohmann/json.hpp>

#include "core/queue/names.hpp"
#include "core/store/json_members.hpp"

namespace cmdq {

void to_json(nlohmann::json& json, const Message& message) {
  json = message.encoded();
}

void from_json(const nlohmann::json& json, Message& message) {
  message = Message::decode(json.get<std::string>());
}

NLOHMANN_JSON_SERIALIZE_ENUM(Delivery, {{Delivery::keep, "keep"},
                                        {Delivery::merge, "merge"},
                                        {Delivery::pull_request, "pull_request"}})
NLOHMANN_JSON_SERIALIZE_ENUM(WorkFate, {{WorkFate::open, "open"},
                                        {WorkFate::nothing_to_land, "nothing_to_land"},
                                        {WorkFate::merged, "merged"},
                                        {WorkFate::discarded, "discarded"},
                                        {WorkFate::undone, "undone"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Passage, {{Passage::unchecked, "unchecked"},
                                       {Passage::checked, "checked"},
                                       {Passage::by_hand, "by_hand"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckFailure, code, output, telling_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Errand, delivery, may_repair, skips_check)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Patch, before, after, landed_as)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PullRequest, url, remote, branch, pushed, heard)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setback, reason, request, will_pass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkAccount, summary, reply)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Objection, file, what)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inheritance, from, files, has_branch, branch)

static void to_json(nlohmann::json& json, const AgentReport& report) {
  json = {{"claim", name_of(report.claim)}, {"summary", report.summary}, {"cause", report.cause}};
}

static void from_json(const nlohmann::json& json, AgentReport& report) {
  report = {.claim = from_name<Claim>(json.at("claim").get<std::string>()).value_or(Claim::done),
            .summary = json.at("summary"),
            .cause = json.at("cause")};
}

namespace {

// Each is the one list of names, for both directions.
void for_each_of_landing(auto& landing, const auto& visit) {
  visit("fate", landing.fate);
  visit("branch", landing.branch);
  visit("commit", landing.commit);
  visit("passage", landing.passage);
  visit("patches", landing.patches);
  visit("base", landing.base);
  visit("reverted_by", landing.reverted_by);
  visit("notes", landing.notes);
  visit("stacked_on", landing.stacked_on);
  visit("failure", landing.failure);
  visit("pull_request", landing.pull_request);
  visit("errand", landing.errand);
  visit("setback", landing.setback);
  visit("account", landing.account);
  visit("is_repairing", landing.is_repairing);
  visit("review", landing.review);
  visit("is_approved", landing.is_approved);
  visit("was_told_of_review", landing.was_told_of_review);
}

void for_each_member(auto& findings, const auto& visit) {
  visit("report", findings.report);
  visit("failed_servers", findings.failed_servers);
  visit("trouble", findings.trouble);
  visit("is_audit_due", findings.audit.is_due);
  visit("test_files", findings.audit.files);
  visit("objections", findings.audit.objections);
  visit("proven", findings.audit.proven);
  visit("notes", findings.audit.notes);
  visit("accepted", findings.accepted);
  visit("was_told_of_objections", findings.was_told_of_objections);
  visit("was_told_of_loop", findings.was_told_of_loop);
  visit("has_new_edits", findings.has_new_edits);
  visit("root", findings.left.root);
  visit("files", findings.left.files);
  visit("commit", findings.left.commit);
  visit("branch_before", findings.left.branch_before);
  visit("branch", findings.left.branch);
  visit("operation", findings.left.operation);
  visit("operation_mark", findings.left.operation_mark);
  visit("is_cleared_away", findings.is_cleared_away);
  visit("heirs", findings.heirs);
  visit("inherited", findings.inherited);
}

}  // namespace

void to_json(nlohmann::json& json, const Landing& landing) {
  json = nlohmann::json::object();
  for_each_of_landing(landing, Write{json});
}

void from_json(const nlohmann::json& json, Landing& landing) {
  for_each_of_landing(landing, Read{json});
}

void to_json(nlohmann::json& json, const Findings& findings) {
  json = nlohmann::json::object();
  for_each_member(findings, Write{json});
}

void from_json(const nlohmann::json& json, Findings& findings) {
  for_each_member(findings, Read{json});
}

}  // namespace cmdq
