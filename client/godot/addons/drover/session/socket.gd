extends RefCounted
## A WebSocket to a server, which explains why it closed.

const Protocol := preload("../wire/protocol.gd")

const LOST := "the connection was lost"
const CLOSE_TOO_LARGE := 1009
const MIB := 1 << 20
## As much as a server takes from an admin.
const OUTBOUND_BYTES := 4 * MIB

var _peer := WebSocketPeer.new()
var _url: String
var _has_opened := false


## [param certificate] may be null, to trust what the system trusts.
func _init(url: String, certificate: X509Certificate, max_message_mib: int) -> void:
	_url = url
	_peer.supported_protocols = [Protocol.SUBPROTOCOL]
	_peer.inbound_buffer_size = max_message_mib * MIB
	_peer.outbound_buffer_size = OUTBOUND_BYTES
	_peer.connect_to_url(url, TLSOptions.client(certificate))


## From HOST:PORT, or a ws, wss, http or https URL, which may have the path under which a proxy
## serves Drover. Returns an empty string for anything else.
static func play_url(address: String) -> String:
	var form := RegEx.create_from_string(
			r"(?i)^(?:(?:ws|http)(?<secure>s?)://)?(?<host>[\w.-]+|\[[\da-f:.]+\])"
			+ r"(?::(?<port>\d{1,5}))?(?<folder>/[^?#\s]*)?(?<query>\?[^#\s]*)?$"
	)
	var parts := form.search(address.strip_edges())
	if not parts:
		return ""
	var port := parts.get_string("port")
	if port and (port.to_int() < 1 or port.to_int() > 65535):
		return ""
	return "ws%s://%s%s%s/%s%s" % [
		parts.get_string("secure").to_lower(),
		parts.get_string("host"),
		":" + port if port else "",
		parts.get_string("folder").trim_suffix("/").trim_suffix("/" + Protocol.PLAY_PATH),
		Protocol.PLAY_PATH,
		parts.get_string("query"),
	]


## Returns the messages that have arrived.
func poll() -> Array[PackedByteArray]:
	var messages: Array[PackedByteArray] = []
	_peer.poll()
	_has_opened = _has_opened or is_open()
	for i in _peer.get_available_packet_count():
		messages.append(_peer.get_packet())
	return messages


func is_open() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN


func is_closed() -> bool:
	return _peer.get_ready_state() == WebSocketPeer.STATE_CLOSED


func send(bytes: PackedByteArray) -> void:
	if is_open():
		_peer.send(bytes)


func close() -> void:
	_peer.close()


## Why the socket has closed. Godot drops a Goodbye that arrives together with the close, so the
## server repeats its reason in the close's text.
func get_problem() -> DroverProblem:
	var goodbye := DroverProblem.from_close_text(_peer.get_close_reason())
	if goodbye:
		return goodbye
	if _peer.get_close_code() == CLOSE_TOO_LARGE:
		var detail := "the server sent a message of over %d MiB; raise the client's max_message_mib"
		return DroverProblem.new(
				detail % (_peer.inbound_buffer_size >> 20), DroverProblem.Reason.MESSAGE_TOO_LARGE
		)
	if _has_opened:
		return DroverProblem.new(LOST)
	var hint := ", with a certificate that this client trusts" if _url.begins_with("wss") else ""
	return DroverProblem.new("cannot connect to %s; is a server running there%s?" % [_url, hint])
