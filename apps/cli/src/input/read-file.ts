import { createHash } from "node:crypto";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { type ReadOptions, readDump } from "@gridtrace/collector";
import { type Dump, Refusal } from "@gridtrace/trace";
import { chunksOfFile } from "../file-chunks.ts";
import { DIST_DIR } from "../paths.ts";

/** Below this size, a thread for the checksum costs more than it saves. */
const THREAD_FROM_BYTES = 128 * 2 ** 20;

interface FileSettings {
  /** How many cores reading may use. Default: all. */
  threads?: number;
  /** Gets the share read so far, where the size is known. */
  onProgress?: (fraction: number) => void;
}

/** Works out a file's checksum on another thread, until `signal` says that it is no longer needed. */
async function checksumAside(path: string, signal: AbortSignal): Promise<string> {
  // Node's flags for the calling program, such as --input-type, would stop the thread.
  const thread = new Worker(join(DIST_DIR, "checksum.js"), { workerData: path, execArgv: [] });
  const [sha256] = await once(thread, "message", { signal }).finally(() => void thread.terminate());
  return sha256;
}

/** Reads a dump from a file, or from stdin for `-`. The checksum is of the bytes as stored. */
export async function readFile(
  path: string,
  options: ReadOptions = {},
  { threads = availableParallelism(), onProgress }: FileSettings = {},
): Promise<{ dump: Dump; sha256: string }> {
  const isStdin = path === "-";
  if (isStdin && process.stdin.isTTY) throw new Refusal("nothing is piped into stdin. Pipe a dump in, or name a file.");
  const stats = isStdin ? undefined : await stat(path);
  if (stats?.isDirectory()) throw new Refusal("this is a folder, and a file is needed here.", { file: path });
  const storedBytes = stats?.isFile() ? stats.size : undefined;

  const finished = new AbortController();
  const aside =
    threads > 1 && (storedBytes ?? 0) >= THREAD_FROM_BYTES ? checksumAside(path, finished.signal) : undefined;
  // After a refusal nobody waits for it.
  aside?.catch(() => undefined);
  const hash = createHash("sha256");
  const stored: AsyncIterable<Uint8Array> = isStdin ? process.stdin : chunksOfFile(path);
  async function* hashed(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of stored) {
      if (!aside) hash.update(chunk);
      done += chunk.length;
      if (storedBytes) onProgress?.(done / storedBytes);
      yield chunk;
    }
  }

  const bytes = hashed();
  try {
    const dump = await readDump({ name: isStdin ? "stdin" : path, bytes }, options, { storedBytes });
    return { dump, sha256: (await aside) ?? hash.digest("hex") };
  } finally {
    finished.abort();
    // Closes the file after a refusal. Not awaited, as a pipe may never send its next chunk.
    void bytes.return(undefined);
  }
}
