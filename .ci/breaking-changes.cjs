// Lists the changes between two folders of OpenAPI documents that would break a client, and fails if there is one.
const fs = require("node:fs");
const path = require("node:path");
const { apiCompare } = require("../.cache/tools/node/node_modules/api-smart-diff");

const [before, after] = process.argv.slice(2);
const read = (folder, name) => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8"));

function isBreaking({ action, path: place, type, before: old, after: now }) {
  // A schema's change is reported again where it is used, and only there is it known to be sent or received.
  if (place[0] === "components") return false;
  if (place.includes("example")) return false;
  // Generated clients name their methods by it.
  if (place.at(-1) === "operationId") return action !== "add";
  if (place.includes("responses") && action === "remove") {
    // An answer may come to allow further fields, and a download may name its media types.
    if (place.at(-1) === "additionalProperties" && old === false) return false;
    if (place.at(-1) === "*/*") return false;
  }
  // The library lets an optional field go, but a request that still sends it is refused.
  if (action === "remove" && place.at(-2) === "properties") return true;
  // It also lets an answer's type change at will. It may only narrow.
  if (action === "replace" && place.at(-1) === "type" && place.includes("responses")) {
    return [now].flat().some((each) => ![old].flat().includes(each));
  }
  return type === "breaking";
}

// A client reads a kind of job that it does not know as the plain Job, so a new kind breaks nothing.
function dropNewJobKinds(old, now) {
  const [was, is] = [old, now].map((each) => each.paths["/v1/jobs/{job}"]?.get?.responses["200"]?.content["application/json"]);
  if (!was || !is?.schema.anyOf) return;
  const known = (was.schema.anyOf ?? [was.schema]).map((each) => each.$ref);
  const kept = is.schema.anyOf.filter((each) => known.includes(each.$ref));
  is.schema = was.schema.anyOf ? { anyOf: kept } : (kept[0] ?? {});
}

function breaks(name) {
  if (!fs.existsSync(path.join(after, name))) return ["the whole contract is gone"];
  const [old, now] = [read(before, name), read(after, name)];
  dropNewJobKinds(old, now);
  return apiCompare(old, now)
    .diffs.filter(isBreaking)
    .map((diff) => `${diff.action} ${diff.path.join(" ")}${diff.description ? `: ${diff.description}` : ""}`);
}

const names = fs.readdirSync(before);
const deliberate = fs
  .readFileSync(path.join(__dirname, "deliberate-changes.txt"), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => new RegExp(line));
const found = names
  .flatMap((name) => breaks(name).map((change) => `${name}: ${change}`))
  .filter((change) => !deliberate.some((pattern) => pattern.test(change)));
console.log(found.join("\n") || `No breaking change in ${names.length} contracts.`);
process.exitCode = found.length || !names.length ? 1 : 0;
