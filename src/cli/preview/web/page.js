/**
 * @typedef {{id: string, start: number, end: number}} Shot
 * @typedef {{version: string, name: string, fps: number, frames: number, first: number, shots: Shot[],
 *   sound: boolean, problems: string, failed: boolean}} Film
 */

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag) => HTMLElementTagNameMap[Tag]} */
const the = (tag) => document.getElementsByTagName(tag)[0];
const [audio, canvas, scrubber, button] = [the("audio"), the("canvas"), the("input"), the("button")];

/** @type {Film} */
let film = { version: "", name: "", fps: 1, frames: 0, first: 0, shots: [], sound: false, problems: "", failed: false };
let frame = 0;
let playing = false;
/** When frame 0 would have been shown, in milliseconds. It keeps the time when no sound does. */
let origin = 0;

const currentShot = () => film.shots.findLast((shot) => shot.start <= frame);

/** @param {number} to @param {boolean} [plays] */
function seek(to, plays = playing) {
  [frame, playing] = [Math.max(0, Math.min(to, film.frames - 1)), plays];
  const seconds = (frame + 0.01) / film.fps;
  origin = performance.now() - 1000 * seconds;
  audio.currentTime = seconds;
  if (playing && film.sound) audio.play().catch(() => {});
  else audio.pause();
  button.textContent = playing ? "Pause" : "Play";
}

/** Shows the frame that is due, and skips any that there is no time for. */
async function draw() {
  if (playing && film.frames) {
    if (!audio.paused && !audio.error) origin = performance.now() - 1000 * audio.currentTime;
    frame = Math.floor(((performance.now() - origin) / 1000) * film.fps);
    if (frame >= film.frames) seek(0);
  }
  const [shot, wanted, address] = [currentShot(), frame, `frames/${frame}.png?${film.version}`];
  if (!shot || canvas.dataset.shows === address) return;
  const picture = await createImageBitmap(await (await fetch(address)).blob());
  [canvas.width, canvas.height, canvas.dataset.shows] = [picture.width, picture.height, address];
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
  scrubber.valueAsNumber = frame;
  the("output").textContent = `${shot.id}   ${(wanted / film.fps).toFixed(2)} s   frame ${wanted}`;
  [...the("nav").children].forEach((marker, index) => marker.classList.toggle("current", film.shots[index] === shot));
}

/** @param {Shot} shot */
function marker(shot) {
  const element = Object.assign(document.createElement("button"), { textContent: shot.id, title: shot.id });
  element.style.left = `${(100 * shot.start) / film.frames}%`;
  element.style.width = `${(100 * (shot.end - shot.start)) / film.frames}%`;
  element.onclick = () => seek(shot.start);
  return element;
}

/** Takes any new version of the film, and stays at the same frame of the same shot. */
async function reload() {
  /** @type {Film} */
  const next = await (await fetch("film.json")).json();
  the("pre").textContent = next.problems;
  the("pre").classList.toggle("failed", next.failed);
  if (next.version === film.version) return;
  const was = currentShot();
  const now = next.shots.find((shot) => shot.id === was?.id);
  film = next;
  document.title = `${film.name} - pegbar`;
  scrubber.max = String(film.frames - 1);
  the("nav").replaceChildren(...film.shots.map(marker));
  if (film.sound) audio.src = `sound.wav?${film.version}`;
  seek(was && now ? Math.min(now.start + frame - was.start, now.end - 1) : was ? frame : film.first);
}

/** @type {Record<string, () => void>} */
const keys = {
  " ": () => seek(frame, !playing),
  ArrowLeft: () => seek(frame - 1, false),
  ArrowRight: () => seek(frame + 1, false),
  ArrowUp: () => seek(film.shots.findLast((shot) => shot.start < frame - (playing ? film.fps / 2 : 0))?.start ?? 0),
  ArrowDown: () => seek(film.shots.find((shot) => shot.start > frame)?.start ?? frame),
};
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
button.onclick = keys[" "];
scrubber.oninput = () => seek(scrubber.valueAsNumber);

const stopped = () => (the("pre").textContent = "The preview has stopped. Run pegbar preview --web again.");
const keepLoading = () => reload().catch(stopped).finally(() => setTimeout(keepLoading, 60));
// A frame may be asked for just as a reload removes it, and the next turn asks again.
const keepDrawing = () => draw().catch(() => {}).finally(() => requestAnimationFrame(keepDrawing));
keepLoading();
keepDrawing();
