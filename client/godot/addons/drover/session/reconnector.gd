extends RefCounted
## A client's sessions, one after another. It is handed its sockets and the time.
##
## A link that has died looks at first just like one that is slow. So when the server stops
## answering, the connection is kept and a second is tried beside it, and the client plays on with
## whichever gets through first.

## [member session] has a new world, and may itself be new.
signal welcomed(resumed: bool)
## There is no connection now. Unless [member is_stopped], another try will follow.
signal interrupted(problem: DroverProblem)

const Options := preload("options.gd")
const Session := preload("session.gd")
const Socket := preload("socket.gd")

## As long as a server waits by default, so that a stall which it sits out does not end the session.
const MAX_SILENCE_S := 15.0
const SILENCE_BEFORE_ATTEMPT_S := 2.0
const MIN_BACK_OFF_S := 0.25
const MAX_BACK_OFF_S := 2.0
## A try on a dead network gets no refusal, so the first are given up soon.
const MIN_OPEN_TIMEOUT_S := 3.0
const MAX_OPEN_TIMEOUT_S := 10.0

## The newest session that was welcomed. It outlives its connection, so there is something to draw.
var session: Session
var is_stopped := false

var _options: Options
var _open_socket: Callable
var _reconnects: bool
## The connection of [member session], until it ends.
var _joined: Connection
var _attempt: Connection
var _next_attempt_s := 0.0
## Whether a try has been scheduled or made since the last one ended.
var _is_attempt_planned := true
## How many tries have been scheduled since the server last answered.
var _attempts := 0
## Whether a try has said Hello since the last Welcome.
var _has_said_hello := false
var _last_problem: DroverProblem


## [param open_socket] returns a socket that has started to connect.
func _init(options: Options, open_socket: Callable, reconnects: bool) -> void:
	_options = options
	_open_socket = open_socket
	_reconnects = reconnects


## Call this once a frame. [param clock] gives the time, since a large message takes long to read.
func update(clock: Callable) -> void:
	for connection: Connection in [_joined, _attempt]:
		if connection:
			_poll(connection, clock)
	var now_s: float = clock.call()
	if _joined:
		session.update(now_s)
	if _joined and _reconnects:
		_watch_for_silence(now_s)
	if now_s >= _next_attempt_s:
		_start_attempt(now_s)
	flush()


## Sends what the sessions have queued.
func flush() -> void:
	for connection: Connection in [_joined, _attempt]:
		if connection and connection.session:
			for bytes in connection.session.take_outgoing():
				connection.socket.send(bytes)


## Stops for good. With [param leave], gives up the player too.
func stop(leave: bool) -> void:
	for connection: Connection in [_joined, _attempt]:
		if leave and connection and connection.session:
			connection.session.send({"leave": {}})
	flush()
	for connection: Connection in [_joined, _attempt]:
		if connection:
			_forget(connection)
	_next_attempt_s = INF
	is_stopped = true


func _poll(connection: Connection, clock: Callable) -> void:
	var now_s: float = clock.call()
	for bytes in connection.socket.poll():
		if not _is_in_use(connection) or not connection.session:
			return
		connection.deadline_s = now_s + MAX_SILENCE_S
		connection.session.receive(bytes, now_s)
		if connection.session.problem:
			_end(connection, connection.session.problem, now_s)
	if connection.socket.is_closed():
		var problem := connection.socket.get_problem()
		# A server that said it was stopping has explained a failed try better than a socket can.
		var was_told := _last_problem and _last_problem.reason == DroverProblem.Reason.SHUTTING_DOWN
		_end(connection, _last_problem if was_told and not problem.reason else problem, now_s)
	elif now_s > connection.deadline_s:
		_end(connection, DroverProblem.new("the server is not answering"), now_s)
	elif not connection.session and connection.socket.is_open() and not _options.is_fetching_token:
		_has_said_hello = true
		connection.deadline_s = now_s + MAX_SILENCE_S
		connection.session = Session.new(_options)
		var session_id := connection.session.get_instance_id()
		connection.session.welcomed.connect(_on_welcomed.bind(session_id, clock))


func _watch_for_silence(now_s: float) -> void:
	if now_s - session.stall_detector.answered_s > SILENCE_BEFORE_ATTEMPT_S:
		if not _is_attempt_planned:
			_schedule_attempt(now_s)
		return
	_next_attempt_s = INF
	_attempts = 0
	# A try that has said Hello must go on, since the server may already have given it the player.
	if _attempt and not _attempt.session:
		_forget(_attempt)
	_is_attempt_planned = _attempt != null


func _schedule_attempt(now_s: float) -> void:
	_attempts += 1
	_is_attempt_planned = true
	# The delay is random, so that a restarted server's clients do not all come back in one tick.
	var spread := RandomNumberGenerator.new().randf_range(0.5, 1.5)
	_next_attempt_s = now_s + _doubled(MIN_BACK_OFF_S, MAX_BACK_OFF_S) * spread


func _start_attempt(now_s: float) -> void:
	_next_attempt_s = INF
	var attempt := Connection.new()
	var timeout_s := _doubled(MIN_OPEN_TIMEOUT_S, MAX_OPEN_TIMEOUT_S)
	attempt.deadline_s = now_s + (timeout_s if session else MAX_OPEN_TIMEOUT_S)
	attempt.socket = _open_socket.call()
	if not is_stopped:
		_attempt = attempt


## The session is named by its id, since a signal that held its own object would never be freed.
func _on_welcomed(resumed: bool, session_id: int, clock: Callable) -> void:
	if _attempt and _attempt.session and _attempt.session.get_instance_id() == session_id:
		if _joined:
			session.release_events(INF)
		if is_stopped:
			return
		if _joined:
			_forget(_joined)
		_joined = _attempt
		session = _attempt.session
		_attempt = null
		_next_attempt_s = INF
		_is_attempt_planned = false
		_attempts = 0
		_has_said_hello = false
		_last_problem = null
	if not is_stopped:
		session.stall_detector.answered_s = clock.call()
		welcomed.emit(resumed)


func _end(connection: Connection, problem: DroverProblem, now_s: float) -> void:
	if connection == _joined:
		session.release_events(INF)
	if not _is_in_use(connection):
		return
	var is_replaced := problem.reason == DroverProblem.Reason.REPLACED
	# The client's own try may be what replaced it. If not, the next try is told so again.
	var may_be_own_doing := is_replaced and connection == _joined and _has_said_hello
	var is_refused := problem.is_final() and not may_be_own_doing
	_forget(connection)
	if is_refused and not is_replaced and _joined:
		# A token may have expired since it was admitted, and the old connection may yet recover.
		return
	if is_refused or not _reconnects:
		stop(false)
	elif not _attempt:
		_schedule_attempt(now_s)
	if not _joined:
		_last_problem = DroverProblem.new(Socket.LOST) if may_be_own_doing else problem
		interrupted.emit(_last_problem)


func _is_in_use(connection: Connection) -> bool:
	return connection == _joined or connection == _attempt


func _forget(connection: Connection) -> void:
	connection.socket.close()
	if connection == _joined:
		_joined = null
	else:
		_attempt = null


## [param least] for the first try, and twice as long for each that follows.
func _doubled(least: float, most: float) -> float:
	return minf(least * pow(2, clampi(_attempts - 1, 0, 16)), most)


class Connection:
	var socket: Socket
	## From when the socket opens.
	var session: Session
	## The connection ends if nothing has arrived by then.
	var deadline_s := 0.0
