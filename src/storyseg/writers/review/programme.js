// What never changes: the result as it came, and the places where a story may start.
//
// A place is a sentence or, in a story that has none, a second. Its `x` is where it lies on the
// timeline: seconds if the result is timed, and characters if not. `at` is always a place's index.

const MOST_BLANKS = 50_000; // a longer programme has a place every few seconds
const OPEN_END = 12 * 3600; // seconds allowed to a last chapter whose end is unknown
const LEAST_OFFERED = 0.03;

const result = JSON.parse(byId("result").textContent);
const timed = result.stories.every((story) => story.start !== null);
const lastStory = result.stories.at(-1);
const openEnded = timed && !lastStory.sentences.length && !(lastStory.end > lastStory.start);

function blanksEnd(story, id) {
  if (openEnded && story === lastStory) return story.start + OPEN_END;
  return story.sentences.length ? story.start : (story.end ?? result.stories[id + 1]?.start ?? null);
}

const blankSeconds = result.stories.map((story, id) => Math.max(0, blanksEnd(story, id) - story.start));
const blankStep = Math.max(1, Math.ceil(blankSeconds.reduce((sum, seconds) => sum + seconds) / MOST_BLANKS));

function blanks(start, end) {
  const starts = [start];
  for (let time = Math.round(start) + blankStep; time <= end - 0.5; time += blankStep) starts.push(time);
  return starts.map((time, index) => ({ start: time, end: starts[index + 1] ?? end }));
}

const places = [];
let extent = 0; // where the timeline ends
const original = result.stories.map((story, id) => {
  const at = places.length;
  const own = story.sentences.length
    ? story.sentences.map((sentence) => ({ start: sentence.start, end: sentence.end, sentence }))
    : blanks(story.start, blanksEnd(story, id));
  // Times that are missing or out of order are held within their story, so that `x` never falls.
  const latest = Math.max(story.start, result.stories[id + 1]?.start ?? Infinity);
  let time = story.start;
  for (const place of own) {
    if (place !== own[0]) time = clamp(place.start ?? time, time, latest);
    place.x = timed ? time : extent;
    extent = timed ? time : extent + (place.sentence?.text.length ?? 1);
    places.push(place);
  }
  return { id, at, title: story.title, kind: story.kind };
});
const originalAt = new Map(original.map((story) => [story.at, story]));
if (timed) extent = openEnded ? lastStory.start : Math.max(extent, lastStory.end ?? 0);

const hasWords = places.some((place) => place.sentence);
const hasCurve = places.some((place) => place.sentence?.probability != null);
const probabilityAt = (at) => places[at]?.sentence?.probability ?? 0;
const placeAt = (x) => lastUpTo(places, x, (place) => place.x);

function nearestPlace(x) {
  const at = placeAt(x);
  return places[at + 1]?.x - x < x - places[at].x ? at + 1 : at;
}

/** The first words at a place, to stand for a title. */
function openingWords(at) {
  const letters = [...(places[at].sentence?.text.split(" ").slice(0, 7).join(" ") ?? "")];
  return letters.slice(0, 48).join("").replace(/[\s.,;:，。、]+$/, "") || "Untitled";
}

const peakRadius = clamp(Math.round(places.length / original.length / 6), 1, 8); // a sixth of a story

function isPeak(at) {
  const here = probabilityAt(at);
  for (let step = 1; step <= peakRadius; step++) {
    if (probabilityAt(at - step) >= here || probabilityAt(at + step) > here) return false;
  }
  return true;
}

/** The highest peaks of the curve that start no story, likeliest first. */
const unchosen = [...places.keys()]
  .filter((at) => probabilityAt(at) >= LEAST_OFFERED && !originalAt.has(at) && isPeak(at))
  .sort((one, other) => probabilityAt(other) - probabilityAt(one))
  .slice(0, clamp(Math.ceil(original.length / 3), 5, 100));
