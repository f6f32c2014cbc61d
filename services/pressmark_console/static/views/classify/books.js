// The books of the dropped files: one table to sort and search, each book's answer, and the downloads.

import { exchange } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted, titleOf } from "../../core/format.js";
import { plainly } from "../../core/wording.js";
import { code, codeOf, schemeName, WARNINGS } from "../../ui/codes.js";
import { button, checkbox, textInput } from "../../ui/controls.js";
import { writtenReport } from "../../ui/files.js";
import { card, cell, meter, numberCell, table } from "../../ui/layout.js";
import { paged, pagesOf, remarks } from "../../ui/lists.js";
import { loadInto, notice } from "../../ui/states.js";
import { answer, subjectsIn } from "./answer.js";

const PAGE = 100;
const ALPHABET = new Intl.Collator("en", { numeric: true });

const keyOf = (result) => `${result.file}.${result.position}`;

/** `request` is the `path` and the `fields` that gave `found`. */
export function fileBooks(place, classifier, request, found) {
  const { results, files } = found;
  const schemes = request.fields.scheme;
  const region = h("div", { class: "stack" });

  function draw() {
    const open =
      results.length === 1 ? results[0] : results.find((each) => keyOf(each) === place.get("book"));
    const back = results.length > 1 && button(`‹ All ${count(results.length)} books`, () => show(null));
    if (open)
      loadInto(fill(region), async () => [
        back && h("div", {}, back),
        await answer(place, classifier, schemes, open),
      ]);
    else loadInto(fill(region), async () => results.length > 0 && listing);
  }

  function show(result) {
    place.step({ book: result && keyOf(result), subject: null });
    draw();
  }

  const listing = bookTable(place, schemes, found, show);
  place.follow("book", draw);
  place.follow("subject", draw);
  draw();
  const refused = files.filter((file) => file.refusal);
  const unread = files.flatMap((file) =>
    file.rejected.map((each) => `${file.name}, record ${each.position}: ${plainly(each.reason)}`),
  );
  const waiting = results.filter((result) => result.state !== "accepted").length;
  const source = files.length === 1 ? files[0].name : counted(files.length - refused.length, "file");
  const head = {
    title: `${counted(results.length, "book")} in ${source}`,
    note: `${count(results.length - waiting)} accepted, ${count(waiting)} to review.`,
    name: "stack tight",
  };
  return [
    card(
      head,
      refused.map((file) => notice("bad", `${file.name} was not read. ${plainly(file.refusal)}`)),
      remarks(`${counted(unread.length, "record")} could not be read`, unread),
      results.length > 0 && downloads(request, files),
    ),
    region,
  ];
}

function downloads({ path, fields }, files) {
  const outcome = h("div", { class: "stack tight" });
  const unreviewed = checkbox("Also write codes that need review");
  const records = files.filter((file) => file.takes_subjects);
  const stem = (some) => `${some.length === 1 ? some[0].name.replace(/\.\w+$/, "") : "books"}-subjects`;
  const save = (format, some) => async () => {
    fill(outcome);
    const asked = { ...fields, format, unreviewed: unreviewed.control.checked };
    fill(outcome, writtenReport(await exchange(`${path}/download`, asked, stem(some))));
  };
  const own = records.length === 1 ? records[0].name : `${records.length} ONIX and MARC files`;
  return [
    h(
      "div",
      { class: "row wraps" },
      button("Download as a workbook", save("xlsx", files)),
      records.length > 0 && [
        button(`Download ${own} with codes`, save("records", records), { kind: "wraps" }),
        unreviewed,
      ],
    ),
    outcome,
  ];
}

function bookTable(place, schemes, { results, files }, onOpen) {
  const region = h("div");
  const leastSure = (result) =>
    Math.min(...schemes.map((scheme, at) => subjectsIn(result, scheme, at)[0]?.confidence ?? 0));
  const standing = (result) =>
    result.state === "accepted" ? "Accepted" : (WARNINGS[result.warnings[0]?.code] ?? "To review");
  const columns = [
    { name: "Book", value: titleOf },
    ...schemes.map((scheme, at) => ({
      name: schemeName(scheme),
      value: (result) => subjectsIn(result, scheme, at).map(codeOf)[0] ?? "",
    })),
    { name: "Chance", value: leastSure },
    { name: "State", value: standing },
  ];

  function row(result) {
    const codes = (scheme, at) => {
      const [main, ...others] = subjectsIn(result, scheme, at);
      return cell(main ? [code(main), " ", main.label, h("small", {}, others.map(codeOf).join(", "))] : "–");
    };
    const title = h(
      "button",
      { type: "button", class: "title", onclick: () => onOpen(result) },
      titleOf(result),
    );
    const origin = [files.length > 1 && files[result.file].name, result.isbn].filter(Boolean).join(" · ");
    return h(
      "tr",
      {},
      cell(title, h("small", {}, origin)),
      schemes.map(codes),
      numberCell(meter(leastSure(result))),
      cell(h("span", { class: `badge ${result.state}` }, standing(result))),
    );
  }

  function heading({ name }) {
    const order = place.get("sort") === name && place.oneOf("order", ["ascending", "descending"]);
    const onclick = () => (
      place.set({ sort: name, order: order === "ascending" ? "descending" : null }),
      draw()
    );
    return h("th", { "aria-sort": order }, h("button", { type: "button", "data-key": name, onclick }, name));
  }

  function draw() {
    const wanted = place.get("find").trim().toLowerCase();
    const shown = results.filter((each) =>
      `${titleOf(each)} ${each.isbn ?? ""}`.toLowerCase().includes(wanted),
    );
    const value = columns.find((column) => column.name === place.get("sort"))?.value;
    const compare = (a, b) => (typeof a === "number" ? a - b : ALPHABET.compare(a, b));
    const sign = place.get("order") === "descending" ? -1 : 1;
    if (value) shown.sort((a, b) => sign * compare(value(a), value(b)));
    const rows = h("tbody");
    table(columns.map(heading), rows);
    loadInto(region, () => paged(pagesOf(shown, PAGE), rows, row, "No book matches."));
  }

  const finding = textInput("find", place.get("find"), {
    placeholder: "Find by title or ISBN",
    "aria-label": "Find by title or ISBN",
    oninput: (event) => (place.settle({ find: event.target.value }), draw()),
  });
  draw();
  return card({ name: "listing stack tight" }, finding, region);
}
