// Numbers and names, as people read them.

export const degrees = (radians) => (radians * 180) / Math.PI;
export const signed = (value, digits = 0) => (Number(value.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");
export const spoken = (name) => name.replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const lasting = (seconds) => (seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);

/** Why a job that picks by itself cannot run with these cameras; empty if it can. */
export function lackOfCameras(arm, job) {
  const missing = ["wrist", "fixed"].filter((role) => arm && !arm.cameras.some((camera) => camera.role === role));
  if (!missing.length) return "";
  return `${job} needs a wrist camera and a fixed one, and this arm has no ${missing.join(" and no ")} camera. Plug one in, and set the arm up again.`;
}

export const JOINED = "This needs the arm to itself, and the page has joined a graph that it did not start. End that graph, and run so101 live with --port or --sim.";
