// Plays the recording from short clips of frames, each with the exact time that the case knows it by.

import { clamp } from "./dom.js";
import { casePath, request } from "./server.js";
import { state, toast, update } from "./state.js";

const CLIPS_KEPT = 60;
const CLIPS_AHEAD = 3;
const ROUNDING_S = 0.0006; // a case's times are rounded to the millisecond

export const player = { time: 0, playing: false, speed: 1, picture: null, shownAt: null, waiting: false };

const clips = new Map();
let fetching = false;
let decoding = false;
let stepping = Promise.resolve();

const clipNumber = (time) => Math.floor((time + ROUNDING_S) / state.case.clip_s);
const frameAt = (frames, time) => frames.findLast((frame) => frame.time <= time + ROUNDING_S) ?? frames[0];

async function clip(number) {
  if (!clips.has(number)) {
    const bytes = new Uint8Array(await (await request(`${casePath}/clips/${number}`)).arrayBuffer());
    let at = bytes.indexOf(10) + 1;
    const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
    clips.set(
      number,
      index.map(([time, length]) => ({ time, bytes: bytes.subarray(at, (at += length)) })),
    );
    if (clips.size > CLIPS_KEPT) clips.delete(clips.keys().next().value);
  }
  return clips.get(number);
}

/** One clip at a time, so that scrubbing never leaves a queue of clips that nobody wants any more. */
async function fetchAhead() {
  const first = clipNumber(player.time);
  const last = Math.min(first + (player.playing ? CLIPS_AHEAD : 1), clipNumber(state.case.duration_s));
  let number = first;
  while (clips.has(number)) number++;
  if (fetching || number > last) return;
  fetching = true;
  try {
    await clip(number);
  } catch (error) {
    pause();
    return toast(error.message, "error");
  } finally {
    fetching = false;
  }
  show();
}

async function show() {
  if (state.case.no_video) return;
  fetchAhead();
  const frames = clips.get(clipNumber(player.time));
  const frame = frames && frameAt(frames, player.time);
  player.waiting = !frames;
  update();
  if (!frame || decoding || frame.time === player.shownAt) return;
  decoding = true;
  const picture = await createImageBitmap(new Blob([frame.bytes])).finally(() => (decoding = false));
  player.picture?.close();
  Object.assign(player, { picture, shownAt: frame.time });
  show();
}

export function seek(time) {
  player.time = clamp(time, 0, state.case.duration_s);
  update();
  show();
}

export function pause() {
  player.playing = false;
  update();
}

/** `passing` is told each new time. At `until` it stops, and goes back to `home` if there is one. */
export function play({ until = state.case.duration_s, home, passing }) {
  const run = (player.playing = {});
  let last = null;
  requestAnimationFrame(function tick(now) {
    if (player.playing !== run) return;
    if (last && !player.waiting) seek(player.time + (Math.min(now - last, 100) / 1000) * player.speed);
    last = now;
    passing?.(player.time);
    if (player.time < Math.min(until, state.case.duration_s)) return requestAnimationFrame(tick);
    pause();
    if (home != null) seek(home);
  });
  update();
  show();
}

export function stepFrame(way) {
  pause();
  if (state.case.no_video) return seek(player.time + way / 30);
  const step = async () => {
    const number = clipNumber(player.time);
    const now = frameAt(await clip(number), player.time).time;
    if (way < 0) {
      const earlier = Math.max(now - 3 * ROUNDING_S, 0);
      return seek(frameAt(await clip(clipNumber(earlier)), earlier).time);
    }
    for (let later = number; later <= clipNumber(state.case.duration_s); later++) {
      const next = (await clip(later)).find((frame) => frame.time > now);
      if (next) return seek(next.time);
    }
  };
  return (stepping = stepping.catch(() => {}).then(step));
}
