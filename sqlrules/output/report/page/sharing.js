// Passing a view on: as a file, through the clipboard, or as a link.

const BYTE_ORDER_MARK = "\uFEFF"; // Excel needs the mark to read accents.
// A spreadsheet could read such text as a formula, or split one off it. `csv_text` in sql/output/export.sql agrees.
const UNSAFE_TEXT = /^[=+\-@"\p{Z}＝＋－＠]|[;\p{C}]/u;
const MESSAGE_TIME = 5000; // A message is shown for this many milliseconds.

function safeCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = UNSAFE_TEXT.test(value) ? JSON.stringify(value).replaceAll(";", "\\u003b") : value;
  return `"${text.replaceAll('"', '""')}"`;
}

// Return a view's rows as text, under lines that say what they are, as they will be read far from this page.
function asText(view, separator) {
  const rows = view.sheet();
  const heading = [view.title, view.statement, ...view.notes, originInWords(), settingsInWords()].filter(Boolean);
  const lines = [...heading.map((line) => [line]), [], ...rows];
  return { text: lines.map((line) => `${line.map(safeCell).join(separator)}\r\n`).join(""), count: rows.length - 1 };
}

let messageTimer;

function tell(message) {
  byId("shared").textContent = message;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("shared").textContent = ""), MESSAGE_TIME);
}

async function toClipboard(text, success) {
  try {
    await navigator.clipboard.writeText(text);
    tell(success);
  } catch {
    tell("The browser does not let this page copy. Use Download, or copy the address.");
  }
}

function download(view) {
  const { text, count } = asText(view, ",");
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" }));
  Object.assign(element("a"), { href, download: `${view.title.slice(0, 80)}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), MESSAGE_TIME);
  tell(`Downloaded ${counted(count, "row")}.`);
}

function copy(view) {
  const { text, count } = asText(view, "\t");
  toClipboard(text, `Copied ${counted(count, "row")}, ready to paste into a spreadsheet.`);
}

function copyLink() {
  toClipboard(location.href, "Copied the link. It opens this view for anyone who can reach this file.");
}
