// Set up: from a catalogue and a vocabulary to a classifier, in four steps.

import { h } from "../../core/dom.js";
import { list } from "../../core/inventory.js";
import { heading } from "../../ui/layout.js";
import { classifierStep, modelStep } from "./builds.js";
import { catalogueStep } from "./catalogue.js";
import { liveJobs, stepCard } from "./step.js";
import { vocabularyStep } from "./vocabulary.js";

const STEPS = [catalogueStep, vocabularyStep, modelStep, classifierStep];

async function inventory() {
  const pair = async (collection) => [collection, await list(collection)];
  return Object.fromEntries(
    await Promise.all([...STEPS.map((step) => step.collection), "subscriptions"].map(pair)),
  );
}

export async function show(place) {
  const [held, live] = await Promise.all([inventory(), liveJobs(STEPS)]);
  let latest;
  const refresh = async () => {
    const asked = (latest = inventory());
    const now = await asked;
    if (asked === latest) for (const each of cards) each.update(now);
  };
  const cards = STEPS.map((step, at) => stepCard(place, step, { number: at + 1, held, live, refresh }));
  return [
    heading("Set up", "Bring your books and your subject scheme. No labelled examples are needed."),
    h(
      "div",
      { class: "stack" },
      cards.map((each) => each.element),
    ),
  ];
}
