class_name DroverProblem
extends RefCounted
## Why a connection ended, or could not be made.

## The reasons that a server gives, in the protocol's order.
enum Reason {
	NONE, ## The server gave none: the link failed.
	SHUTTING_DOWN, ## The server is stopping.
	WRONG_VERSION, ## The server speaks another version of the protocol.
	BAD_MESSAGE, ## The client sent what the protocol does not allow.
	MESSAGE_TOO_LARGE, ## A message passed the server's limit, or the client's.
	TOO_MANY_MESSAGES, ## The client passed the rate limit.
	TIMED_OUT, ## The client did not answer in time.
	SERVER_FULL, ## The server has no room.
	TOO_SLOW, ## The client is not reading its messages.
	REPLACED, ## The same player has joined from elsewhere.
	NOT_OFFERED, ## The server admits no spectators.
	UNAUTHORIZED, ## A token is missing, wrong or expired.
	KICKED, ## By an admin or the rules, which may also refuse a join this way.
	OVERLOADED, ## The server has no time for another client.
}

const _FINAL_REASONS: Array[Reason] = [
	Reason.WRONG_VERSION,
	Reason.BAD_MESSAGE,
	Reason.MESSAGE_TOO_LARGE,
	Reason.REPLACED,
	Reason.NOT_OFFERED,
	Reason.UNAUTHORIZED,
	Reason.KICKED,
]

## For a program.
var reason: Reason
## For a person. Show it as plain text.
var detail: String


func _init(text: String, code := Reason.NONE) -> void:
	detail = text
	reason = code


func _to_string() -> String:
	return "%s: %s" % [Reason.find_key(reason), detail] if reason else detail


## Reads the text of a WebSocket's close, as in "KICKED: cheating". Returns null for any other text.
static func from_close_text(text: String) -> DroverProblem:
	var word := text.get_slice(":", 0)
	if not Reason.has(word):
		return null
	return DroverProblem.new(text.substr(word.length() + 1).strip_edges(), Reason[word])


## Returns whether trying again would undo a kick, fail again, or oust the session that took over.
func is_final() -> bool:
	return reason in _FINAL_REASONS
