// Measures the page with 10,000 open tasks. docs/reference/figures.md has the figures.

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { see, test } from "./home";

const rounds = 15;

function report(name, times) {
  times.sort((one, other) => one - other);
  console.log(`${name}: ${times[rounds >> 1].toFixed(0)} ms (worst ${times.at(-1).toFixed(0)})`);
}

test("the page", async ({ page, home }) => {
  test.setTimeout(0);
  home.cmdq("pause");
  home.write("plan.md", Array.from({ length: 10_000 }, (_, index) => `- [ ] Task ${index}\n`).join(""));
  home.run(["import", home.path("plan.md"), "--queue", "--parallel", "--yes"]);
  // It gives the time of the frame after the one in which the selector first matches.
  await page.addInitScript(() => {
    window.shown = (selector) =>
      new Promise((resolve) => {
        const look = () =>
          requestAnimationFrame(document.querySelector(selector) ? () => resolve(performance.now()) : look);
        look();
      });
    window.firstView = window.shown("li.card");
  });
  await home.open(page);

  const loads = [];
  for (let round = 0; round < rounds; round++) {
    await page.reload();
    loads.push(await page.evaluate(() => window.firstView));
  }
  report("From a reload to the first view", loads);

  const changes = [];
  for (let round = 1; round <= rounds; round++) {
    await page.evaluate(
      (id) => void (window.change = window.shown(`a[href="#/task/${id}"]`)),
      10_000 + round,
    );
    const began = Date.now();
    home.cmdq("add", "--todo", "One more");
    changes.push((await page.evaluate(async () => performance.timeOrigin + (await window.change))) - began);
    await sleep(300);
  }
  report("From starting `cmdq add` to its card", changes);
  await see(page, "One more");

  const script = await (await fetch(`${home.url}/page.js`)).arrayBuffer();
  console.log(`Script: ${script.byteLength} bytes, or ${gzipSync(script).length} compressed`);

  await page.close();
  const threads = `/proc/${home.read("cmdq/web.port").split(" ")[0]}/task`;
  const wakeUps = () =>
    readdirSync(threads)
      .flatMap((thread) =>
        readFileSync(`${threads}/${thread}/status`, "utf8").match(/(?<=ctxt_switches:\s+)\d+/g),
      )
      .reduce((sum, count) => sum + Number(count), 0);
  await sleep(55_000); // Until the server has found that the page's stream is closed.
  const before = wakeUps();
  await sleep(30_000);
  console.log(`Wake-ups of the server in 30 idle seconds: ${wakeUps() - before}`);
});
