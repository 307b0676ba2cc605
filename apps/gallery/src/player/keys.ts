import type { Playback } from './playback.ts';

const SEEK_SECONDS: Record<string, number> = { arrowleft: -5, arrowright: 5, j: -10, l: 10 };
const VOLUME_STEPS: Record<string, number> = { arrowup: 0.1, arrowdown: -0.1 };

export interface Neighbours {
  previous: () => void;
  next: () => void;
}

/** Applies a key to the player. False if the key means nothing there. */
export function applyKey(key: string, playback: Playback, neighbours: Neighbours): boolean {
  const { media } = playback;
  const [seconds, step] = [SEEK_SECONDS[key], VOLUME_STEPS[key]];
  if (seconds) playback.seek(media.currentTime + seconds);
  else if (step) media.volume = Math.min(1, Math.max(0, Math.round((media.volume + step) * 100) / 100));
  else if (/^\d$/.test(key)) playback.seek((media.duration * Number(key)) / 10);
  else if ((key === ' ' || key === 'k') && media.paused) playback.play();
  else if (key === ' ' || key === 'k') media.pause();
  else if (key === 'm') media.muted = !media.muted;
  else if (key === 'f') void (document.fullscreenElement ? document.exitFullscreen() : media.requestFullscreen());
  else if (key === 'n') neighbours.next();
  else if (key === 'p') neighbours.previous();
  else return false;
  return true;
}

/** A focused button takes the space bar, and the browser's own controls take the arrows too. */
export function belongsToTarget({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey) return true;
  if (target instanceof HTMLMediaElement) return key === ' ' || key.startsWith('Arrow');
  return key === ' ' && target instanceof HTMLButtonElement;
}
