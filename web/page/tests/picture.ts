// Takes docs/images/web.png from the demo.

import { test } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { build, see } from "./home";

test("the picture", async ({ page }) => {
  const demo = spawn(`${build}/bin/cmdq`, ["demo", "--web"], {
    env: { PATH: `${build}/clients:/usr/bin:/bin`, HOME: test.info().outputPath() },
  });
  try {
    await page.goto(String(await once(demo.stdout, "data")).match(/http\S+/)[0]);
    await see(page, "Ready to land");
    await see(page, "Needs you");
    await page.screenshot({ path: "../../docs/images/web.png" });
  } finally {
    demo.kill();
    await once(demo, "exit");
  }
});
