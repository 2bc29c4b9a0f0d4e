#include "cli/invocation.hpp"
#include "core/text/text.hpp"

namespace cmdq::cli {
namespace {

void print_sizes(const Printer& out, const git::Diff& diff) {
  Table rows;
  for (const git::FileDiff& file : diff) {
    rows.push_back({{'+' + std::to_string(file.added), Style::green},
                    {'-' + std::to_string(file.removed), Style::red},
                    {text::one_line(file.path)}});
  }
  out.table(std::move(rows));
  out.line(describe_size(diff).english());
}

}  // namespace

int diff_command(Invocation& in) {
  bool only_sizes = false;
  std::optional<std::string> into;
  in.flag("--stat", only_sizes, "Only the files and their counts of lines");
  in.optional("--into", "BRANCH", into, "What `merge --into` that branch would land");
  const TaskId id = in.parse_with_task_id();
  const app::TaskDiff result = in.call(app::diff_task, id, into);
  return in.show(result, [&] {
    if (const git::Comparison& diff = result.offer.diff; !diff.files.empty()) {
      only_sizes ? print_sizes(in.out, diff.files) : in.out.data(diff.patch + '\n');
    }
    for (const Message& caveat : result.caveats) {
      Printer::note(in.out.words(caveat));
    }
  });
}

}  // namespace cmdq::cli
