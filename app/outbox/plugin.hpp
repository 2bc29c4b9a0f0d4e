#pragma once

#include "app/context.hpp"
#include "core/outbox/order.hpp"
#include "core/queue/hold.hpp"

// What passes between the plugin and `cmdq held sync`. plugin-manifest/hooks/messages.ts is the
// other side. A session keeps its plugin through an upgrade, so add fields and change none.
namespace cmdq::app::plugin {

namespace news {

struct Changed {};
struct Loaded {};
struct TurnBegan {
  std::string text;
};
struct TurnEnded {
  std::string reason;  // answer, aborted, error or refusal.
  WallTime began_at{};
};
struct Noticed {
  std::string text;  // That the client has shown to the person.
};
struct Typed {
  std::string text;
};
struct Pressed {
  outbox::Verb verb = outbox::Verb::list;
  std::optional<outbox::EntryId> id;
};
struct Rewrote {
  outbox::EntryId id = 0;
  std::string text;
};
struct Delivered {
  std::vector<outbox::EntryId> ids;
};
struct Dropped {
  std::vector<outbox::EntryId> ids;
  std::string reason;
};

}  // namespace news

using News =
    std::variant<news::Changed, news::Loaded, news::TurnBegan, news::TurnEnded, news::Typed,
                 news::Pressed, news::Rewrote, news::Delivered, news::Dropped, news::Noticed>;

struct Report {
  std::string session_id;
  std::string directory;
  std::string transcript;
  std::string cleared_from;  // The session's id before a /clear.
  std::string permission_mode;
  bool is_busy = false;  // Also with a subagent in the background.
  bool in_menu = false;
  std::string prompt_box;
  bool has_restored = false;  // The last reply's `restore` is in the prompt box.
  outbox::Moment moment;
  News news;
};

struct Draft {
  outbox::EntryId id = 0;
  std::string text;
};

struct Reply {
  outbox::Outbox outbox;
  Message waiting;
  std::vector<std::string> say;        // To the person, and never to the model.
  std::optional<Draft> fill;           // For the prompt box.
  std::optional<Draft> edit;           // For the band's editor.
  std::optional<std::string> restore;  // What the box held when cmdq closed the session's terminal.
  std::optional<outbox::Dispatch> send;
};

// cmdq's end of /q. The plugin reports each thing that happens in its session, and does as the
// reply says. This applies the news to the session's outbox and terminal, in one transaction.
Reply answer(Context& context, Report report, pid_t client);

}  // namespace cmdq::app::plugin
