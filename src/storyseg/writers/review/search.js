// Search in the sentences, speakers, titles and summaries, whatever their case and accents.

const MOST_MARKED = 300; // matches on either side of the current one

let matches = []; // places
let match = 0;
let foldedTexts = null;

/** Keeps the text's length, so that an offset in the result is one in the text. */
const fold = (text) =>
  text
    .replace(/[\u00c0-\u03ff\u1e00-\u1fff]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[\u2018\u2019]/g, "'")
    .toLowerCase();

const query = () => fold(byId("search").value.normalize().trim().replace(/\s+/g, " "));

function findMatches() {
  const wanted = query();
  matches = [];
  if (!wanted) return;
  foldedTexts ??= places.map(({ sentence }) => fold(sentence?.text ?? ""));
  const inHeading = ({ title }, index) => fold(`${title}\n${summaryOf(index) ?? ""}`).includes(wanted);
  const titled = new Set(stories.filter(inHeading).map(({ at }) => at));
  const speaks = (at) => fold(rows[at]?.querySelector(".speaker")?.textContent ?? "").includes(wanted);
  matches = [...places.keys()].filter((at) => foldedTexts[at].includes(wanted) || titled.has(at) || speaks(at));
}

function showMatches() {
  const wanted = query();
  byId("finder").classList.toggle("active", Boolean(wanted));
  byId("found").textContent = matches.length ? `${match + 1} of ${matches.length}` : "No match";
  if (!CSS.highlights) return;
  const marks = new Highlight();
  for (const at of matches.slice(Math.max(0, match - MOST_MARKED), match + MOST_MARKED)) {
    const node = rows[at]?.querySelector(".words").lastChild;
    const text = foldedTexts[at];
    for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + wanted.length)) {
      const ends = { startOffset: start, endOffset: start + wanted.length };
      marks.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
    }
  }
  CSS.highlights.set("match", marks);
}

function stepMatch(step) {
  if (matches.length) {
    match = (match + step + matches.length) % matches.length;
    showOutline(false);
    go(matches[match]);
  }
  showMatches();
}

byId("search").addEventListener("input", () => {
  findMatches();
  match = Math.max(0, matches.findIndex((at) => at >= cursor));
  stepMatch(0);
});

byId("search").addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Enter") stepMatch(event.shiftKey ? -1 : 1);
  if (event.key === "Escape") transcript.focus({ preventScroll: true });
});

on("edit", () => {
  findMatches();
  match = clamp(match, 0, matches.length - 1);
  showMatches();
});
