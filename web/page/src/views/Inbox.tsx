import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Shapes } from "../api";
import { act, tell, useQuery } from "../calls";
import { nameOf, type Phrase, t, timeOf } from "../language";
import { Button, Empty, Panel, Trouble } from "../parts/controls";
import { type Answer, CardBody } from "./cards";

type Card = Shapes["Card"];

const kinds: Record<Card["kind"], Phrase> = {
  permission: "Permission",
  edit: "File edit",
  question: "Question",
  plan: "Plan",
  review: "Review",
  quiz: "Quiz",
  tell: "Message",
  task: "Task",
};

const titleOf = (card: Card): string =>
  [t(kinds[card.kind]), nameOf(card.project), card.task && `#${card.task}`].filter(Boolean).join(" · ");

function takeLostFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus({ preventScroll: true });
}

/** It stays when it closes, so that a tap that was meant for it never lands on the next. */
function OpenCard({ id, next }: { id: number; next: (() => void) | undefined }): JSX.Element {
  const { data: latest, error } = useQuery("inbox.show", { card: id });
  // A task's card is deleted once it is answered.
  const known = useRef(latest);
  known.current = latest ?? known.current;
  const card = known.current;
  const leadUp = useQuery("inbox.lead-up", card && card.kind !== "task" ? { card: id } : null, {
    once: true,
  }).data;
  const [outcome, setOutcome] = useState<string>();
  const answer: Answer = async (response) => {
    const answered = await act("answer", { card: id, ...response });
    if (answered) setOutcome(answered.outcome || t("Answered."));
    return answered;
  };
  const onward = next && (
    <div class="answers">
      <Button kind="primary" run={next}>
        {t("Next card")}
      </Button>
    </div>
  );
  if (!card)
    return (
      <div class="stack">
        <Trouble error={error} />
        {error && onward}
      </div>
    );
  const closedElsewhere = latest
    ? card.closed && t("This card was answered elsewhere, or has closed: {}.", card.closed)
    : t("This card was answered elsewhere, or has closed.");
  const closed = outcome ?? closedElsewhere;
  return (
    <Panel
      title={titleOf(card)}
      aside={card.task && <a href={`#/task/${card.task}`}>{t("Open the task")}</a>}
    >
      {closed ? (
        <>
          <p class="dim">{card.summary}</p>
          <p class={outcome ? "note good" : "note warning"} role="status" tabIndex={-1} ref={takeLostFocus}>
            {closed}
          </p>
          {onward}
        </>
      ) : (
        <>
          <CardBody card={card} answer={answer} />
          {leadUp?.prompt && <p class="asked short">{leadUp.prompt}</p>}
          {leadUp?.reply && <p class="dim short">{leadUp.reply}</p>}
        </>
      )}
    </Panel>
  );
}

/** Given a task, it opens at that one's card. */
export function Inbox({ task }: { task?: number }): JSX.Element | null {
  const { data: cards, error } = useQuery("inbox.list", {});
  const [shown, show] = useState<number>();
  const hasBegun = useRef(false);
  useEffect(() => {
    if (!cards || shown !== undefined) return;
    const wanted = task && !hasBegun.current ? cards.find((card) => card.task === task) : cards[0];
    if (task && !wanted && !hasBegun.current) {
      tell(t("#{} no longer needs an answer.", task));
      location.replace(`#/task/${task}`);
    } else if (task && !hasBegun.current) {
      history.replaceState(null, "", "#/inbox"); // So that the task's next notification is a change.
    }
    hasBegun.current = true;
    show(wanted?.id);
  }, [cards, shown]);
  if (!cards) return <Trouble error={error} />;
  if (shown === undefined) {
    return cards.length > 0 ? null : (
      <Empty title={t("Nothing needs you.")}>
        {t("Permissions, questions and reviews from all your sessions come here.")}
      </Empty>
    );
  }
  const next = cards.find((card) => card.id !== shown);
  return (
    <div class="split detail-first">
      <ul class="cards">
        {cards.slice(0, 100).map((card) => (
          <li key={card.id} class="card">
            <button
              type="button"
              aria-current={card.id === shown}
              onClick={() => (show(card.id), scrollTo(0, 0))}
            >
              <span class="line">
                <span class="title">{titleOf(card)}</span> <span class="dim">{timeOf(card.at)}</span>
              </span>
              <span class="line dim">
                <span class="title">{card.summary.slice(0, 200)}</span>
              </span>
            </button>
          </li>
        ))}
      </ul>
      <OpenCard key={shown} id={shown} next={next && (() => show(next.id))} />
    </div>
  );
}
