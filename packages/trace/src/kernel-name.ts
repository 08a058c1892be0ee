const LONGEST_NAME = 52;

/** The length-prefixed identifiers of an Itanium-mangled name, and how many of them name the function itself. */
function mangledIdentifiers(name: string): { words: string[]; ownWords: number } {
  const words: string[] = [];
  let ownWords = 0;
  // Literals (Li8E), substitutions (S0_) and template parameters (T1_) hold digits that are no lengths.
  const token = /L[a-z]n?\d+E|[ST][\dA-Z]*_|(\d+)|./y;
  token.lastIndex = /^_Z[NL]*/.exec(name)?.[0].length ?? 0;
  for (let found = token.exec(name); found; found = token.exec(name)) {
    const length = Number(found[1] ?? 0);
    if (length === 0) ownWords ||= words.length;
    else words.push(name.slice(token.lastIndex, token.lastIndex + length));
    token.lastIndex += length;
  }
  return { words, ownWords: ownWords || words.length };
}

/** The function's own name, and the words of its template arguments and parameters. */
function partsOf(name: string): { base: string; details: string[] } {
  if (/^_Z[NL]*[1-9]/.test(name)) {
    const { words, ownWords } = mangledIdentifiers(name);
    return { base: words[ownWords - 1], details: words.slice(ownWords) };
  }
  const plain = name.replace(/^void /, "").replace(/(\(anonymous namespace\)|<unnamed>)::/g, "");
  const [, base, rest = ""] = /^(?:\w+::)*(\w+)([<(].*)?$/s.exec(plain) ?? [name, name];
  return { base, details: rest.match(/\b\w+\b(?!::)/g) ?? [] };
}

/** Library kernels differ at the end of their names as often as at the start. */
function clipped(name: string): string {
  const half = LONGEST_NAME / 2;
  return name.length > LONGEST_NAME ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
}

/**
 * A name fit for a table or a legend for each kernel: no namespaces, template arguments or parameters, but for one word
 * where that tells two kernels apart. Different kernels keep different names.
 */
export function shortKernelNames(launches: readonly { kernel?: string | null }[]): Map<string, string> {
  const kernels = launches.flatMap(({ kernel }) => kernel ?? []);
  const parts = [...new Set(kernels)].map((kernel) => ({ kernel, ...partsOf(kernel) }));
  const uses = new Map<string, number>();
  for (const { base, details } of parts) {
    for (const key of [base, ...new Set(details.map((word) => `${base}<${word}>`))]) {
      uses.set(key, (uses.get(key) ?? 0) + 1);
    }
  }
  const taken = new Map<string, number>();
  return new Map(
    parts.map(({ kernel, base, details }) => {
      const spellings = [base, ...details.map((word) => `${base}<${word}>`)];
      const name = clipped(
        spellings.reduce((best, own) => ((uses.get(own) ?? 0) < (uses.get(best) ?? 0) ? own : best)),
      );
      const copy = (taken.get(name) ?? 0) + 1;
      taken.set(name, copy);
      return [kernel, copy > 1 ? `${name} (${copy})` : name];
    }),
  );
}
