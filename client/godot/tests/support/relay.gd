extends Node
## Passes TCP connections on to a port of the loopback, and can delay, silence or cut them.

## Added in each direction.
var delay_ms := 0
## While this is set, new connections are accepted and then pass nothing on.
var silences_new_links := false
## While this is set, what the server sends is thrown away.
var drops_replies := false
var address: String:
	get:
		return "127.0.0.1:%d" % _listener.get_local_port()

var _listener := TCPServer.new()
var _port: int
var _links: Array[Link] = []


func _init(port: int) -> void:
	_port = port
	_listener.listen(0, "127.0.0.1")


func _process(_delta: float) -> void:
	while _listener.is_connection_available():
		var link := Link.new()
		link.ends = [_listener.take_connection(), StreamPeerTCP.new()]
		link.ends[1].connect_to_host("127.0.0.1", _port)
		link.is_silent = silences_new_links
		_links.append(link)
	for link in _links:
		if not link.is_silent:
			_pump(link, 0)
			_pump(link, 1)


## Holds back all that the present connections carry, or lets it through again.
func set_silent(is_silent: bool) -> void:
	for link in _links:
		link.is_silent = is_silent


func cut() -> void:
	_links.clear()


func _pump(link: Link, side: int) -> void:
	var from := link.ends[side]
	var to := link.ends[1 - side]
	var queue := link.queues[side]
	from.poll()
	if from.get_status() == StreamPeerTCP.STATUS_CONNECTED and from.get_available_bytes() > 0:
		var bytes: PackedByteArray = from.get_data(from.get_available_bytes())[1]
		if side == 0 or not drops_replies or bytes.slice(0, 4) == "HTTP".to_ascii_buffer():
			queue.append([Time.get_ticks_msec() + delay_ms, bytes])
	while queue and queue[0][0] <= Time.get_ticks_msec() and to.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		to.set_no_delay(true)
		to.put_data(queue.pop_front()[1])
	if queue.is_empty() and from.get_status() in [StreamPeerTCP.STATUS_NONE, StreamPeerTCP.STATUS_ERROR]:
		to.disconnect_from_host()


class Link:
	## The client's, and then the server's.
	var ends: Array[StreamPeerTCP] = []
	## What each end has sent, with when it is due.
	var queues: Array[Array] = [[], []]
	var is_silent := false
