// The sentences, one a row. They are built once, in blocks that the browser lays out only when
// they come into view; an edit only moves the headings between them.

const BLOCK = 40; // places
const ROW_HEIGHT = 44; // pixels, a guess that stands until a block is first seen

const transcript = byId("transcript");
const blocks = [];
const rows = places.map(({ sentence, x }, at) => {
  if (at % BLOCK === 0) blocks.push(element("div", "block"));
  if (!sentence) return null;
  const row = element("div", "row");
  const words = element("p", "words", sentence.text);
  words.dir = "auto";
  row.dataset.at = at;
  row.append(element("span", "when", timed ? clock(x) : ""), words);
  if (sentence.speaker && sentence.speaker !== places[at - 1]?.sentence?.speaker) {
    words.prepend(element("bdi", "speaker", sentence.speaker));
  }
  blocks.at(-1).append(row);
  return row;
});
for (const block of blocks) {
  if (block.childElementCount) {
    block.classList.add("lazy");
    block.style.containIntrinsicBlockSize = `auto ${block.childElementCount * ROW_HEIGHT}px`;
  }
  transcript.append(block);
}
transcript.classList.toggle("hours", timed && extent >= 3600);
byId("wordless").hidden = hasWords || !timed;

/** Put a heading or an offer just before its place. */
function insertAt(node, at) {
  const block = blocks[Math.floor(at / BLOCK)];
  const next = [...block.children].find((child) => child !== node && Number(child.dataset.at) >= at);
  if (node.parentNode !== block || node.nextElementSibling !== (next ?? null)) {
    block.insertBefore(node, next ?? null);
  }
}

function isInView(node) {
  const [box, frame] = [node.getBoundingClientRect(), transcript.getBoundingClientRect()];
  return box.bottom > frame.top && box.top < frame.bottom;
}

function splitButton() {
  const button = element("button", "split", "Start a story here");
  button.dataset.do = "add";
  return button;
}

// Two buttons serve all the rows: one goes with the pointer, and one with the cursor.
const [pointerSplit, cursorSplit] = [splitButton(), splitButton()];
let currentRow = null;

function lend(button, row) {
  if (!row || startsStory(Number(row.dataset.at))) button.remove();
  else if (button.parentNode !== row) row.append(button);
}

transcript.addEventListener("pointerover", (event) => {
  if (event.pointerType === "mouse") lend(pointerSplit, event.target.closest(".row"));
});
transcript.addEventListener("pointerleave", () => pointerSplit.remove());

const offerLines = new Map();

function showOffers() {
  const open = new Set(offers());
  for (const at of unchosen) {
    if (!offerLines.has(at)) {
      const line = element("div", "offer");
      line.dataset.at = at;
      line.append(element("span", "", `${percent(probabilityAt(at))} likely`), splitButton());
      offerLines.set(at, line);
    }
    if (open.has(at)) insertAt(offerLines.get(at), at);
    else offerLines.get(at).remove();
  }
}

on("edit", () => {
  showOffers();
  pointerSplit.remove();
  lend(cursorSplit, currentRow);
});

on("cursor", () => {
  const row = rows[cursor];
  if (row === currentRow) return;
  const writing = transcript.querySelector(".heading :is(textarea, input, select):focus");
  const follow = !media.paused && !writing && currentRow && isInView(currentRow);
  currentRow?.classList.remove("current");
  currentRow = row;
  row?.classList.add("current");
  lend(cursorSplit, row);
  if (follow) row?.scrollIntoView({ block: "nearest" });
});
