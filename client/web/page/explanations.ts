// What a player is told about a problem. The server's own details are for developers, so the page words them by reason.

import { GoodbyeReason, type Problem } from "../sdk/index.js";
import type { Identity } from "./identity.js";

/** The part of the join form that has to change before another try can succeed. */
export type Field = "name" | "token" | "role";

export interface Explanation {
  readonly headline: string;
  readonly detail: string;
  /** What the person can do. Unset where the page tries again by itself. */
  readonly remedy?: "join again" | "reload" | "form";
  readonly field?: Field;
}

const refusal = (field: Field, detail: string): Explanation => ({ headline: "Refused", detail, remedy: "form", field });

export const NAME_TOO_LONG = refusal("name", "That name is too long. Choose a shorter one.");

export const STALLED: Explanation = {
  headline: "Connection problem",
  detail: "The server is not answering. Trying to reach it…",
};

export const ORIGIN_REFUSED: Explanation = {
  headline: "The server refuses this page",
  detail:
    `The server is up, but takes no players from this page's address. Its operator should add ${location.origin} ` +
    "to --allowed-origins, or have the proxy in front of it pass WebSockets.",
};

/** `joined` is whether the client that has the problem was ever welcomed. */
export function explain({ reason, detail }: Problem, identity: Identity, joined: boolean): Explanation {
  const trying = joined ? "Reconnecting…" : "Connecting…";
  switch (reason) {
    case undefined:
      return { headline: trying, detail: joined ? "The connection was lost." : "The server cannot be reached." };
    case GoodbyeReason.SHUTTING_DOWN:
      return { headline: trying, detail: "The server is shutting down." };
    case GoodbyeReason.SERVER_FULL:
      return { headline: "The server is full", detail: "You will join as soon as there is room." };
    case GoodbyeReason.OVERLOADED:
      return { headline: "The server is busy", detail: "You will join as soon as it has caught up." };
    case GoodbyeReason.KICKED:
      // An admin wrote this detail for the player.
      return { headline: "You were kicked", detail, remedy: "join again" };
    case GoodbyeReason.REPLACED:
      return {
        headline: "You joined from elsewhere",
        detail: "Your game is open in another tab or on another device.",
        remedy: "join again",
      };
    case GoodbyeReason.UNAUTHORIZED:
      return refusal("token", tokenFault(identity.token, detail));
    case GoodbyeReason.NOT_OFFERED:
      if (identity.spectator) return refusal("role", "This server does not allow watching.");
      return refusal("token", "You could only watch here, and this server does not allow watching.");
    case GoodbyeReason.WRONG_VERSION:
      return { headline: "This page is out of date", detail: "Reload it to get the new version.", remedy: "reload" };
    case GoodbyeReason.MESSAGE_TOO_LARGE:
    case GoodbyeReason.BAD_MESSAGE:
      // The page has checked the name, so the token is the only part of a Hello that can be too large.
      if (!joined && identity.token) return refusal("token", "That join token is too long. Check what you pasted.");
      return { headline: "Disconnected", detail: "The server did not understand this page.", remedy: "reload" };
    default:
      return { headline: trying, detail: "The connection was too slow or too uneven." };
  }
}

/** Explains why a change of name, token or role did not happen, to a person whose game goes on. */
export function explainRefusedChange(problem: Problem, identity: Identity): Explanation {
  const explanation = explain(problem, identity, false);
  if (explanation.remedy) return explanation;
  const waits = problem.reason === GoodbyeReason.SERVER_FULL || problem.reason === GoodbyeReason.OVERLOADED;
  return { ...explanation, detail: `${waits ? `${explanation.headline}.` : explanation.detail} Try again later.` };
}

function tokenFault(token: string, serverDetail: string): string {
  if (token === "") return "This game needs a join token. Paste yours here.";
  if (serverDetail.includes("has expired")) return "That join token has expired. Ask for a new one.";
  if (serverDetail.includes("not valid yet")) return "That join token is not valid yet. Try again later.";
  return "That join token does not work here. Check that you pasted all of it.";
}
