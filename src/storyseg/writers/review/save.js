// The edited stories as a JSON result, and its download.

let saved = original; // the stories of the latest download

function endOf(index) {
  const stop = stopOf(index);
  const following = stop === places.length ? original.length : originalAt.get(stop)?.id;
  const { x: start } = places[stories[index].at];
  const end =
    following === undefined
      ? places.slice(stories[index].at, stop).reduce((latest, place) => Math.max(latest, place.end), 0)
      : result.stories[following - 1].end;
  return end === null ? null : Math.max(start, end);
}

/** The fields of a story that a person has set, here or before. */
function editedFields(index) {
  const { id, at, title, kind } = stories[index];
  const former = original[id];
  const changed = {
    title: title !== (former ? former.title : openingWords(at)),
    kind: kind !== (former?.kind ?? "story"),
    start: at !== former?.at,
    end: !former || stopOf(index) !== (original[id + 1]?.at ?? places.length),
  };
  const earlier = result.stories[id]?.edited ?? [];
  return [...new Set([...earlier, ...Object.keys(changed).filter((field) => changed[field])])];
}

/** A story as a result has it. What the model said is kept only where it still holds. */
function describe(index) {
  const { id, at, title, kind } = stories[index];
  const sentences = places.slice(at, stopOf(index)).flatMap((place) => place.sentence ?? []);
  const untouched = original[id]?.at === at && original[id + 1]?.at === stories[index + 1]?.at;
  const text = untouched ? "" : sentences.map((sentence) => sentence.text.toLowerCase()).join(" ");
  const keywords = result.stories[id]?.keywords ?? [];
  const spans = sentences.map((sentence) => sentence.span).filter(Boolean);
  return {
    ...result.stories[id],
    title,
    kind,
    keywords: keywords.filter((keyword) => untouched || text.includes(keyword.toLowerCase())),
    start: timed ? places[at].x : null,
    end: timed ? endOf(index) : null,
    confidence: result.stories[originalAt.get(at)?.id]?.confidence ?? null,
    span: spans.length ? [spans[0][0], spans.at(-1)[1]] : null,
    edited: editedFields(index),
    sentences,
  };
}

function save() {
  const edited = { ...result, edited: true, stories: stories.map((_, index) => describe(index)) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(edited), "\n"], { type: "application/json" }));
  link.download = `${result.source.replace(/\.\w{1,8}$/, "") || "stories"}.edited.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  saved = stories;
  tell("edit");
}

function status() {
  if (same(stories, saved)) return saved === original ? "" : "Saved";
  return kept ? "Edits are kept in this browser" : "This browser cannot keep edits: save before you leave";
}

on("edit", () => {
  const length = timed && !openEnded ? clock(extent) : "";
  const facts = [counted(stories.length, "story", "stories"), length, result.model && `model ${result.model}`];
  byId("summary").textContent = facts.filter(Boolean).join(" · ");
  byId("status").textContent = status();
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("revert").hidden = same(stories, original);
});

addEventListener("beforeunload", (event) => {
  if (!kept && !same(stories, saved)) event.preventDefault();
});
