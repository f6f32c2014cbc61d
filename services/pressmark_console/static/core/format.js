// Numbers, times and names as the console writes them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const TIME = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };

export const count = (number) => WHOLE.format(number);

export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const decimal = (number, digits = 2) => number.toFixed(digits).replace("-", "−");

export const when = (timestamp) => new Date(timestamp).toLocaleString("en-GB", TIME);

export const titleOf = (book) => book.title || book.id || book.document || "Untitled";

/** "a, b and c", of those parts that are not empty. */
export const listed = (parts) => new Intl.ListFormat("en-GB").format(parts.filter(Boolean));

/** An id that is new each time. `crypto.randomUUID` is missing on plain HTTP. */
export const token = () =>
  crypto.getRandomValues(new Uint32Array(2)).reduce((id, part) => id + part.toString(36), "");

/** `name@3` without its version. */
export const bare = (reference) => reference.split("@")[0];
