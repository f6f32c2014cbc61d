// Making a subscription, moving it to the current classifier, and deleting it.

import { post, send, v1 } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { bare, count, counted } from "../../core/format.js";
import { ids, largest, list, newest } from "../../core/inventory.js";
import { button, field, form, nameInput, select, submitButton } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { downloadResult, following } from "../../ui/jobs.js";
import { card } from "../../ui/layout.js";
import { empty, notice } from "../../ui/states.js";

const ELSEWHERE = { new: null, state: null, document: null, subject: null, scheme: null, moved: null };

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
  const subscribe = async ({ confidence, ...rest }) => {
    const { id } = await post(v1`/subscriptions`, {
      ...rest,
      accept_confidence: confidence && confidence / 100,
    });
    place.go({ ...ELSEWHERE, subscription: id });
  };
  const fields = h(
    "div",
    { class: "fields" },
    field("Name", nameInput("arrivals")),
    field("Catalogue", select(ids(corpora), largest(corpora).id, { name: "corpus" })),
    field("Classifier", select(ids(classifiers), newest(classifiers)?.id, { name: "classifier" })),
    field(
      "Accept unseen from, in % sure",
      h("input", { type: "number", name: "confidence", min: 0, max: 100, placeholder: "Automatic" }),
    ),
  );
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
  const move = async () => {
    await send("PATCH", v1`/subscriptions/${id}`, { classifier: current });
    place.go({ moved: (await post(v1`/subscriptions/${id}/reclassifications`)).id });
  };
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

export async function unsubscribe(place, { id }) {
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
