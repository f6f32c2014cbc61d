// Making a subscription, changing it, moving it to the current classifier, and deleting it.

import { post, send, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { bare, count, counted } from "../../core/format.js";
import { ids, largest, list, newest } from "../../core/inventory.js";
import { schemeBoxes, schemesOf, usualSchemes } from "../../ui/codes.js";
import { button, field, form, nameInput, select, submitButton } from "../../ui/controls.js";
import { ask, openDialog } from "../../ui/dialogs.js";
import { downloadResult, following } from "../../ui/jobs.js";
import { card } from "../../ui/layout.js";
import { empty, notice } from "../../ui/states.js";
import { shipped } from "./scheme.js";

const ELSEWHERE = { new: null, state: null, document: null, subject: null, scheme: null, moved: null };

const SECOND_READER = [
  ["off", "None"],
  ["unsure", "For the unsure books"],
  ["all", "For all books"],
];

function acceptanceFields({ accept_precision: precision, accept_confidence: confidence, llm }) {
  const percentage = (name, share, min, max) =>
    h("input", {
      type: "number",
      name,
      min,
      max,
      step: "any",
      value: share && +(100 * share).toFixed(2),
      placeholder: "Automatic",
    });
  return h(
    "div",
    { class: "fields" },
    field("Precision to hold, in %", percentage("precision", precision, 50, 99)),
    field("Or least confidence, in %", percentage("confidence", precision ? null : confidence, 0, 100)),
    field("Language model", select(SECOND_READER, llm, { name: "llm" })),
  );
}

/** The settings that `acceptanceFields` stand for. A second reader is named only if it is another than `before`. */
function acceptance({ precision, confidence, llm }, before = "off") {
  const reader = { llm: llm === before ? undefined : llm };
  if (precision) return { ...reader, accept_precision: precision / 100 };
  return confidence
    ? { ...reader, accept_confidence: confidence / 100 }
    : { ...reader, accept_default: true };
}

/** A change reaches the books that are there already only by classifying them again. */
async function change(place, id, changes) {
  await send("PATCH", v1`/subscriptions/${id}`, changes);
  place.go({ moved: (await post(v1`/subscriptions/${id}/reclassifications`)).id });
}

export function settings(place, subscription, classifier) {
  const choice = schemeBoxes(schemesOf(classifier), shipped(subscription, classifier));
  const save = (values) =>
    change(place, subscription.id, { schemes: choice.chosen(), ...acceptance(values, subscription.llm) });
  const remove = button(`Delete ${subscription.id}`, () => unsubscribe(place, subscription));
  openDialog(
    place,
    { title: `Settings of ${subscription.id}` },
    h(
      "p",
      { class: "muted" },
      `It follows ${subscription.corpus} with ${subscription.classifier}. Saving classifies the books again; verdicts stay.`,
    ),
    form(
      { class: "stack" },
      save,
      choice.element,
      acceptanceFields(subscription),
      h("div", { class: "row apart" }, submitButton("Save"), remove),
    ),
  );
}

export async function subscribing(place) {
  const [corpora, classifiers] = await Promise.all([list("corpora"), list("classifiers")]);
  if (!corpora.length) {
    const text =
      "Import a catalogue. Its books are then classified as they arrive, and the unsure ones wait here.";
    return card(
      {},
      empty("No books yet", text, h("a", { class: "button primary", href: "#/setup" }, "Set up")),
    );
  }
  const schemes = h("div");
  let choice;
  const offerSchemes = (classifier) => {
    choice = schemeBoxes(schemesOf(classifier), usualSchemes(classifier));
    fill(schemes, choice.element);
  };
  const subscribe = async ({ id, corpus, classifier, ...rest }) => {
    await post(v1`/subscriptions`, { id, corpus, classifier, schemes: choice.chosen(), ...acceptance(rest) });
    place.go({ ...ELSEWHERE, subscription: id });
  };
  const onchange = ({ target }) => offerSchemes(classifiers[target.selectedIndex]);
  offerSchemes(newest(classifiers));
  const fields = [
    h(
      "div",
      { class: "fields" },
      field("Name", nameInput("arrivals")),
      field("Catalogue", select(ids(corpora), largest(corpora).id, { name: "corpus" })),
      field("Classifier", select(ids(classifiers), newest(classifiers).id, { name: "classifier", onchange })),
    ),
    schemes,
    acceptanceFields({}),
  ];
  const note =
    "A subscription classifies a catalogue's books now, and each new one as it arrives. Those it is unsure of wait here for you.";
  return card(
    { title: "Follow a catalogue", note, name: "narrow" },
    form({ class: "stack" }, subscribe, fields, h("div", {}, submitButton("Subscribe"))),
  );
}

/** A subscription stays on one version of its classifier. This offers the current one, and follows the move. */
export function moving(place, { id, classifier }, classifiers) {
  const current = classifiers.find((each) => each.id === bare(classifier))?.reference ?? classifier;
  const move = () => change(place, id, { classifier: current });
  const moved = (result) =>
    notice(
      "good",
      `${result.classifier} has read ${counted(result.documents, "book")} again, and changed ${count(result.changed)}.`,
    );
  return [
    current !== classifier &&
      notice(
        "info",
        `${id} uses ${classifier}, not the current version.`,
        button(`Move to ${current}`, move, { kind: "small" }),
      ),
    place.get("moved") && following(place.get("moved"), "Classifying the books again", place.signal, moved),
  ];
}

export const saveVerdicts = async (id) =>
  downloadResult(await post(v1`/subscriptions/${id}/verdict-exports`), `${id}-verdicts`);

async function unsubscribe(place, { id }) {
  const path = v1`/subscriptions/${id}`;
  const question = {
    title: `Delete ${id}?`,
    text: "Its results go. The catalogue stays.",
    action: `Delete ${id}`,
  };
  if (!(await ask(place, question))) return;
  try {
    await send("DELETE", path);
  } catch (error) {
    if (error.field !== "discard_verdicts") throw error;
    const losing = {
      text: error.message,
      action: "Delete the verdicts too",
      keepCopy: () => saveVerdicts(id),
    };
    if (!(await ask(place, { ...question, ...losing }))) return;
    await send("DELETE", `${path}?discard_verdicts=true`);
  }
  place.go({ ...ELSEWHERE, subscription: null });
}
