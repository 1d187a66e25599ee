// The cursor, and the recording that plays from it.

const media = byId("media");
let cursor = 0; // the current place
let playhead = places[0].x;
let mediaName = ""; // of the file being played

const canPlay = () => media.readyState >= media.HAVE_METADATA;

/** Where the timeline ends. A last chapter with no end lasts as long as the recording. */
function fullExtent() {
  if (!openEnded) return Math.max(extent, 1);
  const lastStart = places[stories.at(-1).at].x;
  return Math.max(Number.isFinite(media.duration) ? media.duration : 0, lastStart * 1.05 + 30);
}

function seek(at, x = places[at].x) {
  cursor = at;
  playhead = x;
  if (canPlay()) media.currentTime = x;
  tell("cursor");
}

function togglePlay() {
  if (!timed) return;
  if (!canPlay()) byId("file").click();
  else if (media.paused) media.play().catch(() => {}); // a failure also raises the "error" event
  else media.pause();
}

function openFile(file) {
  if (!file || !timed) return;
  URL.revokeObjectURL(media.src);
  mediaName = file.name;
  media.src = URL.createObjectURL(file);
}

function showPlayer(trouble = "") {
  byId("play").classList.toggle("on", !media.paused && !trouble);
  byId("trouble").textContent = trouble;
  byId("choose").textContent = canPlay() ? mediaName : "Choose recording…";
  byId("speed").hidden = !canPlay();
  media.hidden = !media.videoWidth;
}

media.addEventListener("loadedmetadata", () => {
  showPlayer();
  seek(cursor, playhead);
});
media.addEventListener("error", () => {
  const chosen = media.src.startsWith("blob:");
  showPlayer(chosen ? `This browser cannot play ${mediaName}` : `Cannot find or play ${mediaName}`);
});
for (const event of ["play", "pause", "emptied"]) media.addEventListener(event, () => showPlayer());
media.addEventListener("timeupdate", () => {
  if (media.paused || media.seeking) return;
  playhead = media.currentTime;
  cursor = placeAt(playhead + 0.01); // browsers round the time that they are given
  tell("cursor");
});

byId("speed").addEventListener("change", (event) => {
  media.playbackRate = media.defaultPlaybackRate = Number(event.target.value);
});
byId("file").addEventListener("change", (event) => openFile(event.target.files[0]));
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});

on("cursor", () => (byId("clock").textContent = clock(playhead)));
byId("player").hidden = !timed;

// Each part of the path is escaped, so that it can only ever name a file near the page.
if (timed && result.media && location.protocol === "file:") {
  const parts = result.media.split("/");
  mediaName = parts.at(-1);
  media.src = `./${parts.map(encodeURIComponent).join("/")}`;
}
