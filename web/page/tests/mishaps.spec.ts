// Hostile text, lost connections, reloads and second taps.

import { expect } from "@playwright/test";
import { button, go, inspect, press, see, test, writes } from "./home";

const markup = "<img src=x onerror=alert(1)><b id=injected>";
const hostile = `${markup}<script>alert(2)</script> ![x](http://127.0.0.1:9/x.png) [y](javascript:alert(3)) ${"w".repeat(200)}`;

test("hostile text stays text in every field", async ({ page, home }) => {
  const staysText = async (name) => {
    await see(page, markup);
    await expect(page.locator("#injected, main img, main script, iframe, a[href^=javascript]")).toHaveCount(
      0,
    );
    await inspect(page, name);
  };
  home.script({
    alert: [writes(`${markup}.html`, hostile), { text: hostile }, { text: hostile, outcome: "question" }],
  });
  home.write(`${markup}/file`, "");
  home.write(`${markup}.svg`, '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(4)"/>');
  home.write("fake.png", hostile);
  home.cmdq("add", "--worktree", "--check", `true '${markup}'`, hostile);
  await home.reaches(1, "done");
  home.cmdq("add", "-C", home.path(markup), hostile);
  await home.reaches(2, "needs_input");
  home.cmdq("attachment", "add", "#1", home.path(`${markup}.svg`), home.path("fake.png"), "--memo", hostile);
  home.cmdq("bookmark", "add", "#1", markup);
  home.cmdq("add", "--every", "daily 02:00", hostile);

  await home.open(page, "task/1");
  await expect(page.locator(".row.added")).toContainText(markup);
  for (const each of await page.locator(".panel", { hasText: "Attachments" }).locator("summary").all())
    await each.click();
  await expect(button(page, "Download")).toHaveCount(2);
  await staysText("hostile-task");
  for (const view of [
    "queue",
    "inbox",
    "morning",
    "quota",
    `sessions/${home.cmdq("show", 1).session_id}`,
    "settings",
  ]) {
    await go(page, view);
    await page.reload();
    await staysText(`hostile-${view.split("/")[0]}`);
  }
});

test("a lost connection shows, and a paired device catches up by itself", async ({ page, home }) => {
  await page.goto(home.cmdq("web", "pair").url);
  await see(page, "Nothing is queued.");
  home.cmdq("web", "--stop");
  await expect(page.getByRole("alert")).toContainText("The connection is lost");
  home.cmdq("add", "--todo", "Added meanwhile");
  home.cmdq("web", "--port", new URL(home.url).port);
  await see(page, "Added meanwhile");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a draft outlasts a reload, and is added once however often it is sent", async ({ page, home }) => {
  await home.open(page);
  await page.getByLabel("Project folder").fill("~/shop");
  await page.getByLabel("What should the agent do?").fill("반쯤 쓴\ndraft");
  await page.reload();
  await expect(page.getByLabel("What should the agent do?")).toHaveValue("반쯤 쓴\ndraft");

  const loseTheAnswer = async (route) => (await route.fetch(), route.abort());
  await page.route("**/api/add", loseTheAnswer, { times: 1 });
  await press(page, "To Do");
  await see(page, "cmdq cannot be reached.");
  await button(page, "To Do").dblclick();
  await see(page, "Added #1 to To Do.");
  expect(home.cmdq("list").map((task) => task.prompt)).toEqual(["반쯤 쓴\ndraft"]);
});

test("a card that was answered elsewhere says so, and the next does not take its place", async ({
  page,
  home,
}) => {
  home.cmdq("start");
  const ask = (command) => home.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command } });
  const first = ask("make");
  await home.open(page, "inbox");
  await expect(button(page, "Allow")).toBeVisible();
  const second = ask("make clean");
  await see(page, "make clean");
  home.cmdq("answer", "c1", "--deny");
  await see(page, "This card was answered elsewhere");
  await expect(button(page, "Allow")).toHaveCount(0);
  expect(await first).toContain('"deny"');
  await press(page, "Next card");
  await press(page, "Allow");
  expect(await second).toContain('"allow"');
});

test("a tap does not fall to the task that has moved in under the finger", async ({ page, home }) => {
  home.cmdq("pause");
  for (const prompt of ["One", "Two"]) home.cmdq("add", "--todo", prompt);
  await page.clock.install();
  await home.open(page);
  await page.getByLabel("Promote #2").waitFor();
  await page.clock.pauseAt(Date.now() + 20_000);
  const tap = (id) =>
    page.getByLabel(`Promote #${id}`).dispatchEvent("click", { detail: 1, clientX: 9, clientY: 9 });
  const promoted = [];
  page.on(
    "request",
    (request) => request.url().endsWith("/promote") && promoted.push(request.postDataJSON().id),
  );
  await tap(1);
  await home.reaches(1, "queued");
  await tap(2);
  await page.clock.resume();
  await press(page, "Resume");
  await home.reaches(1, "done");
  expect(promoted).toEqual([1]);
});

test("an answer that was lost adds nothing twice, and swallows nothing later", async ({ page, home }) => {
  const loseAnswer = (name) =>
    page.route(`**/api/${name}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  home.cmdq("add", "--todo", "First");
  home.cmdq("start");
  await home.open(page);
  await press(page, "shop");
  await page.locator("#prompt").fill("Only once");
  await loseAnswer("add");
  await press(page, "To Do");
  await see(page, "cannot be reached");
  await page.reload();
  await press(page, "To Do");
  await see(page, "Added #2 to To Do.");
  await page.locator(".toasts button").evaluateAll((toasts) => toasts.forEach((toast) => toast.click()));

  await loseAnswer("pause");
  await press(page, "Pause the queue");
  await press(page, "cmdq cannot be reached.");
  await press(page, "Resume");
  await page.getByRole("button", { name: "Pause the queue" }).press("Enter");
  await see(page, "The queue is paused.");
});
