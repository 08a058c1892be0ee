// The overview and the paper, and the findings' figures against the words beside them.
import { expect, test } from "vitest";
import { PUBLISHED_DIR } from "../published.ts";
import { download, drawAll, useBrowser } from "./harness.ts";

const { open } = useBrowser(PUBLISHED_DIR);

const bottomOf = async (locator) => {
  const { y, height } = await locator.boundingBox();
  return y + height;
};

// What is left of each screen beside the browser's own bars.
test.each([
  ["a laptop", { width: 1366, height: 657 }, ["h1", ".lede", ".advice", "gt-figure"]],
  ["a phone", { width: 390, height: 750 }, ["h1", ".lede", ".advice"]],
])("on %s, the first screen gives the order, its GPUs and the advice on L2", async (_, viewport, parts) => {
  const screen = (await open("index.html", { viewport })).locator(".first-screen");
  await screen.locator("gt-figure img").first().waitFor();
  for (const part of parts) expect(await bottomOf(screen.locator(part)), part).toBeLessThan(viewport.height);
  expect(await screen.locator(".lede").innerText()).toMatch(/row-major.*Hopper.*Pascal.*Fermi/);
  expect(await screen.locator(".advice").innerText()).toMatch(/L2.*nearby indices.*\d×/s);
});

test.each(["index.html", "paper.html"])("%s reports no gain above its own 'up to'", async (path) => {
  const text = await (await open(path)).locator("main").innerText();
  const most = Number(/time by up to ([\d.]+)×/.exec(text)[1]);
  const gains = Array.from(text.matchAll(/([\d.]+)×(?= as fast|$)/gm), ([, gain]) => Number(gain));
  expect(gains.length).toBeGreaterThan(3);
  expect(Math.max(...gains)).toBeLessThanOrEqual(most);
});

test("the paper has its parts and its numbered figures, and prints as a short one", async () => {
  const page = await open("paper.html");
  const headings = await page.locator("main h2").allTextContents();
  expect(headings).toEqual(expect.arrayContaining(["Abstract", "Methods", "Limits", "References"]));
  const titles = await page.locator("figcaption > a").allTextContents();
  expect(titles.map((title) => title.split(":")[0])).toEqual(titles.map((_, index) => `Figure ${index + 1}`));
  expect(await page.locator(".cite-as").innerText()).toMatch(/version \d.*Data SHA-256 [0-9a-f]{64}/);
  await drawAll(page);
  const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
  expect(pdf.match(/\/Type \/Page\b/g).length).toBeLessThanOrEqual(12);
});

test("the Fermi figure credits Pai in its badges and its BibTeX", async () => {
  const page = await open("generations.html#fig-fermi-pascal");
  const figure = page.locator("#fig-fermi-pascal");
  expect(await figure.locator(".evidence").allTextContents()).toEqual(["cited", "re-analysed"]);
  expect((await download(page, figure, "BibTeX")).bytes.toString()).toContain("author = {Sreepathi Pai}");
});

test.each([
  ["findings/library-kernels", "h100-library-kernels-timeline", "kernel", /^(cuBLAS|cuDNN|FlashAttention)/],
  ["index", "h100-library-kernels-timeline", "kernel", /^(cuBLAS|cuDNN|FlashAttention)/],
  ["findings/kernel-sharing", "h100-sharing-queue-timeline", "lane", /^(First|Second) stream$/],
  ["findings/kernel-sharing", "h100-sharing-priority-timeline", "lane", /^(First|Second) stream$/],
])("on %s, the figure %s names each %s as the text does", async (name, key, column, pattern) => {
  const page = await open(`${name}.html#fig-${key}`);
  const figure = page.locator(`#fig-${key}`);
  const spec = JSON.parse((await download(page, figure, "Vega-Lite")).bytes);
  const rows = spec.concat[0].data.values;
  for (const row of rows) expect(row[column]).toMatch(pattern);
  for (const { kernel, lane } of rows) if (kernel === "second") expect(lane).toBe("Second stream");
  const prose = (await page.locator("main p").allTextContents()).join(" ");
  for (const { kernel } of rows) expect(prose).toContain(kernel.split(/[ -]/)[0]);
  expect(await figure.locator("figcaption").textContent()).not.toMatch(/As below/);
});
