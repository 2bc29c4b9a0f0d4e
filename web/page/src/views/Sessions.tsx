import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { save, type Shapes } from "../api";
import { act, tell, useQuery } from "../calls";
import { nameOf, t, timeOf } from "../language";
import { Attachments } from "../parts/Attachments";
import { Button, Command, Composer, Empty, Panel, Trouble } from "../parts/controls";
import { Markdown } from "../parts/Markdown";

function Live({ live }: { live: Shapes["LiveSession"] }): JSX.Element {
  const session = live.session_id;
  const send = async (text: string) => {
    const sent = await act("tell", { session, text });
    if (sent) tell(sent.reason ?? t("Sent."));
    return sent;
  };
  return (
    <Panel title={live.state_title}>
      {live.held.map((text, index) => (
        <div class="comment" key={text}>
          <span>
            <span class="tag">{t("held")}</span> {text}
          </span>
          <Button run={() => act("held.order", { session, order: `now ${index + 1}` })}>
            {t("Send now")}
          </Button>
          <Button kind="quiet" run={() => act("held.order", { session, order: `rm ${index + 1}` })}>
            {t("Delete")}
          </Button>
        </div>
      ))}
      <Composer name={`tell ${session}`} label={t("Message")} action={t("Send")} send={send} />
    </Panel>
  );
}

function History({
  session,
  bookmark,
  isLive,
}: {
  session: string;
  bookmark?: Shapes["Bookmark"];
  isLive: boolean;
}): JSX.Element {
  const { data: asked, error } = useQuery("history", { session }, isLive ? { every: 5000 } : { once: true });
  const command = useQuery("sessions.command", { session }, { once: true }).data?.command;
  const download = (format: string) =>
    act("history.export", { session, format }).then((file) => file && save(file));
  const toggle = () =>
    bookmark ? act("bookmark.rm", { bookmark: session }) : act("bookmark.add", { session });
  const actions = (
    <div class="actions">
      <Button run={toggle}>{bookmark ? t("Remove the bookmark") : t("Bookmark")}</Button>
      <Button run={() => download("md")}>Markdown</Button>
      <Button run={() => download("pdf")}>PDF</Button>
    </div>
  );
  return (
    <Panel title={t("History")} aside={actions}>
      <Trouble error={error} />
      {asked?.map((each) => (
        <div class="stack" key={each.number}>
          <p class="asked">{each.question}</p>
          <Markdown text={each.reply ?? ""} />
        </div>
      ))}
      {command && <Command line={isLive ? `cmdq term jump ${session}` : command} />}
    </Panel>
  );
}

export function Sessions({ session }: { session?: string }): JSX.Element {
  const [search, setSearch] = useState("");
  const { data: saved, error } = useQuery("sessions", { search: search.trim() || null }, { once: true });
  const live = useQuery("sessions.live", {}, { every: 3000 }).data ?? [];
  const bookmarks = useQuery("bookmark.list", {}).data ?? [];
  const row = (id: string | null, title: string | null, path: string, detail: string) => (
    <li key={id} class="card">
      <a href={`#/sessions/${id}`} aria-current={id === session}>
        <span class="line">
          <span class="title">{title ?? t("New session")}</span>
        </span>
        <span class="line dim">
          <span class="tag">{nameOf(path)}</span> <span class="title">{detail}</span>
        </span>
      </a>
    </li>
  );
  const list = (title: string, rows: JSX.Element[]) =>
    rows.length > 0 && (
      <div>
        <h2>{title}</h2>
        <ul class="cards">{rows}</ul>
      </div>
    );
  const open = live.find((each) => each.session_id === session);
  return (
    <div class="split detail-first">
      <div class="stack">
        <input
          id="filter"
          type="search"
          aria-label={t("Search what was asked")}
          placeholder={t("Search what was asked")}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        <Trouble error={error} />
        {!search &&
          list(
            t("Live"),
            live.map((each) => row(each.session_id, each.title, each.path, each.state_title)),
          )}
        {!search &&
          list(
            t("Bookmarks"),
            bookmarks
              .filter((each) => each.session_id)
              .map((each) => row(each.session_id, each.name, each.path, each.agent)),
          )}
        {list(
          t("Saved"),
          saved
            ?.filter((each) => search || !live.some(({ session_id }) => session_id === each.session_id))
            .map((each) =>
              row(each.session_id, each.title, each.path, each.match ?? timeOf(each.updated_at)),
            ) ?? [],
        )}
        {saved?.length === 0 && <Empty title={search ? t("Nothing matches.") : t("No sessions yet.")} />}
      </div>
      {session && (
        <div class="stack" key={session}>
          {open && <Live live={open} />}
          <History
            session={session}
            isLive={Boolean(open)}
            bookmark={bookmarks.find((each) => each.session_id === session)}
          />
          <Attachments session={session} />
        </div>
      )}
    </div>
  );
}
