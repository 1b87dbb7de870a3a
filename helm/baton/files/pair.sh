#!/usr/bin/env bash
# Runs two workers in one container until either ends or SIGTERM comes, and lets both finish.
# Takes the number of words in the first one's command, and then both commands.
# Exits with the status of a worker that failed, so that Kubernetes reports the crash.
count=$1
shift
stopped=143 # by SIGTERM
stopping=
trap 'stopping=yes' TERM
"${@:1:count}" &
first=$!
"${@:count+1}" &
second=$!
[[ $stopping ]] || wait -n # SIGTERM may have come while they were started
status=$?
[[ $stopping && $status == "$stopped" ]] && status=0
kill "$first" "$second" 2>/dev/null
trap '' TERM # or another one would cut the waits short
for worker in "$first" "$second"; do
  wait "$worker"
  ended=$?
  # 127: bash has forgotten the one that `wait -n` reported.
  ((status != 0 || ended == stopped || ended == 127)) || status=$ended
done
exit "$status"
