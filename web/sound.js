// Plays what the player mixes, as pieces that follow each other without a gap.

/** That of the player's mixer. */
const RATE = 44100;
/** How much sound is kept queued, in samples. Less would leave gaps when a frame is late. */
const LEAD = 0.08 * RATE;

/** @type {AudioContext | undefined} */
let context;
/** The sample of the context's clock at which the queue ends. */
let queuedUntil = 0;

/** A browser allows sound only after a key or a touch, so call this on each. */
export function allowSound() {
  context ??= new AudioContext({ sampleRate: RATE });
  if (context.state !== "running") {
    context.resume();
  }
}

/** @returns {number} How many samples to mix now. */
export function soundWanted() {
  if (context?.state !== "running") {
    // Sounds that nobody hears must still end, or all would play at once later.
    return RATE / 60;
  }
  const now = Math.ceil(context.currentTime * RATE);
  if (queuedUntil < now) {
    queuedUntil = now + LEAD / 4;
  }
  return Math.max(0, Math.floor(now + LEAD - queuedUntil));
}

/** @param {Float32Array} samples Left and right in turn. */
export function queueSound(samples) {
  if (context?.state !== "running") {
    return;
  }
  const length = samples.length / 2;
  if (samples.some((sample) => sample !== 0)) {
    const buffer = context.createBuffer(2, length, RATE);
    for (const channel of [0, 1]) {
      const side = buffer.getChannelData(channel);
      for (let index = 0; index < length; index++) {
        side[index] = samples[2 * index + channel];
      }
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(queuedUntil / RATE);
  }
  queuedUntil += length;
}
