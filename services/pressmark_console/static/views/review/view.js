// Review: a subscription's arrivals, least sure first, to accept or correct.

import { post, upload, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { counted } from "../../core/format.js";
import { chosen, largest, list, newest } from "../../core/inventory.js";
import { button, dropZone, field, form, nameInput, picker, select, submitButton } from "../../ui/controls.js";
import { downloadResult } from "../../ui/jobs.js";
import { card, heading } from "../../ui/layout.js";
import { empty, notice } from "../../ui/states.js";
import { desk } from "./desk.js";

const PURPOSE = "Accept or correct the subjects of new books, the least sure first.";

export async function show(place) {
  const subscriptions = await list("subscriptions");
  const subscription = await chosen(
    "subscriptions",
    subscriptions,
    place.get("subscription"),
    newest(subscriptions),
  );
  if (!subscription || place.get("new")) return [heading("Review", PURPOSE), await subscribing(place)];
  place.set({ subscription: subscription.id });
  return [
    heading(
      "Review",
      PURPOSE,
      picker(
        place,
        "Subscription",
        "subscription",
        subscriptions.map((each) => each.id),
        ["document"],
      ),
      h("a", { class: "button", href: place.link({ new: 1 }) }, "New subscription"),
      button("Export", () => exporting(place, subscription)),
    ),
    subscription.error && notice("bad", subscription.error),
    await desk(place, subscription),
  ];
}

async function subscribing(place) {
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
    place.go({ subscription: id, new: null, state: null, document: null });
  };
  const choice = (name, items, suggested) =>
    select(
      items.map((item) => item.id),
      suggested?.id,
      { name },
    );
  const fields = h(
    "div",
    { class: "fields" },
    field("Name", nameInput("arrivals")),
    field("Catalogue", choice("corpus", corpora, largest(corpora))),
    field("Classifier", choice("classifier", classifiers, newest(classifiers))),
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

function exporting(place, { id }) {
  const path = v1`/subscriptions/${id}/exports`;
  const outcome = h("div");
  const save = async (started) => {
    const { records, needs_review: waiting } = await downloadResult(await started, `${id}-subjects`);
    fill(
      outcome,
      notice("good", `Saved ${counted(records, "record")}. ${counted(waiting, "book")} still to review.`),
    );
  };
  const formats = select(
    [
      ["xlsx", "Excel"],
      ["csv", "CSV"],
      ["json", "JSON"],
    ],
    "xlsx",
    { name: "format" },
  );
  const dialog = h(
    "dialog",
    { "aria-label": "Export", onclose: () => dialog.remove() },
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "row apart" },
        h("h2", {}, "Export subjects"),
        button("Close", () => dialog.close(), { kind: "small" }),
      ),
      h(
        "p",
        { class: "muted" },
        "Accepted and confirmed subjects are written. Those that wait for review are not.",
      ),
      form(
        { class: "row bottom wraps" },
        (values) => save(post(path, values)),
        field("As a table", formats),
        submitButton("Download table", ""),
      ),
      form(
        { class: "stack tight" },
        (values) => save(upload(path, values)),
        dropZone("Or into your own file", "ONIX, MARC or MARCXML", { required: true }),
        h("div", {}, submitButton("Download it with subjects", "")),
      ),
      outcome,
    ),
  );
  place.signal.addEventListener("abort", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
