// Built once for each script, as dist/NAME.js. A pool calls a worker's default export, and the others start themselves.
import { loadScript } from "./load-script.ts";

declare const SCRIPT_NAME: string;

const { run } = loadScript(SCRIPT_NAME);
if (!SCRIPT_NAME.endsWith(".worker")) await run();

export default run;
