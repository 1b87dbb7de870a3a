# shellcheck shell=sh disable=SC2016
# Runs in new user, mount and network namespaces, with their capabilities. It makes a second host at
# the other end of a cable, prints a process id on that, and captures until its input ends.
set -eu
folder=$1

mkfifo "$folder/far"
unshare -mn sh -c 'echo $$ > "$0"; exec sleep infinity' "$folder/far" &
read -r far < "$folder/far"
trap 'kill "$far" "$!"' EXIT

cat /proc/sys/kernel/random/uuid > "$folder/boot_id"
nsenter -t "$far" -m mount --bind "$folder/boot_id" /proc/sys/kernel/random/boot_id
ip link add cable type veth peer name cable netns "$far"
for host in "$$ 10.0.0.1" "$far 10.0.0.2"; do
  nsenter -t "${host% *}" -m -n sh -ec "
    ip address add ${host#* }/24 dev cable
    ip link set cable up
    ip link set lo up
    mount -t sysfs sysfs /sys"
done

echo "$far"
tcpdump -i any -B 65536 -U -w - host 10.0.0.1 > "$folder/packets" &
cat
