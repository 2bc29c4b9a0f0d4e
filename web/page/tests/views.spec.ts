// The main job of each view.

import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { button, go, inspect, press, see, test, writes } from "./home";

const picture = readFileSync(new URL("../public/icon-192.png", import.meta.url));
const card = (page, text) => page.locator("li.card", { hasText: text });

test("every view says what it is for while it is empty", async ({ page, home }) => {
  await home.open(page);
  for (const [view, text] of Object.entries({
    queue: "Nothing is queued.",
    inbox: "Nothing needs you.",
    morning: "Nothing has finished",
    quota: "Nothing has run yet.",
    sessions: "No sessions yet.",
    settings: "Checks and landing",
  })) {
    await go(page, view);
    await see(page, text);
    await inspect(page, `empty-${view}`);
  }
});

test("the add bar completes, takes files and options, and its task runs", async ({ page, home }) => {
  home.write("shop/.claude/commands/tidy.md", "Tidy up.");
  home.script({ Read: [{ text: "I have **read** it." }] });
  await home.open(page);
  await page.getByLabel("Project folder").fill("~/shop");
  const prompt = page.getByLabel("What should the agent do?");
  await prompt.pressSequentially("/ti");
  await expect(button(page, /tidy/)).toBeVisible();
  await prompt.fill("");
  await prompt.pressSequentially("Read @gree");
  await expect(button(page, /greeting.txt/)).toBeVisible();
  await prompt.press("Tab");
  await expect(prompt).toHaveValue("Read @greeting.txt ");

  const give = (kind, name, type, bytes) =>
    prompt.evaluate(
      (box, [kind, name, type, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name, { type }));
        box.dispatchEvent(
          kind === "paste"
            ? new ClipboardEvent(kind, { clipboardData: data, bubbles: true })
            : new DragEvent(kind, { dataTransfer: data, bubbles: true }),
        );
      },
      [kind, name, type, [...bytes]],
    );
  await give("paste", "shot.png", "image/png", picture);
  await expect(button(page, "Remove shot.png")).toBeVisible();
  await give("drop", "메모.txt", "text/plain", Buffer.from("the password is swordfish"));
  await expect(prompt).toHaveValue("Read @greeting.txt [attach:1] ");
  await prompt.press("End");
  await prompt.press("#");
  await expect(button(page, /\[attach:1\] 메모.txt/)).toBeVisible();
  await prompt.press("Backspace");
  await press(page, "Options");
  await page.getByLabel("Model").fill("haiku");
  await inspect(page, "adding");
  await press(page, "Queue it");

  await expect(prompt).toHaveValue("");
  await home.reaches(1, "done");
  await home.hears("haiku");
  await card(page, "#1").getByRole("link").click();
  await expect(page.locator(".markdown strong")).toHaveText("read");
  await page.locator("summary", { hasText: "메모.txt" }).click();
  await see(page, "the password is swordfish");
});

test("cards are live, in order of attention, and move by hand", async ({ page, home }) => {
  home.script({ slow: [{ tool: "Bash", input: { command: "ls" } }, { wait_for: home.path("go") }] });
  home.write("blog/post.md", "");
  await home.open(page);
  for (const prompt of ["A slow job", "Second job", "Third job"]) home.cmdq("add", prompt);
  home.cmdq("add", "--todo", "Some day");
  home.cmdq("add", "--todo", "-C", home.path("blog"), "Write a post");
  const order = page.getByRole("region", { name: "Queue" }).locator(".id");
  await expect(card(page, "A slow job")).toContainText("Running");
  await expect(order).toHaveText(["#1", "#2", "#3"]);
  await inspect(page, "queue");

  await press(page, "shop");
  await expect(card(page, "Write a post")).toHaveCount(0);
  await press(page, "Move #3 up");
  await expect(order).toHaveText(["#1", "#3", "#2"]);
  await card(page, "Second job").dragTo(card(page, "Third job"), { targetPosition: { x: 40, y: 3 } });
  await expect(order).toHaveText(["#1", "#2", "#3"]);
  await card(page, "Third job").dragTo(card(page, "Second job"));
  await expect.poll(() => home.cmdq("show", 3).parent).toBe(2);
  await card(page, "Some day").dragTo(card(page, "A slow job"));
  await home.reaches(4, "queued");

  await go(page, "quota");
  await see(page, "#2 Second job");
  await inspect(page, "plan");
});

test("a task takes line comments, lands, and is undone", async ({ page, home }) => {
  home.script({
    greeting: [writes("greeting.txt", "Hello, world\n"), { text: "Fixed it:\n\n- one `typo`\n- no more" }],
    "Why so": [{ text: "It was misspelt." }],
    "End with a bang": [writes("greeting.txt", "Hello, world!\n"), { text: "With a bang." }],
  });
  home.cmdq("add", "--worktree", "--check", "grep -q Hello greeting.txt", "Fix the greeting");
  await home.open(page, "task/1");
  await expect(page.locator(".markdown li code").first()).toHaveText("typo");
  await see(page, "passed");
  await home.reaches(1, "done");
  await page.reload();
  await button(page, "Comment on line 1").last().click();
  // The box stays open, though the task runs again meanwhile.
  await expect(page.getByLabel("What should change?")).toBeVisible();
  home.cmdq("reply", "1", "Why so?");
  await see(page, "It was misspelt.");
  await home.reaches(1, "done");
  await page.getByLabel("What should change?").fill("End with a bang");
  await inspect(page, "task");
  await press(page, "Comment");
  await press(page, "Send the comments");
  await see(page, "Hello, world!");
  await home.reaches(1, "done");

  await press(page, "Merge");
  await see(page, "#1 has landed on main.");
  expect(home.read("shop/greeting.txt")).toBe("Hello, world!\n");
  await press(page, "Undo");
  await inspect(page, "asking");
  await press(page, "Yes");
  await expect.poll(() => home.shell("git show main:greeting.txt")).toBe("Helo, world\n");
});

test("the morning is walked, and the rest lands at once", async ({ page, home }) => {
  const names = ["cart", "search", "banner"];
  home.script(
    Object.fromEntries(
      names.map((name, index) => [
        name,
        [
          writes(`${name}.js`, `export const ${name} = true;\n`),
          { text: `Added it.`, used: 10 + 9 * index, reset_in: 9000 },
        ],
      ]),
    ),
  );
  names.forEach((name) => home.cmdq("add", "--worktree", "--check", "true", `Add the ${name}`));
  for (const id of [1, 2, 3]) await home.reaches(id, "done");
  await home.open(page, "morning");
  await see(page, "export const cart");
  await inspect(page, "morning");
  await press(page, "Discard");
  await press(page, "Yes");
  await see(page, "export const search");
  await press(page, "Land all that is ready (2)");
  await press(page, "Yes");
  await expect
    .poll(() => home.shell("git ls-tree --name-only main"))
    .toBe("banner.js\ngreeting.txt\nsearch.js\n");

  home.cmdq("config", "set", "budget.reserve_percent", "30");
  await go(page, "quota");
  await expect(page.locator("main")).toContainText("the queue stops at 70%");
  await expect(page.locator(".span-row")).toContainText("shop");
  await inspect(page, "quota");
});

test("a session is found, read, bookmarked and exported, with its attachments", async ({ page, home }) => {
  home.script({ zebra: [{ text: "Stripes." }] });
  home.cmdq("add", "Describe a zebra");
  home.cmdq("add", "Something else");
  await home.reaches(2, "done");
  home.write("icon.png", picture);
  await home.open(page, "sessions");
  await expect(page.locator("li.card")).toHaveCount(2);
  await page.getByRole("searchbox").fill("ZEBRA");
  await page.keyboard.press("Enter");
  await expect(page.locator("li.card")).toHaveCount(1);
  await page.locator("li.card a").click();
  await see(page, "Stripes.");
  await press(page, "Bookmark");
  await expect(button(page, "Remove the bookmark")).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "PDF")]);
  await download.saveAs(home.path("talk.pdf"));

  home.cmdq("attachment", "add", "#1", home.path("icon.png"), home.path("talk.pdf"));
  await page.locator("summary", { hasText: "icon.png" }).click();
  await expect(page.getByAltText("icon.png")).toHaveJSProperty("naturalWidth", 192);
  await page.locator("summary", { hasText: "talk.pdf" }).click();
  await expect(page.getByTitle("talk.pdf")).toBeVisible();
  await page.getByTitle("talk.pdf").scrollIntoViewIfNeeded();
  await inspect(page, "sessions");
});

test("a live session is told something, which is held while it works", async ({ page, home }) => {
  home.cmdq("start");
  await home.hook("SessionStart", { source: "startup" });
  await home.hook("UserPromptSubmit", { prompt: "Work" });
  await home.open(page, "sessions");
  await page.getByRole("link", { name: "Working" }).click();
  await page.getByLabel("Message").fill("Then rebase");
  await press(page, "Send");
  await expect(page.locator(".comment")).toContainText("Then rebase");
  await inspect(page, "live");
  await press(page, "Delete");
  await expect(page.locator(".comment")).toHaveCount(0);
});

test("settings, routines and accounts are changed, and the page speaks Korean", async ({ page, home }) => {
  home.cmdq("add", "--todo", "Some day");
  await home.open(page, "settings");
  await page.locator("summary", { hasText: "The queue" }).click();
  const runs = page.getByLabel("queue.max_auto_runs");
  await runs.fill("many");
  await runs.press("Enter");
  await see(page, "must be a whole number");
  await runs.fill("5");
  await runs.press("Enter");
  await see(page, "Saved queue.max_auto_runs.");
  expect(home.run(["config", "get", "queue.max_auto_runs"]).stdout).toBe("5\n");
  await page.locator("summary", { hasText: "Claude Code" }).click();
  await expect(page.getByLabel("claude.api_billing")).toBeDisabled();

  home.write("other/settings.json", "{}");
  await page.getByLabel("Name", { exact: true }).fill("work");
  await page.getByLabel("The client's directory").fill("~/other");
  await press(page, "Add for claude");
  await see(page, home.path("other"));
  await inspect(page, "settings");

  await page.getByLabel("Settings for").selectOption(home.path("shop"));
  await page.getByLabel("How often", { exact: true }).fill("weekdays 02:00");
  await page.getByLabel("What should the agent do?").fill("Update the dependencies");
  await press(page, "Add");
  await press(page, "Pause");
  await expect.poll(() => home.cmdq("routine", "list")[0].paused).toBeTruthy();

  await page.getByLabel("Settings for").selectOption("");
  await page.getByLabel("Language", { exact: false }).first().selectOption("ko");
  await expect(page.locator("html")).toHaveAttribute("lang", "ko");
  await page.locator("body").press("1");
  await see(page, "Some day");
  await expect(page.locator("main")).not.toContainText(/To Do|Promote|Queue/);
  await inspect(page, "korean");
});

test("habits are drawn, and the person goes away and comes back", async ({ page, home }) => {
  const lines = [];
  for (let minutes = 14 * 1440; minutes > 30; minutes -= 10) {
    const timestamp = new Date(Date.now() - minutes * 60_000).toISOString();
    const message = { id: timestamp, usage: { output_tokens: 1000 + (minutes % 700) } };
    if (minutes % 1440 < 480)
      lines.push(JSON.stringify({ type: "assistant", entrypoint: "cli", timestamp, message }));
  }
  home.write(".claude/projects/-shop/own.jsonl", lines.join("\n") + "\n");
  const five_hour = { used_percentage: 90, resets_at: Math.round(Date.now() / 1000) + 3600 };
  home.run(["hook", "statusline"], {
    input: JSON.stringify({ session_id: "own", rate_limits: { five_hour } }),
  });
  home.cmdq("add", "--at", "+2h", "Later");
  home.cmdq("add", "--every", "3h", "Tidy up");
  await home.open(page, "quota");
  await expect(page.locator(".heat i")).toHaveCount(168);
  await see(page, "R1 Tidy up");
  await inspect(page, "habits");
  await page.getByLabel("Going away?").fill("3d");
  await press(page, "I am away");
  await see(page, "You are away until");
  await press(page, "I am back");
  await expect.poll(() => home.cmdq("status").away_until).toBe(null);
});
