extends Node
## The real server, on a free port of the loopback. It stops when the node is freed.

const ADMIN_TOKEN := "the-admin-token-of-the-tests"
## On a busy machine the server would otherwise refuse or drop the test's own clients.
const OPTIONS: PackedStringArray = [
	"--threads", "1", "--drain", "0", "--admin-token", ADMIN_TOKEN,
	"--shed-load", "off", "--hello-timeout", "3600", "--idle-timeout", "3600",
]
const PATIENCE_MS := 60_000

## 0 if it did not start.
var port := 0
var address: String:
	get:
		return "127.0.0.1:%d" % port
## What it has logged.
var output := ""

var _arguments := PackedStringArray()
var _pid := 0
var _log: FileAccess


func _process(_delta: float) -> void:
	_read_log() # A full pipe would block the server.


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _pid != 0 and OS.is_process_running(_pid):
		OS.kill(_pid)


static func program() -> String:
	return OS.get_environment("DROVER_PROGRAMS").path_join("drover-server")


## Runs a subcommand to its end, and returns what it printed.
static func run(arguments: PackedStringArray) -> String:
	var printed: Array[String] = []
	OS.execute(program(), arguments, printed)
	return printed[0].strip_edges()


func start(scenario: String, options: PackedStringArray) -> void:
	_arguments = PackedStringArray([scenario]) + OPTIONS + options
	start_again()


## Starts the server on the port that it had, if it has had one.
func start_again() -> void:
	# setpriv has the server killed if Godot is.
	var words := PackedStringArray(["--pdeathsig", "KILL", program(), "--port", str(port)])
	var process := OS.execute_with_pipe("setpriv", words + _arguments, false)
	_pid = process.pid
	_log = process.stderr
	output = ""
	port = 0
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	var announcement := RegEx.create_from_string(r":(\d+)/v1/play")
	while port == 0 and OS.is_process_running(_pid) and Time.get_ticks_msec() < deadline_ms:
		OS.delay_msec(5)
		_read_log()
		var found := announcement.search(output)
		port = found.get_string(1).to_int() if found else 0
	_read_log()


## Lets the server say goodbye, and waits for it to end.
func stop() -> void:
	OS.execute("sh", ["-c", "kill -TERM %d" % _pid])
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while OS.is_process_running(_pid) and Time.get_ticks_msec() < deadline_ms:
		await get_tree().process_frame
	_pid = 0


func _read_log() -> void:
	if _log:
		output += _log.get_buffer(65536).get_string_from_utf8()
