extends RefCounted
## What all of a client's sessions share.

const Controls := preload("controls.gd")

var player_name := ""
var token := ""
## While this is set, no session says Hello.
var is_fetching_token := false
var admin_token := ""
var is_spectator := false
## The newest that a Welcome has given.
var resume_secret := PackedByteArray()
## The same in each try, so that a lost Welcome leaves no second body.
var join_key := PackedByteArray()
var controls := Controls.new()
var units := DroverUnits.new()
var statistics := DroverStatistics.new()
