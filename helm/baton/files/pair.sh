#!/usr/bin/env bash
# Runs two workers in one container until either ends or SIGTERM comes, and lets both finish.
# Takes the number of words in the first one's command, and then both commands.
count=$1
shift
trap : TERM
"${@:1:count}" &
first=$!
"${@:count+1}" &
second=$!
wait -n
kill "$first" "$second" 2>/dev/null
wait
