// Typed events, alike in browsers and Node.

export type Listener<Payload> = (payload: Payload) => void;

export class Emitter<Events> {
  private readonly listeners: { [Name in keyof Events]?: readonly Listener<Events[Name]>[] } = {};

  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    this.listeners[name] = [...(this.listeners[name] ?? []), listener];
    return () => {
      this.listeners[name] = this.listeners[name]?.filter((other) => other !== listener);
    };
  }

  protected emit<Name extends keyof Events>(name: Name, payload: Events[Name]): void {
    for (const listener of this.listeners[name] ?? []) listener(payload);
  }
}
