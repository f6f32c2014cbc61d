// Calls to the public API.

import { saveFile } from "./dom.js";
import { askForKey, storedKey } from "./key.js";
import { parameters } from "./place.js";

export class ApiError extends Error {
  constructor(message, status, field, current) {
    super(message);
    this.status = status;
    this.field = field;
    this.current = current; // after a stale write, the thing as it is now
  }
}

/** A template tag for paths under /v1. What is put into it stays one segment, whatever a link has made it. */
export function v1(parts, ...values) {
  const segments = values.map((value) => {
    if (/^\.\.?$/.test(value)) throw new ApiError(`“${value}” cannot be part of an address.`);
    return encodeURIComponent(value);
  });
  return `/v1${String.raw({ raw: parts }, ...segments)}`;
}

async function respond(method, path, body) {
  const isJson = body !== undefined && !(body instanceof FormData);
  for (;;) {
    const key = storedKey();
    const headers = {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(isJson && { "Content-Type": "application/json" }),
    };
    const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(
      () => {
        throw new ApiError("Pressmark cannot be reached. Check that it is running.", 0);
      },
    );
    if (response.ok) return response;
    // A proxy's error is not a problem document.
    const problem = await response.json().catch(() => ({}));
    const detail = problem.detail ?? `The server answered ${response.status} ${response.statusText}.`;
    if (response.status !== 401)
      throw new ApiError(detail, response.status, problem.errors?.[0]?.field, problem.current);
    if (key === storedKey()) await askForKey(key ? detail : "");
  }
}

export async function send(method, path, body) {
  return (await respond(method, path, body)).json();
}

export function get(path, query = {}) {
  const text = String(parameters(query));
  return send("GET", text ? `${path}${path.includes("?") ? "&" : "?"}${text}` : path);
}

/** Empty fields are left out, so that the API's defaults apply. */
export function post(path, fields = {}) {
  return send("POST", path, Object.fromEntries(given(fields)));
}

export function upload(path, fields) {
  const form = new FormData();
  for (const [name, value] of given(fields)) form.append(name, value);
  return send("POST", path, form);
}

function given(fields) {
  return Object.entries(fields).filter(([, value]) => (value ?? "") !== "");
}

/** The items of all the pages of a list. */
export async function every(path, query = {}) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...query, limit: 1000, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/** A plain link would not carry the key. */
export async function download(path, name) {
  saveFile(name, await (await respond("GET", path)).blob());
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Makes a call that can be repeated, and waits out a key's rate limit or a short outage. */
export async function patiently(call) {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (![0, 429, 502, 503].includes(error.status) || tries > 12) throw error;
      await pause(1000 * tries);
    }
  }
}
