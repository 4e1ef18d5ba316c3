// The WebSocket to `so101 live`. What may be sent is in commands.py.

const RETRY_MS = 2000;
const SILENCE_MS = 4000; // A pulled cable closes nothing. The server gives a tab up after 3 s.

export class Link {
  /** `on` has setting, state, picture, refusal and lost. */
  constructor(on) {
    this.on = on;
    this.connect();
  }

  /** A command given while the link is down is dropped: it must not move the arm later. */
  send(command) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(command));
  }

  connect() {
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => this.receive(data);
    this.socket.onclose = ({ reason }) => this.lose(reason);
  }

  lose(reason) {
    clearTimeout(this.watch);
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.on.lost(reason);
    setTimeout(() => this.connect(), RETRY_MS);
  }

  receive(data) {
    if (data instanceof ArrayBuffer) {
      this.on.picture(new Uint8Array(data)[0], new Blob([data.slice(1)], { type: "image/jpeg" }));
      return;
    }
    const [[kind, content]] = Object.entries(JSON.parse(data));
    this.on[kind](content);
    if (kind === "state") this.send({ do: "seen" });
    clearTimeout(this.watch);
    this.watch = setTimeout(() => this.lose(""), SILENCE_MS);
  }
}

/** What the server offers under this name. It throws an Error with the server's own words. */
export async function download(name, query = {}) {
  const reply = await fetch(`${name}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error("The page's server does not answer. Start so101 live again.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.headers.get("Content-Type") === "application/json" ? reply.json() : reply.blob();
}
