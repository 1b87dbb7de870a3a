# Reduces Maven's log of a test run to a line for each module, and its errors.
# Modules build side by side, so each line of the log starts with its thread's name.

{
  thread = $0
  sub(/\].*/, "", thread)
  line = $0
  sub(/^\[[^]]*\] /, "", line)
}

line ~ /^\[INFO\] --- .* @ baton-/ {
  module[thread] = $(NF - 1)
}

line ~ /Tests run: .*Skipped: [0-9]+$/ {
  split(line, count, /[^0-9]+/) # run, failures, errors and skipped, from index 2
  bad = count[3] + count[4]
  good = count[2] - bad - count[5]
  if (count[2] > 0) {
    printf "%-24s %4d passed, %d failed, %d skipped\n", module[thread], good, bad, count[5]
  }
  passed += good
  failed += bad
  skipped += count[5]
  fflush()
  next
}

# Maven's advice on its own options follows the cause.
line ~ /^\[ERROR\] (-> \[Help|To see the full stack trace)/ {
  advice = 1
}

line ~ /^\[(ERROR\] +[^ ]|WARNING\] .*\.java:)/ && !advice {
  print line
  fflush()
}

END {
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
}
