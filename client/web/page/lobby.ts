// Gets the person into the world: decides when the join form and the notice show, and what they offer.

import type { Client, Problem } from "../sdk/index.js";
import { type Connection, failedToOpen } from "./connection.js";
import { byId, setText } from "./dom.js";
import { explain, explainRefusedChange, type Explanation } from "./explanations.js";
import { NAME_TOO_LONG, ORIGIN_REFUSED, STALLED } from "./explanations.js";
import { DEFAULT_NAME, firstIdentity, hasSpectatorRole, type Identity, nameFits } from "./identity.js";
import { rememberIdentity, takeTokenFromAddress } from "./identity.js";
import { JoinForm, type Permissions } from "./join_form.js";
import { visibleName } from "./names.js";
import { Notice } from "./notice.js";

export class Lobby implements Permissions {
  /** The identity of the current client. */
  private identity = firstIdentity();
  private explanation: Explanation | undefined;
  private watchingRefused = false;
  /** A token with which the page asked to play, and was made a spectator. */
  private watchOnlyToken: string | undefined;
  private everConnected = false;
  /** Whether the server answered HTTP after the last WebSocket that failed to open. */
  private answersHttp = false;

  private readonly form = new JoinForm(this, (identity) => this.join(identity));
  private readonly notice = new Notice(
    () => this.enter(),
    () => this.openForm(),
  );
  private readonly badge = byId("identity", HTMLButtonElement);
  private readonly watch = byId("to-watch", HTMLButtonElement);

  constructor(private readonly connection: Connection) {
    this.badge.addEventListener("click", () => this.openForm());
    this.watch.addEventListener("click", () => this.form.confirmWatching(this.identity));
    addEventListener("hashchange", () => {
      const token = takeTokenFromAddress();
      if (token === undefined) return;
      this.form.close();
      this.join({ ...this.identity, token });
    });
    connection.on("adopted", (identity) => {
      if (identity !== this.identity) rememberIdentity(identity);
      this.identity = identity;
    });
    connection.on("changed", ({ client }) => this.onChange(client));
    connection.on("refused", ({ identity, problem }) => this.ask(identity, explainRefusedChange(problem, identity)));
  }

  enter(): void {
    this.join(this.identity);
  }

  mayPlay(token: string): boolean {
    return !this.isReplay && token !== this.watchOnlyToken && !hasSpectatorRole(token);
  }

  mayWatch(): boolean {
    return !this.watchingRefused;
  }

  /** Updates the buttons at the top right. No event says that the world is a replay, so call this regularly. */
  refresh(): void {
    const { name, token, spectator } = this.identity;
    const world = this.connection.client?.world;
    const watching = world ? world.playerId === 0 : spectator;
    const spectatorLabel = this.mayPlay(token) ? "Join in" : "Change token";
    setText(this.badge, watching ? spectatorLabel : visibleName(name) || DEFAULT_NAME);
    this.badge.hidden = this.isReplay;
    this.watch.hidden = watching || !this.mayWatch();
  }

  private get isReplay(): boolean {
    return (this.connection.client?.world?.pace.recordingSeconds ?? 0) > 0;
  }

  private join(identity: Identity): void {
    if (nameFits(identity.name)) {
      this.connection.join(identity);
      return;
    }
    // Only a name from the address or from storage can be too long, since the form checks its own.
    this.identity = identity;
    setText(byId("state", HTMLElement), "Offline");
    this.show("closed", NAME_TOO_LONG);
    this.ask(identity, NAME_TOO_LONG);
  }

  private openForm(): void {
    this.form.open(this.identity, this.explanation?.remedy === "form" ? this.explanation : undefined);
  }

  private ask(identity: Identity, refusal: Explanation): void {
    if (refusal.field === "role") this.watchingRefused = true;
    this.form.open(identity, refusal);
  }

  private onChange(client: Client): void {
    const { state, problem, world } = client;
    if (state === "playing" && world && !this.identity.spectator) {
      this.watchOnlyToken = world.playerId === 0 ? this.identity.token : undefined;
    }
    this.everConnected ||= state === "playing" || (problem !== undefined && !failedToOpen(problem));
    this.report(client);
    if (problem && !this.everConnected) void this.checkHttp(client, problem);
    if (this.explanation?.remedy === "form") this.ask(this.identity, this.explanation);
  }

  private report({ state, stalled, problem, world }: Client): void {
    if (state === "playing" && stalled) this.show("stalled", STALLED);
    else if (problem && !this.everConnected && this.answersHttp) this.show(state, ORIGIN_REFUSED);
    else this.show(state, problem && explain(problem, this.identity, world !== undefined));
  }

  private show(state: string, explanation: Explanation | undefined): void {
    document.body.dataset.state = state;
    this.explanation = explanation;
    this.notice.show(explanation);
    this.refresh();
  }

  /** A browser hides the status with which a WebSocket was refused, so a refusal looks like a server that is down. */
  private async checkHttp(client: Client, problem: Problem): Promise<void> {
    const response = await fetch("healthz", { cache: "no-store" }).catch(() => undefined);
    if (client.problem !== problem) return;
    this.answersHttp = response?.ok ?? false;
    this.report(client);
  }
}
