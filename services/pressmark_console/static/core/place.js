// A view's state, which lives in the address as `#/view?name=value`. Browsers send no part of that to a server.

const SETTLE_MILLISECONDS = 150;

/** An empty value leaves its name out, and a list repeats it. */
export function parameters(values, found = new URLSearchParams()) {
  for (const [name, value] of Object.entries(values)) {
    found.delete(name);
    for (const each of [value].flat()) if ((each ?? "") !== "") found.append(name, each);
  }
  return found;
}

export function linkTo(view, values = {}, start = undefined) {
  const query = String(parameters(values, start));
  return `#/${view}${query && "?"}${query}`;
}

function parsed(hash) {
  const [, view, query] = hash.match(/^#\/(\w*)\??(.*)/) ?? [];
  return [view, new URLSearchParams(query)];
}

export class Place {
  #values;
  #followers = new Map();
  #left = new AbortController();
  #timer;
  #hash = location.hash;

  /** The first of `views` stands in for an unknown one. `reload` draws the view anew from the address. */
  constructor(views, reload) {
    const [view, values] = parsed(location.hash);
    this.view = views.includes(view) ? view : views[0];
    this.reload = () => this.signal.aborted || reload();
    this.#values = values;
  }

  /** Aborted when the view is left or drawn anew. */
  get signal() {
    return this.#left.signal;
  }

  get(name) {
    return this.#values.get(name) ?? "";
  }

  all(name) {
    return this.#values.getAll(name);
  }

  /** The value if it is one of `allowed`, else the first of those. */
  oneOf(name, allowed) {
    return allowed.includes(this.get(name)) ? this.get(name) : allowed[0];
  }

  link(changes = {}) {
    return linkTo(this.view, changes, new URLSearchParams(this.#values));
  }

  /** Records what the view has already drawn. */
  set(changes) {
    this.#write(changes, "replaceState");
  }

  /** The same, as a step that Back undoes. */
  step(changes) {
    this.#write(changes, "pushState");
  }

  /** The same, for a control that changes many times a second: browsers ration changes of the address. */
  settle(changes) {
    parameters(changes, this.#values);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.set({}), SETTLE_MILLISECONDS);
  }

  /** Changes the state, and draws the view anew. */
  go(changes) {
    this.step(changes);
    this.reload();
  }

  /** When Back or Forward changes only the state `name`, `follow` is called and the view is not drawn anew. */
  follow(name, follow) {
    this.#followers.set(name, follow);
  }

  /** Takes the address over if the view follows all that has changed in it. Gives whether it did. */
  absorb() {
    const [view, values] = parsed(location.hash);
    const names = new Set([...values.keys(), ...this.#values.keys()]);
    const changed = [...names].filter((name) => String(values.getAll(name)) !== String(this.all(name)));
    if (view !== this.view || !changed.length || !changed.every((name) => this.#followers.has(name)))
      return false;
    [this.#values, this.#hash] = [values, location.hash];
    for (const name of changed) this.#followers.get(name)();
    return true;
  }

  leave() {
    this.#left.abort();
  }

  #write(changes, method) {
    // The address moves on a moment before the view is told.
    if (this.signal.aborted || this.#hash !== location.hash) return;
    parameters(changes, this.#values);
    if (this.link() !== location.hash) history[method](null, "", this.link());
    this.#hash = location.hash;
  }
}
