// The side lists: every story, and the likeliest starts that were not chosen.

function fillEntry(entry, at, name) {
  entry.querySelector(".name").textContent = name;
  entry.querySelector(".when").textContent = timed ? clock(places[at].x) : "";
}

const entries = mirror("entry", (entry, index) => {
  const { id, at, title } = stories[index];
  fillEntry(entry, at, result.stories[id]?.toc === false ? `${title} (not listed)`.trim() : title);
  if (entry.isConnected) return;
  if (index) entries.nodeOf(stories[index - 1]).after(entry);
  else byId("stories").prepend(entry);
});

function offerEntry(at) {
  const entry = fromTemplate("entry");
  entry.dataset.at = at;
  entry.querySelector(".number").textContent = percent(probabilityAt(at));
  fillEntry(entry, at, places[at].sentence.text);
  return entry;
}

let currentEntry = null;

function markEntry() {
  const entry = entries.nodeOf(stories[storyAt(cursor)]);
  if (entry === currentEntry) return;
  currentEntry?.removeAttribute("aria-current");
  currentEntry = entry;
  entry.setAttribute("aria-current", "true");
  entry.scrollIntoView({ block: "nearest" });
}

/** On a narrow screen, show the lists in place of the transcript, or hide them again. */
function showOutline(open) {
  document.body.classList.toggle("outline", open);
  byId("show-outline").setAttribute("aria-expanded", open);
}

on("cursor", markEntry);
on("edit", () => {
  entries.update(stories);
  byId("offers").replaceChildren(...offers().map(offerEntry));
  byId("offered").hidden = !byId("offers").childElementCount;
  markEntry();
});
