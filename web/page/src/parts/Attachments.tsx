import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { addressOf, save, type Shapes } from "../api";
import { useQuery } from "../calls";
import { t } from "../language";
import { Button, Panel, Trouble } from "./controls";
import { Markdown } from "./Markdown";

function Content({
  session,
  attachment,
}: {
  session: string;
  attachment: Shapes["Attachment"];
}): JSX.Element {
  const which = { session, attachment: attachment.number };
  const text = useQuery("attachment.show", which, { once: true }).data?.text;
  const { data, error } = useQuery("attachment.data", attachment.kind === "file" ? which : null, {
    once: true,
  });
  const address = useMemo(() => data && addressOf(data), [data]);
  useEffect(() => () => URL.revokeObjectURL(address ?? ""), [address]);
  const isMarkdown = attachment.kind === "memo" || /\.md$/i.test(attachment.name);
  return (
    <div class="stack attachment">
      <Trouble error={error} />
      {attachment.kind === "link" && <Markdown text={`<${attachment.name}>`} />}
      {data?.type.startsWith("image/") && <img src={address} alt={attachment.name} />}
      {data?.type === "application/pdf" ? (
        <iframe src={address} title={attachment.name} />
      ) : (
        text && (isMarkdown ? <Markdown text={text} /> : <pre>{text}</pre>)
      )}
      {data && (
        <div>
          <Button run={() => save(data)}>{t("Download")}</Button>
        </div>
      )}
    </div>
  );
}

export function Attachments({ session }: { session: string }): JSX.Element | null {
  const all = useQuery("attachment.list", { session }).data ?? [];
  const [open, setOpen] = useState<number[]>([]);
  return all.length === 0 ? null : (
    <Panel title={t("Attachments")}>
      {all.map((each) => (
        <details key={each.number} onToggle={() => setOpen([...open, each.number])}>
          <summary>{each.name}</summary>
          {open.includes(each.number) && <Content session={session} attachment={each} />}
        </details>
      ))}
    </Panel>
  );
}
