// Shows the view that the address names. A view is a function from a Place to its content.

import { h } from "./core/dom.js";
import { watchKey } from "./core/key.js";
import { Place } from "./core/place.js";
import { clearToast, failure, loading } from "./ui/states.js";

const VIEWS = new Map([
  ["classify", "Classify"],
  ["review", "Review"],
  ["audit", "Audit"],
  ["topics", "Topics"],
  ["subjects", "Subjects"],
  ["keywords", "Keywords"],
  ["setup", "Set up"],
]);

const main = document.querySelector("main");
const tabs = new Map([...VIEWS].map(([view, name]) => [view, h("a", { href: `#/${view}` }, name)]));
let shown;

async function show() {
  const before = shown;
  before?.leave();
  const place = (shown = new Place([...VIEWS.keys()], show));
  const isSameView = before?.view === place.view;
  const focused = document.activeElement?.id;
  // A view's tab leads back to where the view was left.
  if (before) tabs.get(before.view).href = before.link({ book: null });
  for (const [view, tab] of tabs) tab.ariaCurrent = view === place.view ? "page" : null;
  document.title = `${VIEWS.get(place.view)} · Pressmark`;
  main.ariaBusy = "true";
  clearToast();
  // Until the new content is here, the old answers another question, and must not be acted on.
  if (isSameView) main.firstElementChild.inert = true;
  else main.replaceChildren(loading());

  const content = await import(`./views/${place.view}/view.js`)
    .then((view) => view.show(place))
    .catch((error) => failure(error, show));
  if (place.signal.aborted) return;
  main.replaceChildren(h("div", { class: `view ${place.view}` }, content));
  main.ariaBusy = "false";
  if (!isSameView) scrollTo(0, 0);
  // A view that is worked by keys names a home for the focus. Otherwise it returns to the control that had it.
  const again = isSameView && (main.querySelector("[data-home]") ?? document.getElementById(focused));
  if (before) (again || main).focus({ preventScroll: true });
}

document.querySelector(".brand img").src = document.querySelector("[rel=icon]").href;
document.querySelector("nav").append(...tabs.values());
watchKey(document.getElementById("forget-key"));
addEventListener("hashchange", () => shown.absorb() || show());
// A file that misses its drop zone must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
show();
