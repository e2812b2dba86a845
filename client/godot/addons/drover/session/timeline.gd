extends RefCounted
## Estimates the server's clock, and chooses how far behind that clock the client draws.
##
## Server times are seconds since the first snapshot. Local ones are seconds on any steady clock. A
## lag is local time less server time, so it includes the unknown offset between the two clocks.

const Protocol := preload("../wire/protocol.gd")

enum Arrivals { ON_TIME, CATCHING_UP, LATE_FOR_GOOD }

const MARGIN_S := 0.01
const MAX_SLEW := 0.1
## A frame later than this is part of a hitch, and a lag further than this from its target jumps.
const HITCH_S := 0.4
## How long a change in the link must last before it is believed.
const SETTLING_S := 0.5
const GAPS_KEPT := 64
## The worst gaps are left to extrapolation, so that one stall does not delay all for seconds.
const OUTLIERS_IGNORED := 2

var has_started := false

var _interval_s: float
var _newest_wire_ms := 0
var _newest_elapsed_ms := 0
var _lag_s := 0.0
var _wanted_lag_s := 0.0
## For each recent frame, the least lag at which it would have arrived before it was needed.
var _required_lags_s := PackedFloat64Array()
var _arrivals := Arrivals.ON_TIME
## The least transit time while catching up, and when that was seen.
var _least_transit_s := 0.0
var _gained_s := 0.0
var _early_since_s := INF


func _init(snapshot_rate: int) -> void:
	_interval_s = 1.0 / snapshot_rate


func to_server_time(wire_ms: int) -> float:
	if not has_started:
		return 0
	return (_newest_elapsed_ms + Protocol.ahead_by(wire_ms, _newest_wire_ms)) / 1000.0


func to_wire_time(time_s: float) -> int:
	return (_newest_wire_ms + roundi(time_s * 1000) - _newest_elapsed_ms) & Protocol.COUNTER_MASK


## Call this when a frame arrives that is newer than all earlier frames.
func on_frame(wire_ms: int, now_s: float) -> void:
	if not has_started:
		has_started = true
		_newest_wire_ms = wire_ms
		_required_lags_s.resize(GAPS_KEPT)
		_required_lags_s.fill(now_s + 1.5 * _interval_s)
		_lag_s = _required_lags_s[0] + MARGIN_S
		_wanted_lag_s = _lag_s
		return
	var required_lag_s := now_s - _newest_elapsed_ms / 1000.0
	_newest_elapsed_ms += Protocol.ahead_by(wire_ms, _newest_wire_ms)
	_newest_wire_ms = wire_ms
	_watch_for_hitch(required_lag_s, now_s - _newest_elapsed_ms / 1000.0, now_s)
	_watch_for_quicker_link(required_lag_s, now_s)
	if _arrivals == Arrivals.CATCHING_UP:
		return

	_required_lags_s.remove_at(0)
	_required_lags_s.append(required_lag_s)
	var sorted := _required_lags_s.duplicate()
	sorted.sort()
	_wanted_lag_s = sorted[-1 - OUTLIERS_IGNORED] + MARGIN_S


## Eases the delay toward what the network needs, by running the picture a little fast or slow.
func advance(seconds: float) -> void:
	var is_far := absf(_wanted_lag_s - _lag_s) > HITCH_S
	_lag_s = _wanted_lag_s if is_far else move_toward(_lag_s, _wanted_lag_s, MAX_SLEW * seconds)


## The moment to draw: late enough that the snapshot after it has nearly always arrived.
func render_time(now_s: float) -> float:
	return now_s - _lag_s


func _watch_for_hitch(required_lag_s: float, transit_s: float, now_s: float) -> void:
	if required_lag_s <= _wanted_lag_s:
		_arrivals = Arrivals.ON_TIME
		return
	var begins := _arrivals == Arrivals.ON_TIME and required_lag_s > _wanted_lag_s + HITCH_S
	var gains := _arrivals == Arrivals.CATCHING_UP and transit_s < _least_transit_s - MARGIN_S
	if begins or gains:
		_arrivals = Arrivals.CATCHING_UP
		_least_transit_s = transit_s
		_gained_s = now_s
	elif _arrivals == Arrivals.CATCHING_UP and now_s - _gained_s > SETTLING_S:
		_arrivals = Arrivals.LATE_FOR_GOOD


func _watch_for_quicker_link(required_lag_s: float, now_s: float) -> void:
	if required_lag_s > _wanted_lag_s - HITCH_S:
		_early_since_s = INF
		return
	_early_since_s = minf(_early_since_s, now_s)
	if now_s - _early_since_s >= SETTLING_S:
		_required_lags_s.fill(required_lag_s)
		_lag_s = required_lag_s + MARGIN_S
		_early_since_s = INF
