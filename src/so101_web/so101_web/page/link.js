// The WebSocket to `so101 live`. What may be sent is in commands.py.

const RETRY_MS = 2000;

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
    this.socket.onclose = ({ reason }) => {
      this.on.lost(reason);
      setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  receive(data) {
    if (data instanceof ArrayBuffer) {
      this.on.picture(new Uint8Array(data)[0], new Blob([data.slice(1)], { type: "image/jpeg" }));
      return;
    }
    const [[kind, content]] = Object.entries(JSON.parse(data));
    this.on[kind](content);
    if (kind === "state") this.send({ do: "seen" });
  }
}
