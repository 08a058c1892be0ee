// The byte scanner, in AssemblyScript. Most of the time that a large dump takes is spent here.
// `npm run wasm -w @gridtrace/collector` compiles it into scanner-code.ts, and scanner.ts lays out its memory.
//
// A plain row has unsigned numbers and nothing unusual. Every other line is only pointed out, for the general reader,
// which gives the same values for plain rows. The text must end with a line break, and have 32 bytes of room either side.
// Addresses are plain i32s.

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const HASH = 35;
const SLASH = 47;
const ZERO = 48;
const LETTER_X = 120;

const MOST_ID_DIGITS = 9;
const MOST_TIME_DIGITS = 19;

/** Loading a vector is faster than building it, which the engine would do for every cell. */
const ZERO_TO_LOWEST = memory.data<u8>([80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80], 16);
const NINE_THEN = memory.data<u8>([137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137, 137], 16);
const TENS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16); // 10 * 256 + 1
const HUNDREDS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16);
const TEN_THOUSANDS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16);
/** Loaded from its nth byte on, a mask for the values of a vector's last n digits. */
const LAST_DIGITS = memory.data<u64>([0, 0, 0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f], 32);

/** The kinds of column. */
const ID = 0;
const TIME = 1;
const LAUNCH = 2;
const IGNORED = 3;

/** Ten 32-bit words for each column, of which the caller sets the first four. */
@unmanaged
class Column {
  kind: i32;
  /** Whether an empty cell is a blank value, and no fault. */
  mayBeBlank: i32;
  /** Where the values go: 4 bytes for an id, and 8 for a time. Each is stored as 8, so ids need 4 bytes to spare. */
  values: i32;
  /** Where a time's billionths go. The caller zeroes them. */
  fractions: i32;
  /** Set once a time has had a decimal mark. */
  hasFractions: i32;
  /** The latest cell of a column that names the launch, with the byte that ends it. */
  text: i32;
  length: i32;
  /** 0 in a column of text. */
  mostDigits: i32;
  valueBytes: i32;
  /** The delimiter, or a line feed after the last column. */
  usualEnd: i32;
}

const COLUMN_BYTES = 40;

@inline function targetOf(column: Column, row: i32): i32 {
  return column.values + column.valueBytes * row;
}

/** How many lines of each kind the last scan pointed out, and how many rows it took. */
export let otherCount = 0;
export let launchCount = 0;
export let rowCount = 0;

@inline function byteAt(at: i32): i32 {
  return load<u8>(at);
}

@inline function digitsInVector(at: i32): i32 {
  // This takes the digits to the ten lowest signed bytes.
  const bytes = i8x16.add(v128.load(at), v128.load(ZERO_TO_LOWEST));
  return ctz(i8x16.bitmask(i8x16.gt_s(bytes, v128.load(NINE_THEN))) | (1 << 16));
}

/** How many digits stand at `at`, up to 32. */
@inline function digitsAt(at: i32): i32 {
  const digits = digitsInVector(at);
  return digits == 16 ? 16 + digitsInVector(at + 16) : digits;
}

/** The value of the up to 16 digits before `end`. Neighbours are joined into numbers of 2, then 4, then 8 digits. */
@inline function valueInVector(end: i32, digits: i32): u64 {
  const ones = v128.and(v128.load(end - 16), v128.load(LAST_DIGITS + digits));
  const twos = i16x8.shr_u(i16x8.mul(ones, v128.load(TENS)), 8);
  const fours = i32x4.dot_i16x8_s(twos, v128.load(HUNDREDS));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(TEN_THOUSANDS));
  const halves = <u64>i64x2.extract_lane(eights, 0);
  return <u64>(<u32>halves) * 100_000_000 + (halves >> 32);
}

@inline function valueBefore(end: i32, digits: i32): u64 {
  if (digits <= 16) return valueInVector(end, digits);
  return valueInVector(end - 16, digits - 16) * 10_000_000_000_000_000 + valueInVector(end, 16);
}

/** Reads the digits after `0x`, and returns where they end; 0 if there are none or too many. */
@inline function scanHex(from: i32, target: i32): i32 {
  let value: u64 = 0;
  let at = from;
  for (; at - from <= 16; at++) {
    const digit = byteAt(at) - ZERO;
    const letter = (byteAt(at) | 32) - 97;
    if (<u32>digit >= 10 && <u32>letter >= 6) break;
    value = (value << 4) | (<u32>digit < 10 ? digit : 10 + letter);
  }
  store<u64>(target, value);
  return at == from || at - from > 16 ? 0 : at;
}

/** Reads the digits after a decimal mark as billionths, and returns where they end; 0 if there are more than nine. */
@inline function scanFraction(from: i32, target: i32): i32 {
  const digits = digitsInVector(from);
  let billionths = <u32>valueInVector(from + digits, digits);
  for (let place = digits; place < 9; place++) billionths *= 10;
  store<u32>(target, billionths);
  return digits > 9 ? 0 : from + digits;
}

/** Returns where a cell of text ends: at `stop`, a quote, a control character or, if it must be ASCII, any other byte. */
function scanText(from: i32, stop: i32, mustBeAscii: bool): i32 {
  let at = from;
  while (true) {
    const bytes = v128.load(at);
    const isOdd = mustBeAscii ? i8x16.le_s(bytes, i8x16.splat(<i8>CR)) : i8x16.le_u(bytes, i8x16.splat(<i8>CR));
    const isMark = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>stop)), i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)));
    const length = min(ctz(i8x16.bitmask(v128.or(isOdd, isMark))), 16);
    at += length;
    if (length == 16) continue;
    // Within quotes, two quotes stand for one.
    if (stop != QUOTE || byteAt(at) != QUOTE || byteAt(at + 1) != QUOTE) return at;
    at += 2;
  }
}

@inline function isSameText(first: i32, second: i32, length: i32): bool {
  let same = 0;
  for (let more = 16; more == 16 && same < length; same += more) {
    more = ctz(~i8x16.bitmask(i8x16.eq(v128.load(first + same), v128.load(second + same))));
  }
  return same >= length;
}

/** Where the caller has put things. */
let firstColumn = 0;
let lastColumn = 0;
let launchIds = 0;
let otherLines = 0;
let launchLines = 0;
/** For each launch, the offset and length of each of its cells. */
let spellings = 0;
let spellingBytes = 0;
/** A hash table of launch ids plus one, which the caller zeroes. */
let slots = 0;
let slotMask: u32 = 0;

/** A space stands for any run of spaces and tabs. */
let delimiter = 0;
let decimalMark = 0;
/** The id of the current row's launch, or -1 where a cell that names it has changed. */
let launch = 0;

export function setColumns(first: i32, count: i32, between: i32, beforeDecimals: i32): void {
  firstColumn = first;
  lastColumn = first + (count - 1) * COLUMN_BYTES;
  delimiter = between;
  decimalMark = beforeDecimals;
  for (let address = first; address <= lastColumn; address += COLUMN_BYTES) {
    const column = changetype<Column>(address);
    column.mostDigits = column.kind == ID ? MOST_ID_DIGITS : column.kind == TIME ? MOST_TIME_DIGITS : 0;
    column.valueBytes = column.kind == ID ? 4 : 8;
    column.usualEnd = address == lastColumn ? LF : delimiter;
    if (column.kind == LAUNCH) spellingBytes += 8;
  }
}

export function setLists(ids: i32, others: i32, launches: i32, cells: i32, table: i32, size: u32): void {
  launchIds = ids;
  otherLines = others;
  launchLines = launches;
  spellings = cells;
  slots = table;
  slotMask = size - 1;
}

/** Adds a line's offset, and the number of rows before it, to a list. */
@inline function mark(list: i32, index: i32, line: i32, row: i32): void {
  store<u32>(list + 8 * index, line);
  store<u32>(list + 8 * index, row, 4);
}

/** The id of the way in which the current row spells its launch. A new way gets the next id. */
function launchOf(line: i32, row: i32): i32 {
  const own = spellings + launchCount * spellingBytes;
  let hash: u64 = 0;
  for (let address = firstColumn, cell = own; address <= lastColumn; address += COLUMN_BYTES) {
    const column = changetype<Column>(address);
    if (column.kind != LAUNCH) continue;
    mark(cell, 0, column.text, column.length);
    cell += 8;
    for (let at = 0; at < column.length; at += 8) {
      const word = load<u64>(column.text + at) << (64 - 8 * <u64>min(column.length - at, 8));
      hash = (rotl(hash, 29) ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
    }
  }
  let slot = <u32>(hash >> 40);
  while (true) {
    slot++;
    const id = load<i32>(slots + 4 * (slot & slotMask)) - 1;
    if (id < 0) {
      mark(launchLines, launchCount, line, row);
      store<i32>(slots + 4 * (slot & slotMask), ++launchCount);
      return launchCount - 1;
    }
    let isSame = true;
    for (let cell: i32 = 0, known = spellings + id * spellingBytes; isSame && cell < spellingBytes; cell += 8) {
      const length = load<u32>(own + cell, 4);
      isSame = length == load<u32>(known + cell, 4) && isSameText(load<u32>(own + cell), load<u32>(known + cell), length);
    }
    if (isSame) return id;
  }
}

/** Reads a number into its column, and returns where it ends; 0 if it is not plain. */
@inline function scanNumber(column: Column, from: i32, row: i32): i32 {
  const digits = digitsAt(from);
  const at = from + digits;
  if (digits > column.mostDigits) return 0;
  if (digits == 0 && (!column.mayBeBlank || byteAt(at) == decimalMark)) return 0;
  const value = digits == 0 ? u64.MAX_VALUE : valueBefore(at, digits);
  store<u64>(targetOf(column, row), value);
  if (column.kind == ID) return at;
  if (byteAt(at) == decimalMark && decimalMark != delimiter) {
    column.hasFractions = 1;
    return scanFraction(at + 1, column.fractions + 4 * row);
  }
  return byteAt(at) == LETTER_X && digits == 1 && value == 0 ? scanHex(at + 1, targetOf(column, row)) : at;
}

/**
 * Reads any plain cell, and returns where the delimiter or line break after it stands; 0 if it is not plain.
 * It is exported only so that it is not inlined, which would slow the loop in `scan`.
 */
export function scanCell(address: i32, from: i32, row: i32): i32 {
  const column = changetype<Column>(address);
  let at = from;
  while (byteAt(at) == SPACE || (byteAt(at) == TAB && delimiter == SPACE)) at++;
  const isQuoted = byteAt(at) == QUOTE;
  if (isQuoted) at++;
  if (column.kind <= TIME) at = scanNumber(column, at, row);
  else if (address == firstColumn && (byteAt(at) == HASH || byteAt(at) == SLASH)) return 0;
  // Ignored text beyond ASCII is left to the general reader, which checks that it is UTF-8.
  else at = scanText(at, isQuoted ? QUOTE : delimiter, column.kind == IGNORED);
  if (at == 0 || (isQuoted && byteAt(at++) != QUOTE)) return 0;
  if (address == lastColumn) {
    while (byteAt(at) == delimiter || byteAt(at) == SPACE) at++;
    if (byteAt(at) != LF && byteAt(at) != CR) return 0;
  } else if (byteAt(at) != delimiter && !(byteAt(at) == TAB && delimiter == SPACE)) return 0;
  if (column.kind == LAUNCH) {
    column.text = from;
    column.length = at + 1 - from;
    launch = -1;
  }
  return at;
}

/** Reads a row's cells, and returns where its line break stands; 0 if it is not plain. */
@inline function scanRow(line: i32, row: i32, first: i32, last: i32): i32 {
  let at = line;
  for (let address = first; ; address += COLUMN_BYTES, at++) {
    // Most cells are bare digits, or name the same launch as the row before.
    const column = changetype<Column>(address);
    const digits = digitsAt(at);
    if ((<u32>(digits - 1) < <u32>column.mostDigits) & (byteAt(at + digits) == column.usualEnd)) {
      at += digits;
      store<u64>(targetOf(column, row), valueBefore(at, digits));
    } else if (column.length > 0 && isSameText(column.text, at, column.length)) {
      at += column.length - 1;
    } else {
      at = scanCell(address, at, row);
      if (at == 0) break;
    }
    if (address == last) break;
  }
  return at;
}

/** Reads the lines from `from` until `end`, or until it has `capacity` rows or other lines, and returns where it stopped. */
export function scan(from: i32, end: i32, capacity: i32): i32 {
  for (let address = firstColumn; address <= lastColumn; address += COLUMN_BYTES) changetype<Column>(address).length = 0;
  let line = from;
  let row = 0;
  otherCount = launchCount = 0;
  while ((line < end) & (row < capacity) & (otherCount < capacity)) {
    let at = scanRow(line, row, firstColumn, lastColumn);
    if (at > 0) {
      if (launch < 0) launch = launchOf(line, row);
      store<i32>(launchIds + 4 * row++, launch);
    } else {
      // The next row takes this one's place, and may have no fractions.
      mark(otherLines, otherCount++, line, row);
      for (at = line; byteAt(at) != LF && byteAt(at) != CR; ) at++;
      for (let address = firstColumn; address <= lastColumn; address += COLUMN_BYTES) {
        const column = changetype<Column>(address);
        if (column.hasFractions) store<u32>(column.fractions + 4 * row, 0);
      }
    }
    line = at + 1;
    if (byteAt(at) == CR && byteAt(line) == LF) line++;
  }
  rowCount = row;
  return line;
}
