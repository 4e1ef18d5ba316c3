// The sheet alone, for a tablet. It has no link to the arm, so a stray touch moves nothing.

document.body.onclick = () => {
  document.getElementById("advice").hidden = true;
  // Either may be missing or refused, and the sheet serves all the same.
  Promise.allSettled([document.documentElement.requestFullscreen?.(), navigator.wakeLock?.request("screen")]);
};
