// Packs the explorer, its styles and a model's data into one HTML file that needs no server.

import { saveFile } from "../../core/dom.js";

const IMPORT = /^(import [^"]*)"(\.[^"]+)"/gm;

const asAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;

/** Without a `<`, no text can end the script element that holds it. */
const asJson = (value) => JSON.stringify(value).replaceAll("<", "\\u003c");

/** A module in a data: address cannot import by a relative path, so each gets a name for an import map. */
const nameOf = (address) => address.pathname.slice(1);

async function gather(address, modules) {
  if (nameOf(address) in modules) return;
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The console's file ${address.pathname} could not be read.`);
  const needed = [];
  const source = (await response.text()).replace(IMPORT, (_, start, path) => {
    needed.push(new URL(path, address));
    return `${start}"${nameOf(needed.at(-1))}"`;
  });
  modules[nameOf(address)] = asAddress("text/javascript", source);
  for (const each of needed) await gather(each, modules);
}

export async function exportExplorer(data) {
  const [entry, imports] = [new URL("./offline.js", import.meta.url), {}];
  await gather(entry, imports);
  const styles = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .map((rule) => rule.cssText);
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src data:; require-trusted-types-for 'script'">
<title>Topics</title>
<link rel="stylesheet" href="${asAddress("text/css", styles.join("\n"))}">
<script type="importmap" nonce="${nonce}">${asJson({ imports })}</script>
<script type="application/json" id="data">${asJson(data)}</script>
<script type="module" nonce="${nonce}">import "${nameOf(entry)}";</script>
<main></main>
</html>
`;
  saveFile(`${data.overview.model.replace("@", "-")}-topics.html`, new Blob([page], { type: "text/html" }));
}
