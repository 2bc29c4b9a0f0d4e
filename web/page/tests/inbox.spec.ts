import { expect } from "@playwright/test";
import { once } from "node:events";
import { createServer } from "node:http";
import { button, inspect, press, see, test } from "./home";

test("a notification leads to its card, and one tap sets the task running again", async ({ page, home }) => {
  const sent = [];
  const ntfy = createServer(async (request, response) => {
    sent.push({ url: new URL(request.url, "http://ntfy"), body: (await request.toArray()).join("") });
    response.end();
  }).listen(0, "127.0.0.1");
  await once(ntfy, "listening");
  home.cmdq("config", "set", "notify.ntfy_url", `http://127.0.0.1:${ntfy.address().port}/night`);
  home.cmdq("config", "set", "web.public_url", home.url);
  await page.goto(home.cmdq("web", "pair", "phone").url);
  await see(page, "Nothing is queued.");
  await page.goto("about:blank");

  home.script({
    secret: [
      { text: "Shall I drop the old table?", outcome: "question" },
      { text: "And its index?", outcome: "question" },
      { text: "Dropped." },
    ],
  });
  home.cmdq("add", "Migrate the secret table");
  await expect.poll(() => sent.length).toBe(1);
  const [{ url, body }] = sent;
  expect([url.pathname, body]).toEqual(["/night", "#1 Needs you"]);
  expect(Object.fromEntries(url.searchParams)).toEqual({
    title: "cmdq",
    click: `${home.url}/#/inbox/task/1`,
  });

  await page.goto(url.searchParams.get("click"));
  await see(page, "Shall I drop the old table?");
  await inspect(page, "stopped-task");
  home.cmdq("config", "set", "notify.ntfy_text", "true");
  await press(page, "Yes.");
  await expect(page.locator(".note.good")).toBeFocused();
  await expect.poll(() => sent.length).toBe(2);
  await expect(page.locator(".note.bad")).toHaveCount(0);

  await page.goto(url.searchParams.get("click"));
  await expect(page.locator(".panel")).toContainText("And its index?");
  home.cmdq("reply", "1", "That too");
  await see(page, "answered elsewhere");
  await home.reaches(1, "done");
  await expect.poll(() => sent.map((each) => each.url.search + each.body).join()).toContain("secret");
  ntfy.close();
});

test("a run waits for a permission while the page is open", async ({ page, home }) => {
  home.script({ Build: [{ tool: "Bash", input: { command: 'python3 -c \'open("built", "w")\'' } }, {}] });
  await home.open(page, "inbox");
  await see(page, "Nothing needs you.");
  home.cmdq("add", "Build it");
  await see(page, "python3 -c");
  await inspect(page, "permission");
  await press(page, "Allow");
  await home.reaches(1, "done");
  expect(home.read("shop/built")).toBe("");
});

test("a question, a plan and an edit are answered", async ({ page, home }) => {
  home.cmdq("start");
  await home.open(page, "inbox");
  const ask = (tool_name, tool_input) => home.hook("PermissionRequest", { tool_name, tool_input });
  const options = [
    { label: "SQLite", description: "One file" },
    { label: "Postgres", description: "A server" },
  ];
  const choice = ask("AskUserQuestion", {
    questions: [{ question: "Which store?", header: "Store", options }],
  });
  await see(page, "Which store?");
  await inspect(page, "question");
  await press(page, /Postgres/);
  expect(await choice).toContain('"Which store?":"Postgres"');

  const plan = ask("ExitPlanMode", { plan: "# Steps\n\n1. Measure\n2. Cut" });
  await press(page, "Next card");
  await page.getByLabel("Say why").fill("Measure twice");
  await inspect(page, "plan");
  await press(page, "Refuse");
  expect(await plan).toContain("Measure twice");

  const edit = ask("Edit", {
    file_path: home.path("shop/greeting.txt"),
    old_string: "Helo",
    new_string: "Hi",
  });
  await press(page, "Next card");
  await expect(page.locator(".row.added")).toContainText("Hi, world");
  await press(page, "Allow");
  expect(await edit).toContain('"allow"');
});

test("a review takes comments, and a session's message waits for a yes", async ({ page, home }) => {
  home.cmdq("start");
  home.cmdq("mode", "review");
  await home.hook("UserPromptSubmit");
  home.write("shop/greeting.txt", "Hello, world\n");
  await home.hook("Stop");
  await home.open(page, "inbox");
  await button(page, "Comment on line 1").last().click();
  await page.getByLabel("What should change?").first().fill("왜 바꿨나요?");
  await press(page, "Comment");
  await expect(page.locator(".comment")).toContainText("왜 바꿨나요?");
  await inspect(page, "review");
  await press(page, "Send the comments");
  await expect.poll(() => JSON.stringify(home.cmdq("held"))).toContain("왜 바꿨나요?");

  home.run(["tell", "shop", "The API is merged"], { env: { CLAUDECODE: "1" } });
  await press(page, "Next card");
  await page.getByLabel("Message").fill("The API is merged; rebase");
  await press(page, "Send");
  await expect.poll(() => JSON.stringify(home.cmdq("held"))).toContain("merged; rebase");
});

test("a quiz is taken", async ({ page, home }) => {
  home.script({
    "aside:Write a short quiz": [{ text: '{"questions": [{"hunk": 1, "question": "What is new?"}]}' }],
    "aside:Answer: a letter": [{ text: '{"grade": "right", "reason": "So it is."}' }],
  });
  home.cmdq("add", "Begin a session");
  await home.reaches(1, "done");
  const { session_id } = home.cmdq("show", 1);
  home.cmdq("mode", "quiz");
  await home.hook("UserPromptSubmit", { session_id });
  home.write("shop/greeting.txt", "Hello, world\n");
  await home.hook("Stop", { session_id });
  await home.open(page, "inbox");
  await press(page, "Begin the quiz");
  await page.getByLabel("Your answer").fill("a letter");
  await press(page, "Send");
  await see(page, "So it is.");
  expect(home.cmdq("inbox")).toEqual([]);
});
