// The API's messages are written for programmers. This puts them in the console's words.

const QUOTED = /((?<!\w)'[^']*'(?!\w)|"[^"]*"|“[^”]*”)/;
/** Each is a part of a message and what stands for it, in the order that they are applied. */
const REWORDINGS = [
  [/(?<=^|[.?] )[^.]*(\b(GET|POST|PUT|PATCH|DELETE)\b|\/v1\/|\b\w+=true\b)[^.]*\.\s*/g, ""],
  [/\b(map your own names|choose) with columns\b/g, "choose what each column holds in Set up"],
  [/\bChoose another id\b/g, "Choose another name"],
  [/\b(corpora|vocabularies|models|classifiers)\/(?=\w)/g, ""],
  [/\bcorpus\b/g, "catalogue"],
  [/\bcorpora\b/g, "catalogues"],
  [/\bdocument(?=s?\b)(?<!PowerPoint document)/g, "book"],
];

/** What a message quotes is the user's own text, and stays as it is. */
export function plainly(message) {
  const pieces = message.split(QUOTED);
  const quotes = pieces.filter((_, at) => at % 2 === 1);
  const frame = pieces.map((piece, at) => (at % 2 === 1 ? `\0${(at - 1) / 2}\0` : piece)).join("");
  const reworded = REWORDINGS.reduce((text, [part, plain]) => text.replace(part, plain), frame);
  return reworded.replace(/\0(\d+)\0/g, (_, at) => quotes[at]).trim() || message;
}
