// Who speaks in a story as it now stands. The figures are those of `storyseg.speakers`.

const wordCounts = JSON.parse(byId("word-counts").textContent); // per sentence, if any has a speaker
const wordsOf = new Map(places.flatMap((place) => place.sentence ?? []).map((one, n) => [one, wordCounts[n]]));

/** The seconds that some sentences cover, where they may overlap or be out of order. */
function covered(sentences) {
  let [seconds, reached] = [0, -Infinity];
  for (const { start, end } of sentences.toSorted((one, other) => one.start - other.start)) {
    seconds += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return Number(seconds.toFixed(3));
}

function speakersOf(sentences) {
  const allTimed = sentences.every(({ start, end }) => start !== null && end !== null);
  const byName = new Map();
  for (const sentence of sentences.filter(({ speaker }) => speaker)) {
    if (!byName.has(sentence.speaker)) byName.set(sentence.speaker, []);
    byName.get(sentence.speaker).push(sentence);
  }
  const speakers = [...byName].map(([name, own]) => ({
    name,
    seconds: allTimed ? covered(own) : null,
    words: own.reduce((sum, sentence) => sum + wordsOf.get(sentence), 0),
  }));
  return speakers.sort((one, other) => other.seconds - one.seconds || other.words - one.words);
}
