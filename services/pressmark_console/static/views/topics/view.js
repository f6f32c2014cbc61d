// Topics: gives the explorer a model from the API.

import { every, get, patiently, pause, send, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, counted } from "../../core/format.js";
import { list, newest } from "../../core/inventory.js";
import { button } from "../../ui/controls.js";
import { heading } from "../../ui/layout.js";
import { empty, notice } from "../../ui/states.js";
import { pinned } from "../../ui/versions.js";

const BOOKS_OF_TOPIC = 12;
const NAMING_MILLISECONDS = 200;

export async function show(place) {
  // These load while the data does.
  const parts = Promise.all([import("./explorer.js"), import("../../ui/books.js")]);
  const [models, classifiers] = await Promise.all([list("models"), list("classifiers")]);
  const drops = ["classifier", "topic", "term", "find"];
  const choice = await pinned(place, { collection: "models", name: "model", label: "Model", drops }, models);
  const model = choice.version;
  if (!model) {
    const text =
      "A topic model shows what your books are about, in their own words. Train one on a catalogue.";
    return empty("No topic model yet", text, h("a", { class: "button primary", href: "#/setup" }, "Set up"));
  }
  const fitting = newest(classifiers.filter((each) => each.model === model.reference)) ?? newest(classifiers);
  const namer = await pinned(
    place,
    { collection: "classifiers", name: "classifier", label: "Named by" },
    classifiers,
    fitting,
  );

  const path = v1`/models/${model.reference}`;
  const naming = subjectsOfTopics(place.get("classifier"), model.reference);
  const seen = new Map();
  function books(topic) {
    if (!seen.has(topic)) {
      const asked = get(`${path}/topics/${topic}/books`, { limit: BOOKS_OF_TOPIC });
      seen.set(topic, asked);
      asked.catch(() => seen.delete(topic));
    }
    return seen.get(topic).then((page) => page.items);
  }
  const first = Number(place.get("topic"));
  // The explorer asks for these again, and shows any failure.
  if (/^\d+$/.test(place.get("topic")) && first < model.topics) books(first).catch(() => {});
  const [overview, [{ explorer }, { bookLinks }]] = await Promise.all([get(`${path}/overview`), parts]);
  const trace = () => every(`${path}/trace`);
  const summary = `${count(model.topics)} topics in ${counted(model.documents, "book")} of ${model.corpus}.`;
  const data = { overview, summary };

  async function save() {
    const { exportExplorer } = await import("./export.js");
    const shelves = [];
    try {
      for (const { topic } of overview.topics) {
        saving.textContent = `Exporting ${topic + 1} of ${model.topics}`;
        shelves.push(await patiently(() => books(topic)));
      }
      await exportExplorer({ ...data, ...(await naming), books: shelves, trace: await trace() });
    } finally {
      saving.textContent = "Export as HTML";
    }
  }

  const source = {
    books,
    trace,
    bookLink: bookLinks(place, model.corpus, {
      model: model.reference,
      classifier: place.get("classifier"),
    }),
    spread: (term) => get(`${path}/term-spread`, { term }),
    rename({ topic, sequence }, name) {
      const named = `${path}/topics/${topic}/name`;
      return name ? send("PUT", named, { name, sequence }) : send("DELETE", `${named}?sequence=${sequence}`);
    },
  };
  const region = h("div", { class: "stack" });
  function draw(names) {
    const remark = names
      ? names.fault && notice("warn", `The topics have no subjects to be named by. ${names.fault}`)
      : h("p", { class: "muted", role: "status", "aria-busy": "true" }, "Finding each topic's subjects…");
    fill(region, remark, explorer(place, { ...data, ...names }, source));
  }
  // The first call for a model and a classifier works the subjects out, and the map need not wait for that.
  const early = await Promise.race([naming, pause(NAMING_MILLISECONDS)]);
  draw(early);
  if (!early) naming.then(draw);

  const saving = button("Export as HTML", save, {
    title: "One file that works without Pressmark, and offline",
  });
  return [heading("Topics", summary, choice.picker, namer.picker, saving), choice.older, region];
}

/** Each topic's likeliest subjects, and the roots' labels. A topic that they would misname has none. */
async function subjectsOfTopics(classifier, model) {
  try {
    const { topics, roots } = await get(v1`/classifiers/${classifier}/topic-subjects`, { model });
    return {
      subjects: topics.map((topic) => (topic.is_named ? topic.subjects : [])),
      roots: Object.entries(roots),
    };
  } catch (error) {
    return { fault: error.message };
  }
}
