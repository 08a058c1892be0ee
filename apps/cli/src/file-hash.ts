import { createHash } from "node:crypto";
import { chunksOfFile } from "./file-chunks.ts";

export function sha256Of(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunksOfFile(path)) hash.update(chunk);
  return hash.digest("hex");
}
