// Calls to the public API.

import { saveFile } from "./dom.js";
import { askForKey, storedKey } from "./key.js";
import { parameters } from "./place.js";
import { plainly } from "./wording.js";

export class ApiError extends Error {
  /** `problem` is the API's problem document, if it sent one. */
  constructor(message, status, problem = {}) {
    super(plainly(message));
    this.status = status;
    this.field = problem.errors?.[0]?.field;
    this.current = problem.current; // after a stale write, the thing as it is now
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
    if (response.status !== 401) throw new ApiError(detail, response.status, problem);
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

export async function upload(path, fields) {
  return send("POST", path, await formOf(fields));
}

/** A list repeats its field. */
async function formOf(fields) {
  const form = new FormData();
  for (const [name, values] of given(fields)) {
    for (const value of [values].flat())
      form.append(name, value instanceof Blob ? await readable(value) : value);
  }
  return form;
}

/** Browsers will not send a file that has changed since it was chosen, and report that as a network fault. */
export async function readable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new ApiError(
      `The file "${file.name}" has changed since you chose it, or is a folder. Choose it again.`,
      400,
    );
  }
  return file;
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

/** Sends files, and saves the file that comes back as `stem` and its suffix. Gives the report on it. */
export async function exchange(path, fields, stem) {
  const response = await respond("POST", path, await formOf(fields));
  const suffix = response.headers.get("Content-Disposition").match(/\.\w+(?="?$)/);
  saveFile(`${stem}${suffix}`, await response.blob());
  return JSON.parse(response.headers.get("Pressmark-Report"));
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Makes a call that can be repeated, and waits out a key's rate limit or a short outage. */
export async function patiently(call, statuses = [0, 429, 502, 503]) {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!statuses.includes(error.status) || tries > 12) throw error;
      await pause(1000 * tries);
    }
  }
}
