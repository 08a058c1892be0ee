// Finding one's way: reloading, mistyping an address, downloading and using the keyboard.
import { expect, test } from "vitest";
import { PUBLISHED_DIR } from "../published.ts";
import { PHONE, settled, useBrowser } from "./harness.ts";

const { open, problems, addressOf } = useBrowser(PUBLISHED_DIR);

const allDrawn = (page) =>
  page.waitForFunction(
    () => !document.querySelector("observablehq-loading, :is(gt-figure, gt-viewer):not([data-state])"),
  );

test.each([
  ["findings/order.html#fig-runtimes", "#fig-controls", {}],
  ["runs/h100-2d-random.html", "#fig-h100-2d-random-residency", {}],
  ["runs/h100-2d-random.html", "#fig-h100-2d-random-residency", PHONE],
])("a reload of %s, and Back, keep the reader at %s", async (path, selector, screen) => {
  const page = await open(path, screen);
  await allDrawn(page);
  const top = async () => (await page.locator(selector).boundingBox()).y;
  await page.locator(selector).evaluate((element) => scrollBy(0, element.getBoundingClientRect().top - 150));
  const before = await top();
  for (const comeBack of [() => page.reload(), () => page.goto(addressOf("cite.html")).then(() => page.goBack())]) {
    await comeBack();
    await page.locator(selector).waitFor();
    await allDrawn(page);
    await expect.poll(async () => Math.abs((await top()) - before), { timeout: 5000 }).toBeLessThan(5);
  }
});

test("a link to a figure of a launch that is no longer shown leads to the one that is", async () => {
  const page = await open("runs/h100-printf.html#fig-h100-printf-launch-3-residency");
  const top = async () => Math.abs((await page.locator("#fig-h100-printf-launch-19-residency").boundingBox()).y);
  await expect.poll(top).toBeLessThan(120);
});

test("on a static host, a trailing slash leads to the page, and a wrong address to the first page", async () => {
  const page = await open("cite.html");
  for (const path of ["findings/clusters/", "findings/clusters.html/"]) {
    await page.goto(addressOf(`${path}#bands`), { waitUntil: "commit" });
    await page.waitForURL(addressOf("findings/clusters.html#bands"));
    await settled(page);
    expect(await page.locator("main").innerText()).toMatch(/\d+ of the \d+ SMs/);
  }
  await page.goto(addressOf("notebooks/no/such-page.html"));
  expect(await page.locator("h1").innerText()).toBe("No such page");
  await expect.poll(() => page.getByRole("link").getAttribute("href")).toBe(addressOf("index.html"));
  expect(problems.splice(0).filter((problem) => !/^not found|404/.test(problem))).toEqual([]);
});

test("no two downloads share a name", async () => {
  const page = await open("datasets.html");
  const links = await page.$$eval("main a[href*='/data/']", (anchors) => anchors.map((anchor) => anchor.download));
  expect(links).toEqual(expect.arrayContaining(["h100-2d-random.csv.gz", "h200-2d-random.csv.gz"]));
  expect(new Set(links).size).toBe(links.length);
});

test("the sidebar lists no run, and the keyboard is in a run's viewer after three Tabs", async () => {
  const page = await open("runs/h100-layer-eager.html");
  expect(await page.locator("#observablehq-sidebar a[href*='runs/']").count()).toBe(0);
  await page.locator("gt-viewer[data-state=ready]").waitFor();
  for (const key of ["Tab", "Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  expect(await page.evaluate(() => document.activeElement.matches("gt-viewer *"))).toBe(true);
});
