// What each column of a table holds: a preview to correct before the import.

import { readable, upload, v1 } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { plainly } from "../../core/wording.js";
import { schemeName } from "../../ui/codes.js";
import { select } from "../../ui/controls.js";
import { cell, table } from "../../ui/layout.js";
import { loadInto, notice } from "../../ui/states.js";

const TEXT_TABLE = /\.(csv|tsv|tab|txt)$/i;
const WORKBOOK = /\.(xlsx|xlsm|xlsb|xls|ods)$/i;
const PREVIEWED_BYTES = 256 << 10;
const TEXT_FIELDS = ["title", "subtitle", "description", "toc", "text", "keywords"];
const FIELDS = {
  title: "Title",
  subtitle: "Subtitle",
  description: "Description",
  toc: "Contents",
  text: "Text",
  keywords: "Keywords",
  id: "Id",
  isbn: "ISBN",
  series: "Series",
  language: "Language",
  audience: "Audience",
  age_range: "Age range",
  form: "Fiction or not",
  ...Object.fromEntries(
    ["thema", "bisac", "bic", "lcc", "ddc"].map((scheme) => [
      `subjects.${scheme}`,
      `${schemeName(scheme)} codes`,
    ]),
  ),
  "subjects.local": "Your own codes",
  ignore: "Leave out",
};

/** `show` takes the chosen files, and `columnsOf` gives the import's `columns` for one of them. */
export function columnMapper() {
  const element = h("div", { class: "stack tight" });
  const mappings = new WeakMap();
  const columnsOf = (file) => (mappings.has(file) ? JSON.stringify(mappings.get(file)) : null);

  async function preview(file, region, isOpen) {
    const start = TEXT_TABLE.test(file.name)
      ? new File([(await readable(file)).slice(0, PREVIEWED_BYTES)], file.name)
      : file;
    const { columns, warnings } = await upload(v1`/previews`, { file: start, columns: columnsOf(file) });
    const row = ({ name, field, examples }) => {
      const onchange = ({ target }) => {
        const { [name]: _, ...others } = mappings.get(file) ?? {};
        mappings.set(file, target.value ? { ...others, [name]: target.value } : others);
        loadInto(region, () => preview(file, region, true));
      };
      const choices = {
        ...(!field && { "": "Kept, but not read" }),
        ...(field && { [field]: field }),
        ...FIELDS,
      };
      const choice = select(Object.entries(choices), field ?? "", {
        "aria-label": `Column ${name}`,
        "data-key": name,
        onchange,
      });
      return h("tr", {}, cell(h("strong", {}, name), h("small", {}, examples.join(" · "))), cell(choice));
    };
    const hasText = columns.some((column) => TEXT_FIELDS.includes(column.field));
    return (
      columns.length > 0 &&
      h(
        "details",
        { class: "mapping", open: isOpen || !hasText || warnings.length > 0 },
        h("summary", {}, `The columns of ${file.name}`),
        !hasText &&
          notice("warn", "No column is known to hold a title, contents or a description. Choose one."),
        warnings.map((warning) => notice("warn", plainly(warning))),
        table(["Column", "Read as"], h("tbody", {}, columns.map(row))),
      )
    );
  }

  function show(files) {
    const tables = files.filter(({ name }) => TEXT_TABLE.test(name) || WORKBOOK.test(name));
    const shown = (file) => {
      const region = h("div");
      const load = () => preview(file, region, tables.length === 1);
      return loadInto(region, () =>
        load().catch((error) => notice("warn", `${file.name} has no preview. ${error.message}`)),
      );
    };
    fill(element, tables.map(shown));
  }
  return { element, show, columnsOf };
}
