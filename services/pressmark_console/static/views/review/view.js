// Review: a subscription's arrivals, least sure first, to accept or correct.

import { get, pause, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { chosen, ids, list, newest } from "../../core/inventory.js";
import { plainly } from "../../core/wording.js";
import { schemeName, schemesOf, WARNINGS } from "../../ui/codes.js";
import { button, field, form, picker, tabs, textInput } from "../../ui/controls.js";
import { exportDialog } from "../../ui/exporting.js";
import { branchPicker } from "../../ui/finder.js";
import { card, heading } from "../../ui/layout.js";
import { empty, notice } from "../../ui/states.js";
import { desk } from "./desk.js";
import { confirmMany } from "./many.js";
import { precision } from "./precision.js";
import { Queue } from "./queue.js";
import { shipped, workingScheme } from "./scheme.js";
import { moving, saveVerdicts, settings, subscribing } from "./subscribing.js";
import { Team } from "./team.js";
import { Verdicts } from "./verdicts.js";

const PURPOSE = "Accept or correct the subjects of new books, the least sure first.";
const STATES = { needs_review: "To review", accepted: "Accepted", confirmed: "Confirmed" };
const TABS = { ...STATES, spot_check: "Spot checks" };
const ISBN = /^(\d[\s-]*){9}([\dx]|(\d[\s-]*){3}\d)$/i;
const POLL_MILLISECONDS = 3000;

export async function show(place) {
  const [subscriptions, classifiers] = await Promise.all(["subscriptions", "classifiers"].map(list));
  const subscription = await chosen(
    "subscriptions",
    subscriptions,
    place.get("subscription"),
    newest(subscriptions),
  );
  if (!subscription || place.get("new")) return [heading("Review", PURPOSE), await subscribing(place)];
  const { id } = subscription;
  place.set({ subscription: id });
  const queue = new Queue(id, filterOf(place));
  const [classifier] = await Promise.all([
    chosen("classifiers", classifiers, subscription.classifier),
    queue.refresh(),
  ]);
  const schemes = shipped(subscription, classifier);
  const name = place.oneOf("scheme", schemes);
  place.set({ scheme: schemes.length > 1 ? name : null });
  const scheme = workingScheme(name, subscription, classifier);
  const context = {
    place,
    subscription,
    scheme,
    queue,
    team: new Team(id),
    verdicts: new Verdicts(subscription),
  };
  const verdictsButton = button("Download the verdicts and their history", () => saveVerdicts(id), {
    kind: "quiet",
  });
  return [
    heading(
      "Review",
      PURPOSE,
      picker(place, "Subscription", "subscription", ids(subscriptions), [
        "document",
        "subject",
        "scheme",
        "moved",
      ]),
      schemes.length > 1 &&
        picker(
          place,
          "Work in",
          "scheme",
          schemes.map((each) => [each, schemeName(each)]),
        ),
      button("Export", () => exportDialog(place, id, schemesOf(classifier), schemes, verdictsButton)),
      button("Settings", () => settings(place, subscription, classifier)),
      h("a", { class: "button", href: place.link({ new: 1 }) }, "New subscription"),
    ),
    subscription.error && notice("bad", plainly(subscription.error)),
    moving(place, subscription, classifiers),
    await workplace(context),
  ];
}

/** A search looks among the books of every state. */
function filterOf(place) {
  const [find, state] = [place.get("find"), place.oneOf("state", Object.keys(TABS))];
  if (state === "spot_check" && !find) return { state: "accepted", spot_check: true };
  return {
    state: find ? Object.keys(STATES) : state,
    order: state === "confirmed" ? "newest" : "least_sure",
    [ISBN.test(find) ? "isbn" : "title"]: find,
    subject: place.get("subject"),
    warning: place.get("warning"),
  };
}

async function workplace(context) {
  const { place, queue } = context;
  let { subscription } = context;
  const measured = h("p", { class: "precision muted" });
  const isChecking = filterOf(place).spot_check;
  const [bar, vacancy, remark, outage] = [
    h("div"),
    h("div"),
    h("div", { class: "stack" }),
    h("div", { class: "stack" }),
  ];
  const frame = h("div");

  function draw(hasBook) {
    const choices = Object.entries(TABS).map(([name, label]) => [
      name,
      label,
      h("small", {}, count(queue.counts[name] ?? subscription.precision.waiting)),
    ]);
    fill(
      bar,
      tabs(place, "state", choices, place.get("find") || place.oneOf("state", Object.keys(TABS)), {
        document: null,
        find: null,
      }),
    );
    fill(measured, precision(subscription));
    frame.hidden = !hasBook;
    fill(vacancy, !hasBook && card({}, nothingToOpen(context)));
  }

  const [{ element, follow, reopen }, narrowing] = await Promise.all([desk(context, draw), filters(context)]);
  const reread = async () => (subscription = await get(v1`/subscriptions/${subscription.id}`));
  keepUp(place, () => follow(reread), outage);
  const many = button("Confirm many", () =>
    confirmMany(context, (report) => (fill(remark, report), reopen())),
  );
  return [
    h("div", { class: "queue-bar" }, bar, !isChecking && h("div", { class: "tools" }, narrowing, many)),
    outage,
    remark,
    vacancy,
    fill(frame, element),
    measured,
  ];
}

async function filters({ place, subscription }) {
  const search = form(
    { role: "search" },
    ({ find }) => place.go({ find: find.trim(), document: null }),
    field("Find a book", textInput("find", place.get("find"), { placeholder: "Title or ISBN" })),
  );
  return [
    search,
    await branchPicker(place, "Only the subject", "subject", subscription.vocabulary, { document: null }),
    picker(
      place,
      "Only the warning",
      "warning",
      [["", "Any or none"], ...Object.entries(WARNINGS)],
      ["document"],
    ),
  ];
}

function nothingToOpen({ place, subscription, queue }) {
  if (queue.results.length)
    return empty("All are taken", "Other reviewers have these books open. The next that is free opens here.");
  if (["find", "subject", "warning"].some((name) => place.get(name))) {
    const all = h(
      "a",
      { class: "button", href: place.link({ find: null, subject: null, warning: null }) },
      "Show all",
    );
    return empty("No book matches", "Try fewer words, or take a filter away.", all);
  }
  const text = `Books of ${subscription.corpus} appear here as soon as ${subscription.classifier} has classified them.`;
  return empty(filterOf(place).state === "needs_review" ? "Nothing to review" : "Nothing here yet", text);
}

async function keepUp(place, follow, outage) {
  for (await pause(POLL_MILLISECONDS); !place.signal.aborted; await pause(POLL_MILLISECONDS)) {
    const fault = await follow().then(
      () => null,
      (error) => error,
    );
    fill(outage, fault && notice("warn", `The list is not being kept up to date. ${fault.message}`));
  }
}
