// Every sound is made here from oscillators and noise.

export type Sound = "dice" | "success" | "failure" | "critical" | "fumble" | "ware";

/** Seconds from the start, and for how long. */
interface Note {
  at: number;
  lasts: number;
  level: number;
}

/** A quick rise and a long fall, so that nothing clicks. */
function envelope(out: AudioNode, { at, lasts, level }: Note): GainNode {
  const gain = new GainNode(out.context, { gain: 0 });
  const start = out.context.currentTime + at;
  gain.gain.setValueAtTime(0, start);
  gain.gain.linearRampToValueAtTime(level, start + Math.min(0.012, lasts / 20));
  gain.gain.exponentialRampToValueAtTime(level / 300, start + lasts);
  gain.connect(out);
  return gain;
}

/** `pitch` and `bend` are in semitones, from middle C and from the pitch. */
function tone(out: AudioNode, type: OscillatorType, pitch: number, note: Note, bend = 0): void {
  const source = new OscillatorNode(out.context, { type, frequency: 261.63 * 2 ** (pitch / 12) });
  const start = out.context.currentTime + note.at;
  source.detune.setValueAtTime(0, start);
  source.detune.linearRampToValueAtTime(bend * 100, start + note.lasts);
  source.connect(envelope(out, note));
  source.start(start);
  source.stop(start + note.lasts);
}

function bell(out: AudioNode, pitch: number, note: Note): void {
  tone(out, "sine", pitch, note);
  tone(out, "sine", pitch + 19, { ...note, lasts: note.lasts / 3, level: note.level / 4 });
}

function filtered(out: AudioNode, options: BiquadFilterOptions): AudioNode {
  const filter = new BiquadFilterNode(out.context, options);
  filter.connect(out);
  return filter;
}

/** Three dice, whose bounces come ever sooner and softer. */
function clatter(out: AudioNode, seconds: number): void {
  const { context } = out;
  const buffer = context.createBuffer(1, context.sampleRate / 10, context.sampleRate);
  buffer.getChannelData(0).set(Array.from({ length: buffer.length }, () => Math.random() * 2 - 1));
  for (const frequency of [1900, 2600, 3400]) {
    const ring = filtered(out, { type: "bandpass", frequency, Q: 5 });
    const end = seconds * (0.7 + Math.random() * 0.2);
    for (let left = 0.95 - Math.random() * 0.15; left > 0.02; left *= 0.6 + Math.random() * 0.15) {
      const [at, force] = [end * (1 - left), Math.sqrt(left)];
      const noise = new AudioBufferSourceNode(context, { buffer });
      noise.connect(envelope(ring, { at, lasts: 0.06, level: force }));
      noise.start(context.currentTime + at);
      tone(out, "sine", -5 + Math.random() * 4, { at, lasts: 0.07, level: 0.1 * force }, -5);
    }
  }
}

const SOUNDS: Record<Sound, (out: AudioNode, seconds: number) => void> = {
  dice: clatter,
  success(out) {
    bell(out, 12, { at: 0, lasts: 0.5, level: 0.4 });
    bell(out, 19, { at: 0.12, lasts: 0.9, level: 0.4 });
  },
  failure(out) {
    tone(out, "triangle", -2, { at: 0, lasts: 0.45, level: 0.55 });
    tone(out, "triangle", -8, { at: 0.18, lasts: 0.9, level: 0.55 });
  },
  critical(out) {
    const brass = filtered(out, { frequency: 2800 });
    for (const [step, pitch] of [7, 12, 16].entries()) {
      tone(brass, "sawtooth", pitch, { at: step * 0.09, lasts: 0.35, level: 0.25 });
    }
    for (const pitch of [0, 12, 16, 19]) {
      tone(brass, "sawtooth", pitch, { at: 0.3, lasts: 1.6, level: 0.16 });
    }
    for (const [step, pitch] of [24, 28, 31, 36].entries()) {
      bell(out, pitch, { at: 0.36 + step * 0.08, lasts: 1, level: 0.1 });
    }
  },
  fumble(out) {
    const muted = filtered(out, { frequency: 800, Q: 6 });
    tone(out, "sine", -22, { at: 0, lasts: 0.4, level: 0.35 }, -12);
    for (const step of [0, 1, 2]) {
      tone(muted, "sawtooth", -5 - step, { at: step * 0.22, lasts: 0.5, level: 0.35 }, -1);
    }
    tone(muted, "sawtooth", -8, { at: 0.66, lasts: 1.3, level: 0.4 }, -7);
  },
  ware(out) {
    for (const [step, pitch] of [28, 24, 28].entries()) {
      bell(out, pitch, { at: step * 0.1, lasts: 1.1, level: 0.22 });
    }
  },
};

/** No sound but the dice's lasts longer. */
const LONGEST_SECONDS = 2;

/** `volume` is from 0 to 100, and `seconds` is how long dice roll. */
export function play(sound: Sound, volume: number, seconds = 0): void {
  if (!volume) return;
  // A context for each sound, so that nothing runs between them, and a browser that blocks sound
  // saves none up for later.
  const context = new AudioContext();
  const out = new GainNode(context, { gain: (volume / 100) ** 2 });
  out.connect(context.destination);
  SOUNDS[sound](out, seconds);
  setTimeout(() => context.close(), (Math.max(seconds, LONGEST_SECONDS) + 0.5) * 1000);
}
