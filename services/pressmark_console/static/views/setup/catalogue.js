// The first step: importing books into a catalogue.

import { get, post, send, upload, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { count, counted, listed, when } from "../../core/format.js";
import { list } from "../../core/inventory.js";
import { linkTo } from "../../core/place.js";
import { button, field, nameInput, textInput } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { byRecord, dropZone } from "../../ui/files.js";
import { downloadResult } from "../../ui/jobs.js";
import { cell, numberCell } from "../../ui/layout.js";
import { remarks } from "../../ui/lists.js";
import { notice, toast } from "../../ui/states.js";
import { columnMapper } from "./columns.js";

const OUTCOMES = {
  added: "new",
  changed: "changed",
  unchanged: "unchanged",
  replaced: "replaced by another book",
  deleted: "deleted",
  not_found: "to delete but not found",
  rejected_count: "rejected",
};

const outcomes = (counts) =>
  listed(
    Object.entries(OUTCOMES).map(([name, words]) => counts[name] > 0 && `${count(counts[name])} ${words}`),
  );

const copyOf = (id) => async () => downloadResult(await post(v1`/corpora/${id}/exports`), `${id}-books`);

export const catalogueStep = {
  title: "Catalogue",
  note: "Your books. Importing under a name in use adds to that catalogue.",
  action: "Import books",
  doing: "Importing",
  service: "corpus",
  kind: "import",
  collection: "corpora",
  fields(desk) {
    const mapper = columnMapper();
    const zone = dropZone(
      "Choose or drop files",
      "ONIX, MARC, CSV, Excel, JSON Lines, EPUB, PDF, or a zip of them",
      {
        multiple: true,
        onChoose: mapper.show,
      },
    );
    const controls = [
      zone.element,
      mapper.element,
      h(
        "div",
        { class: "fields" },
        field("Name", nameInput("backlist")),
        field("Language of a new catalogue", textInput("language", "", { placeholder: "English" })),
      ),
    ];
    async function start({ id, language }) {
      const sent = zone.files().map((file) => ({ file, columns: mapper.columnsOf(file) }));
      const isNew = await prepare(id, language.trim());
      // One at a time, so that hundreds of e-books do not fill the queue of jobs.
      let ending;
      for (const fields of sent) {
        await ending;
        ({ ending } = await sendFile(desk, id, fields));
      }
      zone.clear();
      if (isNew)
        Promise.resolve(ending)
          .then(() => dropIfEmpty(desk, id))
          .catch(toast);
    }
    return { controls, start };
  },
  done: (result) => importReport(result),
  ended({ progress }) {
    const kept = outcomes(progress.kept ?? {});
    return notice(
      kept ? "warn" : "info",
      kept ? `What it had done by then stays: ${kept}.` : "No book was changed.",
    );
  },
  none: "No catalogue yet.",
  columns: ["Catalogue", "Language", "Changed", "#Books"],
  cells: (corpus) => [
    cell(h("a", { href: linkTo("subjects", { corpus: corpus.id }) }, corpus.id)),
    cell(corpus.language),
    cell(when(corpus.changed_at)),
    numberCell(count(corpus.documents)),
  ],
  manage({ id, documents }, { place, refresh }) {
    const text = `Its ${counted(documents, "book")} and its keyword rounds go for good. Models and classifiers stay.`;
    const question = {
      title: `Delete ${id}?`,
      text,
      action: `Delete ${id}`,
      keepCopy: documents > 0 && copyOf(id),
    };
    const remove = async () =>
      (await ask(place, question)) && (await send("DELETE", v1`/corpora/${id}`), refresh());
    return button("Delete", remove, { kind: "small", "aria-label": `Delete ${id}` });
  },
};

/** Makes the catalogue, or gives an empty one the language. Resolves to whether it is new. */
async function prepare(id, language) {
  const corpus = (await list("corpora")).find((each) => each.id === id);
  if (!corpus) await post(v1`/corpora`, { id, language });
  else if (language && !corpus.documents) await send("PATCH", v1`/corpora/${id}`, { language });
  else if (language && ![corpus.language, languageName(corpus.language)].includes(language.toLowerCase())) {
    throw new Error(
      `${id} holds books in ${corpus.language} already. Leave the language empty, or choose another name.`,
    );
  }
  return !corpus;
}

const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code).toLowerCase();

/** Resolves once the file is sent, to `{ending}`: the promise of its import's end. */
async function sendFile(desk, id, fields) {
  const { name } = fields.file;
  const replace = async ({ conflicts }) => {
    const question = {
      title: `Replace ${counted(conflicts, "book")}?`,
      text: `Records of ${name} take the place of other books in ${id} that have the same ids.`,
      action: "Replace them",
      keepCopy: copyOf(id),
    };
    if (await ask(desk.place, question)) await sendFile(desk, id, { ...fields, replace: true });
  };
  try {
    const job = await upload(v1`/corpora/${id}/imports`, fields);
    return { ending: desk.follow(job, `Importing ${name}`, (result) => importReport(result, name, replace)) };
  } catch (error) {
    desk.say(notice("bad", `${name} was not imported. ${error.message}`));
    return {};
  }
}

/** A catalogue that was made for files that were all refused goes again, if the key may delete it. */
async function dropIfEmpty({ place, refresh }, id) {
  if (place.signal.aborted || (await get(v1`/corpora/${id}`)).revision > 0) return;
  await send("DELETE", v1`/corpora/${id}`).catch((error) => {
    if (![403, 409].includes(error.status)) throw error;
  });
  await refresh();
}

function importReport(result, name = result.filename ?? "The file", replace = undefined) {
  const { conflicts, rejected_count: rejected, repeats_count: repeats, warnings_count: warnings } = result;
  const isPlain = !(rejected || result.replaced || result.deleted || result.not_found);
  const repeated = (each) =>
    `Record ${each.position} has the id of record ${each.first_position}: ${each.id}`;
  return [
    notice(
      isPlain ? "good" : "warn",
      `${name} into ${result.corpus}: ${outcomes(result) || "nothing changed"}.`,
    ),
    conflicts > 0 &&
      notice(
        "warn",
        `Rejected because another book has the same id: ${count(conflicts)}.`,
        replace && button("Replace those books", () => replace(result), { kind: "small" }),
      ),
    remarks(`${counted(rejected, "record")} could not be used`, byRecord(result.rejected), rejected),
    remarks(`${counted(repeats, "record")} repeated an id`, result.repeats.map(repeated), repeats),
    remarks(counted(warnings, "warning"), byRecord(result.warnings), warnings),
  ];
}
