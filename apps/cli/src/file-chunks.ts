import { open } from "node:fs/promises";

const READ_BYTES = 2 ** 20;

/** Reads into two buffers by turns, so that the next chunk arrives while one is in use, and a large file leaves no garbage. */
export async function* chunksOfFile(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  const buffers = [new Uint8Array(READ_BYTES), new Uint8Array(READ_BYTES)];
  let next = file.read(buffers[0]);
  try {
    for (let read = await next; read.bytesRead > 0; read = await next) {
      next = file.read(buffers.reverse()[0]);
      yield read.buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await Promise.allSettled([next]);
    await file.close();
  }
}
