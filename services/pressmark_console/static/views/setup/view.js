// Set up: from a catalogue and a vocabulary to a classifier, in four steps.

import { h } from "../../core/dom.js";
import { list } from "../../core/inventory.js";
import { heading } from "../../ui/layout.js";
import { classifierStep, modelStep } from "./builds.js";
import { liveJobs, stepCard } from "./step.js";
import { catalogueStep, vocabularyStep } from "./uploads.js";

const STEPS = [catalogueStep, vocabularyStep, modelStep, classifierStep];

async function inventory() {
  const pair = async ({ collection }) => [collection, await list(collection)];
  return Object.fromEntries(await Promise.all(STEPS.map(pair)));
}

export async function show(place) {
  const [held, live] = await Promise.all([inventory(), liveJobs(STEPS)]);
  const refresh = async () => {
    const now = await inventory();
    for (const each of cards) each.update(now);
  };
  const cards = STEPS.map((step, at) =>
    stepCard(place, step, { number: at + 1, held, live: live[at], refresh }),
  );
  return [
    heading("Set up", "Bring your books and your subject scheme. No labelled examples are needed."),
    h(
      "div",
      { class: "stack" },
      cards.map((each) => each.element),
    ),
  ];
}
