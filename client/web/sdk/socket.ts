// Finds and opens a server's WebSocket, in a browser or in Node.

import NodeWebSocket from "ws";
import { PLAY_PATH, SUBPROTOCOL } from "./protocol.js";

export interface SocketHandlers {
  opened(): void;
  received(bytes: Uint8Array): void;
  /** `cause` is empty if the platform gives none, as in a browser. */
  closed(cause: string): void;
}

export interface Socket {
  send(bytes: Uint8Array): void;
  /** No handler is called after this. */
  close(): void;
}

/** From `HOST:PORT`, or a ws, wss, http or https URL, which may have the path under which a proxy serves Drover. */
export function playUrl(address: string | URL): string {
  const text = String(address).trim();
  let url: URL | undefined;
  try {
    url = new URL(text.includes("://") ? text.replace(/^http/i, "ws") : `ws://${text}`);
  } catch {
    // reported below
  }
  if (url?.protocol !== "ws:" && url?.protocol !== "wss:") {
    throw new TypeError(`"${text}" is not a server's address; give HOST:PORT, or a ws:// or wss:// URL`);
  }
  const folder = url.pathname.replace(new RegExp(`(/${PLAY_PATH})?/?$`), "");
  return `${url.protocol}//${url.host}${folder}/${PLAY_PATH}${url.search}`;
}

export function openSocket(url: string, handlers: SocketHandlers): Socket {
  // Node has no WebSocket of its own before version 22. For a browser, bundlers replace "ws" with a stub.
  const Implementation = "WebSocket" in globalThis ? WebSocket : (NodeWebSocket as unknown as typeof WebSocket);
  const socket = new Implementation(url, SUBPROTOCOL);
  let cause = "";
  socket.binaryType = "arraybuffer";
  socket.onopen = () => handlers.opened();
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => handlers.received(new Uint8Array(data));
  socket.onerror = (event) => (cause = "message" in event ? String(event.message) : "");
  socket.onclose = () => handlers.closed(cause);
  return {
    send(bytes) {
      if (socket.readyState === socket.OPEN) socket.send(bytes);
    },
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}
